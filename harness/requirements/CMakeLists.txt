# quotes.cpp needs a target, so it is part of sils_harness.
sils_library(sils_requirements
  SOURCES
    import/csv_sheet.cpp import/fields.cpp import/import.cpp import/reqif_file.cpp import/sheet.cpp
    import/xhtml_text.cpp import/xlsx_file.cpp import/xml_file.cpp
    markdown/heading_ids.cpp markdown/markdown_file.cpp markdown/markdown_text.cpp markdown/markdown_writer.cpp
    wording/difference.cpp wording/quotable_text.cpp wording/wording_form.cpp wording/words.cpp
    requirements_source.cpp source_text.cpp
  PUBLIC sils_bus
  PRIVATE ${cmark_extensions} PkgConfig::cmark PkgConfig::utf8proc pugixml::pugixml)

sils_test(requirements_test
  SOURCES tests/import_test.cpp tests/wording_test.cpp
  LINK sils_harness sils_test_support)
