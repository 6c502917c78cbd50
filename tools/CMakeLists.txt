add_executable(sils
  cli/command_line.cpp cli/commands.cpp cli/import_command.cpp cli/ledger_commands.cpp cli/ledger_text.cpp
  cli/main.cpp cli/terminal.cpp cli/text_layout.cpp cli/text_report.cpp)
target_link_libraries(sils PRIVATE sils_report CLI11::CLI11)
add_dependencies(sils sils-worker)

sils_test(tools_test
  SOURCES
    tests/bad_input_test.cpp tests/command_test.cpp tests/init_test.cpp tests/schema_check.cpp
    tests/shipped_target_test.cpp
  LINK sils_test_support pugixml::pugixml valijson)
