cmake_minimum_required(VERSION 3.25)
project(sils VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Deterministic software-in-the-loop runtime and virtual ECU host")
include(GNUInstallDirs)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# For the shared library. Hidden symbols keep such code as fast as a program's.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
# sils looks for its helpers beside itself, and then where they are installed.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

option(SILS_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
set(SILS_SANITIZE_BESIDE "" CACHE PATH "Build with clang's sanitizers and the fuzzers, and take confined programs from this plain build")

find_package(Boost 1.81 REQUIRED CONFIG)
find_package(CLI11 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto SSL)
find_package(pugixml REQUIRED)
find_package(spdlog REQUIRED)
find_package(valijson REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(cmark REQUIRED IMPORTED_TARGET libcmark-gfm)
find_library(cmark_extensions cmark-gfm-extensions REQUIRED)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw libelf)
pkg_check_modules(libedit REQUIRED IMPORTED_TARGET libedit)
pkg_check_modules(libseccomp REQUIRED IMPORTED_TARGET libseccomp>=2.5)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
find_path(dygraphs dygraph.min.js PATHS /usr/share/javascript/dygraphs REQUIRED)

# No fused multiply-add, so that a trace does not depend on the processor.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers -ffp-contract=off)
add_compile_definitions(SILS_VERSION="${PROJECT_VERSION}")
include_directories("${PROJECT_SOURCE_DIR}")

if(SILS_SANITIZE_BESIDE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
# In the plain build too, for the linter.
add_library(sanitizer_options OBJECT EXCLUDE_FROM_ALL harness/tests/support/sanitizer_options.cpp)
if(SILS_SANITIZE_BESIDE)
  link_libraries(sanitizer_options)
endif()

# sils_precompile(TARGET GROUP header...): unoptimised, most of a build's time goes on headers. The first target of a
# group compiles them for the rest, which must have the same flags. The plain build shows a missing #include.
function(sils_precompile target group)
  if(NOT SILS_SANITIZE_BESIDE)
    return()
  endif()
  get_property(first GLOBAL PROPERTY sils_first_of_${group})
  if(first)
    target_precompile_headers(${target} REUSE_FROM ${first})
  else()
    set_property(GLOBAL PROPERTY sils_first_of_${group} ${target})
    target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <cmath> <filesystem> <functional> <map> <optional>
      <set> <span> <sstream> <thread> <variant> <fmt/format.h> <nlohmann/json.hpp> ${ARGN})
  endif()
endfunction()

# sils_library(NAME SOURCES file... [PUBLIC library...] [PRIVATE library...])
function(sils_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(${name} STATIC ${ARG_SOURCES})
  target_link_libraries(${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  if(SILS_SANITIZE_BESIDE)
    target_compile_options(${name} PRIVATE -fsanitize=fuzzer-no-link -fno-sanitize-coverage=stack-depth)
  endif()
  sils_precompile(${name} libraries)
endfunction()

# sils_embed(TARGET PATH/FUNCTION file...): makes PATH/FUNCTION.hpp, whose function finds those files by name,
# and a skill by that of its folder.
function(sils_embed target path)
  cmake_path(GET path FILENAME function)
  set(signature "std::optional<std::string_view> ${function}(std::string_view name)")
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
  endforeach()
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${path}")
  file(CONFIGURE OUTPUT "${stem}.hpp" CONTENT
    "#pragma once\n#include <optional>\n#include <string_view>\nnamespace sils {\n${signature};\n}\n")
  file(CONFIGURE OUTPUT "${stem}.cpp" CONTENT
    "#include \"${stem}.hpp\"\nnamespace sils {\n${data}${signature} {\n${lookups}  return {};\n}\n}\n")
  # ccache does not see what the assembler includes.
  add_library(${function} OBJECT "${stem}.cpp")
  set_target_properties(${function} PROPERTIES CXX_COMPILER_LAUNCHER "")
  set_source_files_properties("${stem}.cpp" PROPERTIES OBJECT_DEPENDS "${files}")
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:${function}>)
  target_include_directories(${target} PRIVATE "${PROJECT_BINARY_DIR}")
endfunction()

# Looked for at every configuration, so that installing g++-multilib later is noticed.
try_compile(SILS_HAS_ILP32 SOURCE_FROM_CONTENT ilp32.cpp "#include <cerrno>\n#include <string>\nint main() {}"
  COMPILE_DEFINITIONS -m32 LINK_OPTIONS -m32 -static-libstdc++ NO_CACHE)

# Makes a target 32-bit. SSE keeps its arithmetic the same as the 64-bit worker's.
function(sils_make_ilp32 name)
  target_compile_options(${name} PRIVATE -m32 -msse2 -mfpmath=sse)
  target_compile_definitions(${name} PRIVATE _FILE_OFFSET_BITS=64)
  target_link_options(${name} PRIVATE -m32)
  # The same sources are linted once, as 64-bit code.
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

# Like sils_library, for code that runs in the worker: it also makes NAME32. PRIVATE takes header-only libraries.
function(sils_runtime_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  sils_library(${name} ${ARGN})
  if(SILS_HAS_ILP32 AND NOT SILS_SANITIZE_BESIDE)
    list(TRANSFORM ARG_PUBLIC APPEND 32)
    sils_library(${name}32 SOURCES ${ARG_SOURCES} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
    sils_make_ilp32(${name}32)
  endif()
endfunction()

# sils_test(NAME SOURCES file... LINK library...)
function(sils_test name)
  if(NOT SILS_TESTS)
    return()
  endif()
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LINK} GTest::gmock_main)
  # Tests spend their time compiling, not running.
  target_compile_options(${name} PRIVATE -O0)
  target_compile_definitions(${name} PRIVATE SILS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  sils_precompile(${name} tests <gmock/gmock.h>)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)
endfunction()

# sils_plain_programs(TARGET name...): for the sanitized build, since a sanitized program cannot be confined.
function(sils_plain_programs target)
  list(TRANSFORM ARGN PREPEND "${SILS_SANITIZE_BESIDE}/bin/" OUTPUT_VARIABLE programs)
  file(MAKE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  add_custom_target(${target}
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${programs} "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
endfunction()

# sils_fuzzer(NAME SOURCE library...): fuzz-NAME. Without the sanitizers it is only compiled, for the linter.
function(sils_fuzzer name source)
  if(SILS_SANITIZE_BESIDE)
    add_executable(fuzz-${name} ${source})
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    add_test(NAME Fuzz.${name} COMMAND "${PROJECT_SOURCE_DIR}/tools/tests/fuzz/run" ${name} -runs=5000 -seed=1)
    set_tests_properties(Fuzz.${name} PROPERTIES TIMEOUT 600)
  elseif(SILS_TESTS)
    add_library(fuzz-${name} OBJECT EXCLUDE_FROM_ALL ${source})
  else()
    return()
  endif()
  target_link_libraries(fuzz-${name} PRIVATE ${ARGN})
  target_compile_definitions(fuzz-${name} PRIVATE SILS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endfunction()

if(SILS_TESTS)
  find_package(GTest REQUIRED CONFIG)
  find_package(rapidcheck REQUIRED)
  include(GoogleTest)
  enable_testing()
endif()

add_subdirectory(bus)
add_subdirectory(plant)
add_subdirectory(vecu)
add_subdirectory(verdict)
add_subdirectory(harness)
add_subdirectory(tools)
if(NOT SILS_SANITIZE_BESIDE)
  add_subdirectory(tools/package)
  if(SILS_TESTS)
    add_subdirectory(bench)
  endif()
endif()
