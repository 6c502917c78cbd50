# quotes.cpp needs a target, so it is part of sils_harness.
sils_library(sils_requirements
  SOURCES
    import/csv_sheet.cpp import/fields.cpp import/import.cpp import/reqif_file.cpp import/sheet.cpp
    import/xhtml_text.cpp import/xlsx_file.cpp import/xml_file.cpp
    difference.cpp heading_ids.cpp markdown_file.cpp markdown_text.cpp markdown_writer.cpp quotable_text.cpp
    requirements_source.cpp source_text.cpp wording_form.cpp words.cpp
  PUBLIC sils_bus
  PRIVATE ${cmark_extensions} PkgConfig::cmark PkgConfig::utf8proc pugixml::pugixml)

sils_test(requirements_test
  SOURCES tests/import_test.cpp tests/wording_test.cpp
  LINK sils_harness sils_test_support)
