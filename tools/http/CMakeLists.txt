sils_library(sils_http
  SOURCES client.cpp message.cpp server.cpp url.cpp
  PUBLIC sils_bus
  PRIVATE OpenSSL::SSL)

sils_test(http_test SOURCES tests/http_test.cpp LINK sils_http)
