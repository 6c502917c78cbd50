# This file defines the installed files and the Debian package.
include(CMakePackageConfigHelpers)

install(TARGETS sils)
install(TARGETS sils-agents sils-fmu sils-fmu-host sils-relay sils-worker
  DESTINATION "${CMAKE_INSTALL_LIBEXECDIR}/sils")
get_property(llvm GLOBAL PROPERTY sils_llvm_version)
if(llvm)
  install(TARGETS sils-scan DESTINATION "${CMAKE_INSTALL_LIBEXECDIR}/sils")
endif()
if(SILS_HAS_ILP32)
  install(TARGETS sils-fmu32 sils-fmu-host32 sils-worker32 DESTINATION "${CMAKE_INSTALL_LIBEXECDIR}/sils")
endif()

set(cmake_folder "${CMAKE_INSTALL_LIBDIR}/cmake/sils")
install(TARGETS sils_simulation EXPORT sils INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/harness/api/include/" TYPE INCLUDE)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/vecu/platform/include/" TYPE INCLUDE)
install(FILES "${PROJECT_SOURCE_DIR}/vecu/platform/stm32_hal/include/sils/stm32.h"
  DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/sils")
install(EXPORT sils NAMESPACE sils:: FILE sils-config.cmake DESTINATION "${cmake_folder}")
write_basic_package_version_file(sils-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/sils-config-version.cmake" DESTINATION "${cmake_folder}")

install(FILES "${PROJECT_SOURCE_DIR}/README.md" TYPE DOC)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" TYPE DOC USE_SOURCE_PERMISSIONS)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/cases" DESTINATION "${CMAKE_INSTALL_DATADIR}/sils" PATTERN ".*" EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The sils project")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "It runs compiled ECU software against a plant model and a virtual bus, and\nevaluates each run automatically.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# sils starts these programs, so no link line shows them. libclang needs the headers of libclang-common to read C.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc, g++, libc6-dev, libclang-common-${llvm}-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "bubblewrap, ca-certificates, clang-${llvm}, g++-multilib, gdb, libclang-rt-${llvm}-dev, libfreexl1, llvm-${llvm}, \
python3, python3-numpy")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3-can, python3-pytest")
include(CPack)

sils_test(install_test SOURCES tests/install_test.cpp LINK sils_test_support)
if(SILS_TESTS)
  add_dependencies(install_test sils_simulation)
  sils_python_test(Package.wheel_test tests/wheel_test.py)
endif()
