# sils_embed(TARGET PATH/FUNCTION file...): makes PATH/FUNCTION.hpp, whose function finds those files by name. A skill
# is found by the name of its folder. FUNCTION_paths() lists the files, relative to the current source folder.
function(sils_embed target path)
  cmake_path(GET path FILENAME function)
  set(signature "std::optional<std::string_view> ${function}(std::string_view name)")
  set(listing "std::vector<std::string_view> ${function}_paths()")
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file)
    cmake_path(GET file FILENAME name)
    if(name STREQUAL "SKILL.md")
      cmake_path(GET file PARENT_PATH folder)
      cmake_path(GET folder FILENAME name)
    endif()
    string(MAKE_C_IDENTIFIER "sils_${function}_${name}" symbol)
    string(APPEND data "asm(R\"(.pushsection .rodata\n${symbol}: .incbin \"${file}\"\n.byte 0\n.popsection)\");\n"
      "extern \"C\" [[gnu::visibility(\"hidden\")]] const char ${symbol}[];\n")
    string(APPEND lookups "  if (name == \"${name}\") return ${symbol};\n")
    list(APPEND files "${file}")
    cmake_path(RELATIVE_PATH file)
    string(APPEND paths "\"${file}\", ")
  endforeach()
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${path}")
  file(CONFIGURE OUTPUT "${stem}.hpp" CONTENT
    "#pragma once\n#include <optional>\n#include <string_view>\n#include <vector>\nnamespace sils {\n${signature};\n${listing};\n}\n")
  file(CONFIGURE OUTPUT "${stem}.cpp" CONTENT
    "#include \"${stem}.hpp\"\nnamespace sils {\n${data}${signature} {\n${lookups}  return {};\n}\n${listing} { return {${paths}}; }\n}\n")
  # ccache does not see what the assembler includes.
  add_library(${function} OBJECT "${stem}.cpp")
  set_target_properties(${function} PROPERTIES CXX_COMPILER_LAUNCHER "")
  set_source_files_properties("${stem}.cpp" PROPERTIES OBJECT_DEPENDS "${files}")
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:${function}>)
  target_include_directories(${target} PUBLIC "${PROJECT_BINARY_DIR}")
endfunction()
