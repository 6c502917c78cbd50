# For every test that runs the real `sils` on a temporary target.
sils_library(sils_test_support
  SOURCES support/program.cpp support/target_folder.cpp
  PUBLIC sils_bus GTest::gmock)
target_compile_options(sils_test_support PRIVATE -O0)
target_compile_definitions(sils_test_support PRIVATE SILS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_executable(without-kernel-feature support/without_kernel_feature.cpp)
target_link_libraries(without-kernel-feature PRIVATE PkgConfig::libseccomp)
add_dependencies(sils_test_support sils without-kernel-feature)

sils_test(harness_test
  SOURCES evidence_test.cpp limit_test.cpp nonsense_test.cpp outcome_test.cpp saved_file_test.cpp stepping_test.cpp supervision_test.cpp
  LINK sils_test_support)

sils_test(confinement_test
  SOURCES confinement/compile_time_test.cpp confinement/resource_test.cpp confinement/run_time_test.cpp
    confinement/shortfall_test.cpp
  LINK sils_test_support)

sils_library(sils_test_fmu SOURCES fmu/test_fmu.cpp PUBLIC sils_test_support PRIVATE PkgConfig::libzip)
target_compile_options(sils_test_fmu PRIVATE -O0)
sils_test(fmu_test SOURCES fmu/fmu_test.cpp fmu/neighbour_test.cpp LINK sils::sils sils_harness sils_test_fmu)

# A program of its own, since it counts allocations.
sils_test(simulation_test SOURCES simulation_test.cpp LINK sils::sils sils_harness sils_test_fmu)

sils_test(can_test
  SOURCES can/can_folder.cpp can/evidence_test.cpp can/fault_test.cpp can/frame_level_test.cpp
    can/signal_level_test.cpp
  LINK sils_test_support)
