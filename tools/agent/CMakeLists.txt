sils_library(sils_agent
  SOURCES conversation.cpp converse.cpp history.cpp journal.cpp json_text.cpp model.cpp secret.cpp toolbox.cpp
  PUBLIC sils_http
  PRIVATE valijson)

sils_library(sils_agent_service
  SOURCES service/run.cpp service/run_request.cpp service/service.cpp service/service_tools.cpp
  PUBLIC sils_agent)
