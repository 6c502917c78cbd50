# One folder is one library. Its sources are found by the build, so a new file needs no change here.

# sils_find_sources(VARIABLE path...): a path is a file, a pattern, or a folder with all that is below it.
function(sils_find_sources variable)
  set(sources)
  foreach(path IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH path NORMALIZE)
    if(IS_DIRECTORY "${path}")
      file(GLOB_RECURSE found CONFIGURE_DEPENDS "${path}/*.cpp")
    else()
      file(GLOB found CONFIGURE_DEPENDS "${path}")
    endif()
    list(APPEND sources ${found})
  endforeach()
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# sils_add_units(TARGET PROFILE file...): files are compiled together as one unit, which reads the headers and
# instantiates the templates once for all of them. So private names must be unique in a library.
#
# A unit takes whole folders until it has about this many bytes, so that a rebuild after one edit stays quick.
set(sils_unit_bytes 76000)
function(sils_add_units target profile)
  set(folders)
  foreach(source IN LISTS ARGN)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "${folder}" folder)
    list(APPEND folders ${folder})
    string(APPEND includes_in_${folder} "#include \"${source}\"\n")
    file(SIZE "${PROJECT_SOURCE_DIR}/${source}" bytes)
    math(EXPR bytes_in_${folder} "${bytes_in_${folder}} + ${bytes}")
  endforeach()
  list(REMOVE_DUPLICATES folders)
  list(SORT folders)

  set(units)
  set(bytes 0)
  foreach(folder IN LISTS folders)
    math(EXPR bytes "${bytes} + ${bytes_in_${folder}}")
    # In the sanitized build, a cold build matters more than a rebuild.
    if(NOT units OR (bytes GREATER sils_unit_bytes AND NOT SILS_SANITIZE_BESIDE))
      set(unit ${folder})
      list(APPEND units ${unit})
      set(bytes ${bytes_in_${folder}})
    endif()
    string(APPEND includes_of_${unit} "${includes_in_${folder}}")
  endforeach()
  # CMake's own unity files hold absolute paths, which would keep ccache from serving another clone.
  foreach(unit IN LISTS units)
    set(file "${PROJECT_BINARY_DIR}/units/${target}/${unit}.cpp")
    file(CONFIGURE OUTPUT "${file}" CONTENT "${includes_of_${unit}}")
    target_sources(${target} PRIVATE "${file}")
  endforeach()
  sils_use_profile(${target} ${profile})
endfunction()

# Makes sils_NAME_worker, and sils_NAME_worker32 for ECU code that needs 32 bits.
function(sils_worker_part name sources uses)
  set(suffixes _worker)
  if(SILS_HAS_ILP32 AND NOT SILS_SANITIZE_BESIDE)
    list(APPEND suffixes _worker32)
  endif()
  foreach(suffix IN LISTS suffixes)
    add_library(sils_${name}${suffix} STATIC)
    sils_add_units(sils_${name}${suffix} worker ${sources})
    foreach(used IN LISTS uses)
      target_link_libraries(sils_${name}${suffix} PUBLIC $<TARGET_NAME_IF_EXISTS:sils_${used}${suffix}>)
    endforeach()
    target_link_libraries(sils_${name}${suffix} PRIVATE ${ARGN})
  endforeach()
  if(TARGET sils_${name}_worker32)
    sils_make_ilp32(sils_${name}_worker32)
  endif()
endfunction()

# sils_library(FOLDER [FAST] [USES name...] [PUBLIC target...] [PRIVATE target...]
#              [WORKER path...] [WORKER_PRIVATE target...] [APART file...] [EXCEPT path...])
#
# Makes sils_NAME from the sources in FOLDER and below, but for those in tests/. The folder's own name is NAME, and
# the library's namespace.
#
#   FAST            selects the profile "fast" in place of "plain"
#   USES            the libraries whose headers it may include, with those that they use. A test enforces this.
#   PUBLIC, PRIVATE other people's libraries
#   WORKER          the sources that the worker links too. They may use header-only libraries alone (WORKER_PRIVATE).
#   APART           the sources that are compiled alone, so that only the programs that call them link them
#   EXCEPT          the sources of programs
function(sils_library folder)
  cmake_parse_arguments(ARG "FAST" "" "USES;PUBLIC;PRIVATE;WORKER;WORKER_PRIVATE;APART;EXCEPT" ${ARGN})
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  string(REGEX REPLACE "/$" "" folder "${folder}")
  cmake_path(GET folder FILENAME name)
  list(TRANSFORM ARG_WORKER PREPEND "${folder}/")
  list(TRANSFORM ARG_APART PREPEND "${folder}/")
  list(TRANSFORM ARG_EXCEPT PREPEND "${folder}/")
  sils_find_sources(sources "${folder}")
  sils_find_sources(worker_sources ${ARG_WORKER})
  sils_find_sources(other_sources ${ARG_EXCEPT} "${folder}/tests")
  list(REMOVE_ITEM sources ${worker_sources} ${other_sources} ${ARG_APART})
  list(TRANSFORM ARG_USES PREPEND sils_ OUTPUT_VARIABLE used)

  set(profile plain)
  if(ARG_FAST)
    set(profile fast)
  endif()
  if(sources)
    add_library(sils_${name} STATIC ${ARG_APART})
    sils_add_units(sils_${name} ${profile} ${sources})
    target_link_libraries(sils_${name} PUBLIC ${used} ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
    set(scope PUBLIC)
  else()
    add_library(sils_${name} INTERFACE)
    target_link_libraries(sils_${name} INTERFACE ${used})
    set(scope INTERFACE)
  endif()
  if(worker_sources)
    sils_worker_part(${name} "${worker_sources}" "${ARG_USES}" ${ARG_WORKER_PRIVATE})
    if(SILS_SANITIZE_BESIDE AND ARG_FAST)
      target_compile_options(sils_${name}_worker PRIVATE -O1)
    endif()
    target_link_libraries(sils_${name} ${scope} sils_${name}_worker)
  endif()
  sils_declare_folder("${folder}" ${ARG_USES})
endfunction()

# sils_declare_folder(FOLDER name...): tells the test of the include graph which libraries the folder uses.
function(sils_declare_folder folder)
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
  list(JOIN ARGN " " uses)
  set_property(GLOBAL APPEND PROPERTY sils_folders "${folder} ${uses}")
endfunction()

# sils_program(NAME PROFILE path...)
function(sils_program name profile)
  add_executable(${name})
  sils_find_sources(sources ${ARGN})
  sils_add_units(${name} ${profile} ${sources})
endfunction()

# sils_plain_programs(TARGET name...): the sanitized build copies these, since a sanitized program cannot be confined.
function(sils_plain_programs target)
  list(TRANSFORM ARGN PREPEND "${SILS_SANITIZE_BESIDE}/bin/" OUTPUT_VARIABLE programs)
  file(MAKE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  add_custom_target(${target}
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${programs} "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
endfunction()
