sils_library(runtime USES can kind WORKER .)
sils_library(debug USES os signal PRIVATE PkgConfig::libdw)
sils_library(build USES runtime)
sils_library(spec USES build)
sils_library(bind USES debug spec)
sils_library(init USES bind)

sils_test(vecu_test SOURCES tests LINK sils_build sils_test_support)
