sils_library(sils_plot
  SOURCES baseline_view.cpp case_view.cpp frame_log.cpp recording.cpp series.cpp
  PUBLIC sils_ledger)

sils_test(plot_test SOURCES tests/series_test.cpp LINK sils_plot)
