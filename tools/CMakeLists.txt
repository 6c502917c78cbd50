add_executable(sils cli/commands.cpp cli/main.cpp cli/terminal.cpp cli/text_report.cpp)
target_link_libraries(sils PRIVATE sils_report CLI11::CLI11)
add_dependencies(sils sils-worker)
