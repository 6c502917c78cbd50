sils_library(sils_ledger
  SOURCES
    gate/baseline_comparison.cpp gate/baseline_registration.cpp gate/changes.cpp gate/history.cpp
    gate/passes.cpp gate/provenance.cpp gate/runs.cpp gate/verification.cpp
    meaning/ecu_meaning.cpp meaning/meaning.cpp meaning/parts.cpp meaning/plant_sources.cpp
    meaning/rig_meaning.cpp
    store/ledger.cpp store/signature.cpp
    adjudication.cpp escalations.cpp examination.cpp rulings.cpp status.cpp survey.cpp
  PUBLIC sils_harness)

sils_test(ledger_test
  SOURCES tests/baseline_test.cpp tests/conflict_test.cpp tests/fault_test.cpp tests/freezing_test.cpp tests/gate_test.cpp
    tests/storage_test.cpp
  LINK sils_ledger sils_test_support)
