sils_library(sils_agent
  SOURCES conversation.cpp converse.cpp history.cpp journal.cpp json_text.cpp model.cpp secret.cpp toolbox.cpp
  PUBLIC sils_http
  PRIVATE valijson)
