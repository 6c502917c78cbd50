find_package(benchmark REQUIRED)
pkg_check_modules(systemc IMPORTED_TARGET systemc)

# The programs that sils is compared with are optimised as the worker is.
add_library(bench_loop_libraries STATIC loop_libraries.c)
target_link_libraries(bench_loop_libraries PRIVATE ${CMAKE_DL_LIBS})
target_compile_options(bench_loop_libraries PUBLIC ${sils_worker_options})

add_executable(bench-bare bare_loop.c)
target_link_libraries(bench-bare PRIVATE bench_loop_libraries)
# As in the worker: a symbol that is bound late would be bound again in each fork.
target_link_options(bench-bare PRIVATE LINKER:-z,now)

sils_program(bench-a2l plain a2l_reading.cpp)
target_link_libraries(bench-a2l PRIVATE sils_calibration)

sils_program(sils-bench plain
  busy_bus.cpp growth main.cpp measured_run.cpp scoreboard.cpp sizes strength.cpp workloads.cpp)
target_link_libraries(sils-bench PRIVATE sils_assurance sils_test_folders benchmark::benchmark PkgConfig::zlib)
add_dependencies(sils-bench sils bench-a2l bench-bare)

if(systemc_FOUND)
  add_executable(bench-systemc systemc_loop.cpp)
  target_link_libraries(bench-systemc PRIVATE bench_loop_libraries PkgConfig::systemc)
  # SystemC refuses to link with code of another standard than its own.
  set_target_properties(bench-systemc PROPERTIES CXX_STANDARD 17 CXX_VISIBILITY_PRESET default)
  add_dependencies(sils-bench bench-systemc)
endif()
