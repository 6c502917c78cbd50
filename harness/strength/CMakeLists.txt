find_path(libclang_headers clang-c/Index.h PATHS /usr/lib/llvm-19/include REQUIRED)
find_library(libclang clang-19 REQUIRED)

if(SILS_SANITIZE_BESIDE)
  sils_plain_programs(sils-scan sils-scan)
else()
  add_executable(sils-scan
    scanner/constant_replacements.cpp scanner/main.cpp scanner/node.cpp scanner/operator_replacements.cpp
    scanner/walker.cpp scanner/written_code.cpp)
  target_include_directories(sils-scan SYSTEM PRIVATE "${libclang_headers}")
  target_link_libraries(sils-scan PRIVATE sils_vecu "${libclang}")
endif()

sils_library(sils_strength
  SOURCES
    coverage/coverage.cpp coverage/coverage_counts.cpp coverage/lcov.cpp coverage/llvm_export.cpp
    coverage/llvm_tools.cpp
    mutation/divergence.cpp mutation/mutant_list.cpp mutation/mutation.cpp mutation/mutation_result.cpp
    mutation/planting.cpp mutation/scanning.cpp mutation/switched_source.cpp mutation/trials.cpp
    search/blind_strategies.cpp search/found_case.cpp search/minimiser.cpp search/search.cpp
    search/search_space.cpp search/shrinking.cpp
    measured_code.cpp
  PUBLIC sils_ledger)

sils_test(strength_test SOURCES tests/coverage_test.cpp tests/mutation_test.cpp tests/search_test.cpp
  LINK sils_test_support)
