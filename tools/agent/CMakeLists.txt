sils_library(sils_agent
  SOURCES
    model/model.cpp model/secret.cpp
    toolbox/argument_schema.cpp toolbox/toolbox.cpp
    conversation.cpp converse.cpp history.cpp journal.cpp json_text.cpp
  PUBLIC sils_http
  PRIVATE valijson)

sils_library(sils_agent_service
  SOURCES service/run.cpp service/run_request.cpp service/service.cpp service/service_tools.cpp
  PUBLIC sils_agent)

sils_test(agent_test
  SOURCES
    tests/agent_process.cpp tests/converse_test.cpp tests/key_test.cpp tests/scripted_server.cpp
    tests/service_test.cpp
  LINK sils_agent sils_test_support OpenSSL::SSL)
