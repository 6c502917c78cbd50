# quotes.cpp needs a target, so it is part of sils_harness.
sils_library(sils_requirements
  SOURCES difference.cpp markdown_file.cpp markdown_text.cpp wording_form.cpp words.cpp
  PUBLIC sils_bus
  PRIVATE ${cmark_extensions} PkgConfig::cmark PkgConfig::utf8proc)

sils_test(requirements_test SOURCES tests/wording_test.cpp LINK sils_harness sils_test_support)
