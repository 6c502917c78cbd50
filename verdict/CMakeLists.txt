sils_library(sils_verdict
  SOURCES
    classifier.cpp figure_monitors.cpp judge.cpp message_monitor.cpp monitor.cpp response_monitor.cpp
    state_monitors.cpp statement.cpp wording.cpp
  PUBLIC sils_bus)

sils_test(verdict_tests
  SOURCES
    tests/classifier_test.cpp tests/judge_property_test.cpp tests/judge_test.cpp tests/reference_judge.cpp
  LINK sils_verdict rapidcheck)
