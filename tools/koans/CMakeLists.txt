find_package(yaml-cpp REQUIRED)

sils_library(sils_koans
  SOURCES koan.cpp koan_run.cpp scripted_model.cpp stage_folder.cpp suite.cpp yaml_document.cpp
  PUBLIC sils_harness
  PRIVATE sils_http yaml-cpp)

file(GLOB koans CONFIGURE_DEPENDS suite/*.yaml)
file(GLOB setups CONFIGURE_DEPENDS setups/*.yaml)
list(TRANSFORM koans REPLACE ".*/" "" OUTPUT_VARIABLE names)
list(JOIN names "\n" index)
file(CONFIGURE OUTPUT index.txt CONTENT "${index}\n")
sils_embed(sils_koans built_in_koans ${koans} "${CMAKE_CURRENT_BINARY_DIR}/index.txt")
sils_embed(sils_koans built_in_setups ${setups})

sils_test(koans_test SOURCES tests/koans_test.cpp LINK sils_test_support)
if(SILS_TESTS)
  add_test(NAME Koans.BuiltIn COMMAND sils koans WORKING_DIRECTORY /)
  set_tests_properties(Koans.BuiltIn PROPERTIES TIMEOUT 900)
endif()
