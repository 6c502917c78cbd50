sils_library(http USES base PRIVATE Boost::url)
sils_library(console USES adequacy PRIVATE PkgConfig::libedit)

sils_library(report USES adequacy exporter PRIVATE pugixml::pugixml)
sils_embed(sils_report report/html/report_assets report/html/report.css)

sils_library(workbench USES http report)
file(GLOB web CONFIGURE_DEPENDS workbench/web/*.html workbench/web/*.css workbench/web/*.js)
sils_embed(sils_workbench workbench/web_assets ${web} "${dygraphs}/dygraph.min.js" "${dygraphs}/dygraph.min.css")

add_subdirectory(agents)
add_subdirectory(python)

sils_library(cli USES console mcp python sandbox settings workbench PUBLIC CLI11::CLI11 EXCEPT main.cpp)
sils_program(sils plain cli/main.cpp)
target_link_libraries(sils PRIVATE sils_cli)
add_dependencies(sils sils-agents sils-fmu-binaries sils-relay sils-scan sils-worker)

sils_test(tools_test
  SOURCES tests/*.cpp
  LINK sils_test_support sils_report pugixml::pugixml valijson)

function(sils_node_tests group folder)
  file(GLOB files CONFIGURE_DEPENDS "${folder}/*.test.js")
  foreach(file IN LISTS files)
    get_filename_component(name "${file}" NAME_WE)
    add_test(NAME ${group}.${name} COMMAND node "${file}")
    set_tests_properties(${group}.${name} PROPERTIES ENVIRONMENT "SILS=$<TARGET_FILE:sils>" TIMEOUT 600)
  endforeach()
endfunction()

if(SILS_TESTS)
  sils_node_tests(Mcp tests/mcp)
  sils_node_tests(Browser tests/browser)
  sils_python_test(Diagnostics.AgainstScapy tests/diagnostics)
endif()

sils_fuzzer(console tests/fuzz/console.cpp sils_console)
sils_fuzzer(python tests/fuzz/python.cpp sils_python)
sils_fuzzer(mcp tests/fuzz/mcp.cpp sils_mcp)
sils_fuzzer(answer tests/fuzz/answer.cpp sils_model)
sils_fuzzer(case tests/fuzz/case.cpp sils_project)
sils_fuzzer(series tests/fuzz/series.cpp sils_project PkgConfig::libzip)
sils_fuzzer(expression tests/fuzz/expression.cpp sils_project)
sils_fuzzer(uds tests/fuzz/uds.cpp sils_project)
sils_fuzzer(c_path tests/fuzz/c_path.cpp sils_project)
sils_fuzzer(oil tests/fuzz/oil.cpp sils_oil)
sils_fuzzer(dialect tests/fuzz/dialect.cpp sils_rewrite)
sils_fuzzer(a2l tests/fuzz/a2l.cpp sils_calibration)
sils_fuzzer(data_set tests/fuzz/data_set.cpp sils_calibration)
