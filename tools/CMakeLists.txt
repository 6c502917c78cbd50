sils_library(http USES base PRIVATE Boost::url)
sils_library(console USES run PRIVATE PkgConfig::libedit)

sils_library(report USES adequacy PRIVATE pugixml::pugixml)
sils_embed(sils_report report/html/report_assets report/html/report.css)

sils_library(workbench USES http report)
file(GLOB web CONFIGURE_DEPENDS workbench/web/*.html workbench/web/*.css workbench/web/*.js)
sils_embed(sils_workbench workbench/web_assets ${web} "${dygraphs}/dygraph.min.js" "${dygraphs}/dygraph.min.css")

add_subdirectory(agents)

sils_library(cli USES console mcp sandbox settings workbench PUBLIC CLI11::CLI11 EXCEPT main.cpp)
sils_program(sils plain cli/main.cpp)
target_link_libraries(sils PRIVATE sils_cli)
add_dependencies(sils sils-agents sils-relay sils-scan sils-worker)

sils_test(tools_test
  SOURCES tests/*.cpp
  LINK sils_test_support pugixml::pugixml valijson)

if(SILS_TESTS)
  foreach(name protocol roles sandbox)
    add_test(NAME Mcp.${name} COMMAND node "${CMAKE_CURRENT_SOURCE_DIR}/tests/mcp/${name}.test.js")
    set_tests_properties(Mcp.${name} PROPERTIES ENVIRONMENT "SILS=$<TARGET_FILE:sils>" TIMEOUT 600)
  endforeach()
  foreach(name report server workbench)
    add_test(NAME Browser.${name} COMMAND node "${CMAKE_CURRENT_SOURCE_DIR}/tests/browser/${name}.test.js")
    set_tests_properties(Browser.${name} PROPERTIES ENVIRONMENT "SILS=$<TARGET_FILE:sils>" TIMEOUT 600)
  endforeach()
endif()

sils_fuzzer(console tests/fuzz/console.cpp sils_console)
sils_fuzzer(mcp tests/fuzz/mcp.cpp sils_mcp)
sils_fuzzer(case tests/fuzz/case.cpp sils_project)
sils_fuzzer(series tests/fuzz/series.cpp sils_project PkgConfig::libzip)
sils_fuzzer(expression tests/fuzz/expression.cpp sils_project)
sils_fuzzer(c_path tests/fuzz/c_path.cpp sils_project)
sils_fuzzer(oil tests/fuzz/oil.cpp sils_oil)
sils_fuzzer(dialect tests/fuzz/dialect.cpp sils_rewrite)
sils_fuzzer(a2l tests/fuzz/a2l.cpp sils_calibration)
sils_fuzzer(data_set tests/fuzz/data_set.cpp sils_calibration)
