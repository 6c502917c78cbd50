sils_library(. USES flow project)

sils_test(run_test SOURCES tests LINK sils_run)
