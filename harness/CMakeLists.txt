sils_runtime_library(sils_harness_runtime
  SOURCES kernel/bus_steps.cpp kernel/case_player.cpp kernel/kernel.cpp kernel/sequencer.cpp
  PUBLIC sils_plant_runtime sils_vecu_runtime)

# Runtime libraries only: it holds no code that reads a case or judges one. Every mapping and every symbol
# that is bound late would be paid for again in each fork.
function(sils_worker suffix)
  add_executable(sils-worker${suffix} worker/confine.cpp worker/crash_handler.cpp worker/debug_run.cpp worker/limits.cpp
    worker/live_run.cpp worker/main.cpp)
  target_link_libraries(sils-worker${suffix} PRIVATE sils_harness_runtime${suffix})
  target_link_options(sils-worker${suffix} PRIVATE
    -static-libstdc++ LINKER:-z,now LINKER:--gc-sections LINKER:--exclude-libs,ALL
    LINKER:--export-dynamic-symbol=__ubsan_default_options)
endfunction()

if(SILS_SANITIZE_BESIDE)
  sils_plain_programs(sils-worker sils-worker sils-worker32)
else()
  sils_worker("")
  if(SILS_HAS_ILP32)
    sils_worker(32)
    sils_make_ilp32(sils-worker32)
    add_dependencies(sils-worker sils-worker32)
  endif()
endif()

add_subdirectory(requirements)

sils_library(sils_harness
  SOURCES
    cases/bus_evidence.cpp cases/case_file.cpp cases/case_scope.cpp cases/eval_reader.cpp cases/test_case.cpp
    cases/steps/bus_step_reader.cpp cases/steps/csv_profile.cpp cases/steps/profile_reader.cpp
    cases/steps/step_reader.cpp
    inspect/confinement_trial.cpp inspect/doctor.cpp inspect/signal_list.cpp inspect/validation.cpp
    requirements/quotes.cpp
    review/canonical.cpp review/claims.cpp review/conflicts.cpp review/formula.cpp review/objections.cpp
    review/schedule.cpp review/sentences.cpp
    run/case_runner.cpp run/disturbances.cpp run/observations.cpp run/runner_pool.cpp run/suite.cpp run/timeline.cpp
    run/supervision/crash_report.cpp run/supervision/report_reader.cpp run/supervision/resource_watch.cpp
    run/supervision/worker_command.cpp run/supervision/worker_files.cpp run/supervision/worker_process.cpp
    target/bus_wiring.cpp target/introduction.cpp target/rig_scope.cpp target/secrets.cpp target/target.cpp target/workspace.cpp
  PUBLIC sils_harness_runtime sils_plant sils_requirements sils_vecu sils_verdict
  PRIVATE OpenSSL::Crypto)

# All that other projects link. It exports Simulation alone.
add_library(sils_simulation SHARED simulation.cpp)
add_library(sils::sils ALIAS sils_simulation)
set_target_properties(sils_simulation PROPERTIES OUTPUT_NAME sils EXPORT_NAME sils SOVERSION 1)
target_link_libraries(sils_simulation PRIVATE sils_harness)
target_link_options(sils_simulation PRIVATE LINKER:--exclude-libs,ALL)
target_include_directories(sils_simulation PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(sils_simulation INTERFACE cxx_std_17)

add_subdirectory(ledger)
add_subdirectory(plot)
add_subdirectory(roles)
add_subdirectory(session)
add_subdirectory(shards)
add_subdirectory(strength)

sils_library(sils_draft
  SOURCES
    draft/conventions.cpp draft/draft.cpp draft/draft_files.cpp draft/proposal.cpp draft/propose_calls.cpp
    draft/propose_stubs.cpp draft/survey.cpp
  PUBLIC sils_harness)

foreach(name target case verdicts)
  file(READ schemas/${name}.schema.json ${name}_schema)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS schemas/${name}.schema.json)
endforeach()
configure_file(schemas/embedded.hpp.in schemas/embedded.hpp @ONLY)

sils_library(sils_report
  SOURCES report/json_report.cpp report/junit_report.cpp report/ledger_json.cpp report/shard_json.cpp
    report/strength_json.cpp
    report/html/case_section.cpp report/html/coverage_section.cpp report/html/html_report.cpp report/html/svg_plot.cpp
  PUBLIC sils_draft sils_plot sils_shards
  PRIVATE pugixml::pugixml)
sils_embed(sils_report report/html/report_assets report/html/report.css)

if(SILS_TESTS)
  add_subdirectory(tests)
endif()
