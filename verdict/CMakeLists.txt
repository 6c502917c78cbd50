sils_library(sils_verdict
  SOURCES
    classifier.cpp figure_monitors.cpp judge.cpp monitor.cpp response_monitor.cpp state_monitors.cpp wording.cpp
  PUBLIC sils_bus)
