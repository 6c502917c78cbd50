sils_runtime_library(sils_plant_runtime
  SOURCES dyno.cpp plant_component.cpp powertrain.cpp state_space.cpp vehicle.cpp
  PUBLIC sils_bus_runtime
  PRIVATE Eigen3::Eigen)

sils_library(sils_plant SOURCES plant_json.cpp PUBLIC sils_bus sils_plant_runtime)

sils_test(plant_tests SOURCES tests/dynamics_test.cpp tests/plant_json_test.cpp LINK sils_plant)
