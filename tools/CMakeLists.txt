add_subdirectory(http)
add_subdirectory(agent)

sils_library(sils_console
  SOURCES console/console.cpp console/line_editor.cpp
  PUBLIC sils_session
  PRIVATE PkgConfig::libedit)

sils_library(sils_workbench
  SOURCES workbench/api.cpp workbench/drive.cpp workbench/server.cpp workbench/site.cpp
  PUBLIC sils_report sils_session
  PRIVATE sils_http OpenSSL::Crypto)
file(GLOB web CONFIGURE_DEPENDS workbench/web/*.html workbench/web/*.css workbench/web/*.js)
sils_embed(sils_workbench workbench/web_assets ${web} "${dygraphs}/dygraph.min.js" "${dygraphs}/dygraph.min.css")

sils_library(sils_role_fronts
  SOURCES mcp/message.cpp mcp/protocol.cpp mcp/stdio_server.cpp sandbox/launcher.cpp sandbox/layout.cpp
  PUBLIC sils_roles
  PRIVATE PkgConfig::libseccomp)
add_executable(sils-relay sandbox/relay.cpp)

add_subdirectory(loop)
add_subdirectory(koans)

add_executable(sils
  cli/options/agent_options.cpp cli/options/command_line.cpp cli/options/ledger_options.cpp
  cli/options/strength_options.cpp
  cli/text/ledger_text.cpp cli/text/strength_text.cpp cli/text/terminal.cpp cli/text/text_layout.cpp
  cli/text/text_report.cpp
  cli/agent_command.cpp cli/commands.cpp cli/import_command.cpp cli/koans_command.cpp cli/ledger_commands.cpp
  cli/loop_command.cpp cli/main.cpp cli/role_commands.cpp cli/shard_commands.cpp cli/stepping_commands.cpp
  cli/strength_commands.cpp)
target_link_libraries(sils PRIVATE
  sils_agent_service sils_console sils_koans sils_loop sils_report sils_role_fronts sils_workbench CLI11::CLI11)
add_dependencies(sils sils-relay sils-scan sils-worker)

sils_test(tools_test
  SOURCES
    tests/bad_input_test.cpp tests/command_test.cpp tests/init_test.cpp tests/schema_check.cpp
    tests/shipped_target_test.cpp tests/stored_project_test.cpp
  LINK sils_test_support pugixml::pugixml valijson)

sils_test(stepping_test SOURCES tests/console_test.cpp tests/debugger_test.cpp LINK sils_test_support)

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
sils_fuzzer(mcp tests/fuzz/mcp.cpp sils_role_fronts)
sils_fuzzer(case tests/fuzz/case.cpp sils_harness)
sils_fuzzer(c_path tests/fuzz/c_path.cpp sils_harness)
