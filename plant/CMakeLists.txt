sils_runtime_library(sils_plant_runtime
  SOURCES
    dyno.cpp plant_component.cpp powertrain.cpp state_space.cpp vehicle.cpp
    fmu/runtime/fmu_component.cpp fmu/runtime/fmu_instance.cpp fmu/runtime/fmu_library.cpp
    fmu/runtime/fmu_start.cpp fmu/runtime/fmu_values.cpp
  PUBLIC sils_bus_runtime
  PRIVATE Eigen3::Eigen)

sils_library(sils_plant
  SOURCES
    plant_json.cpp
    fmu/host/bound_fmu.cpp fmu/host/fmu_file.cpp fmu/host/fmu_spec.cpp fmu/host/model_description.cpp
  PUBLIC sils_bus sils_plant_runtime
  PRIVATE pugixml::pugixml)

sils_test(plant_tests SOURCES tests/dynamics_test.cpp tests/plant_json_test.cpp LINK sils_plant)
