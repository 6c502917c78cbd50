sils_library(sils_session
  SOURCES command_text.cpp debugger.cpp inspector.cpp script.cpp session.cpp session_draft.cpp
  PUBLIC sils_plot)
