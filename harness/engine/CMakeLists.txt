sils_library(. FAST USES bind builtin fmu runtime WORKER kernel EXCEPT worker)

# The worker holds no code that reads a case or judges one. Every mapping and every symbol that is bound late would
# be paid for again in each fork.
function(sils_worker suffix)
  sils_program(sils-worker${suffix} worker worker)
  target_link_libraries(sils-worker${suffix} PRIVATE sils_engine_worker${suffix})
  target_link_options(sils-worker${suffix} PRIVATE
    -static-libstdc++ LINKER:-z,now LINKER:--gc-sections LINKER:--exclude-libs,ALL
    LINKER:--export-dynamic-symbol=__ubsan_default_options)
endfunction()

if(SILS_SANITIZE_BESIDE)
  sils_plain_programs(sils-worker sils-worker sils-worker32)
else()
  sils_worker("")
  if(SILS_HAS_ILP32)
    sils_worker(32)
    sils_make_ilp32(sils-worker32)
    add_dependencies(sils-worker sils-worker32)
  endif()
endif()
