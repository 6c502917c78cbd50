sils_library(sils_loop
  SOURCES file_tools.cpp loop.cpp planner.cpp prompts.cpp role_tools.cpp state.cpp
  PUBLIC sils_agent sils_roles)

sils_test(loop_test SOURCES tests/loop_test.cpp LINK sils_test_support sils_http)
