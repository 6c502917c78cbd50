sils_library(. USES project)

sils_test(run_test SOURCES tests LINK sils_run)
