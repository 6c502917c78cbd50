find_package(benchmark REQUIRED)
pkg_check_modules(systemc IMPORTED_TARGET systemc)

sils_library(bench_loop_libraries SOURCES loop_libraries.c PRIVATE ${CMAKE_DL_LIBS})

add_executable(bench-bare bare_loop.c)
target_link_libraries(bench-bare PRIVATE bench_loop_libraries)
# As in the worker: a symbol that is bound late would be bound again in each fork.
target_link_options(bench-bare PRIVATE LINKER:-z,now)

add_executable(sils-bench
  busy_bus.cpp growth/growth.cpp growth/large_project.cpp main.cpp measured_run.cpp scoreboard.cpp strength.cpp
  workloads.cpp)
target_link_libraries(sils-bench PRIVATE sils_ledger benchmark::benchmark)
target_compile_definitions(sils-bench PRIVATE SILS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(sils-bench sils bench-bare)

if(systemc_FOUND)
  add_executable(bench-systemc systemc_loop.cpp)
  target_link_libraries(bench-systemc PRIVATE bench_loop_libraries PkgConfig::systemc)
  # SystemC refuses to link with code of another standard than its own.
  set_target_properties(bench-systemc PROPERTIES CXX_STANDARD 17 CXX_VISIBILITY_PRESET default)
  add_dependencies(sils-bench bench-systemc)
endif()
