sils_library(.
  USES engine init mdf verdict xml
  PRIVATE ${cmark_extensions} PkgConfig::cmark PkgConfig::libmd PkgConfig::utf8proc)
# FreeXL is loaded only to read an .xls file.
file(REAL_PATH "${pkgcfg_lib_freexl_freexl}" freexl_file)
string(REGEX MATCH "libfreexl\\.so\\.[0-9]+" freexl_name "${freexl_file}")
target_compile_definitions(sils_project PRIVATE SILS_FREEXL_NAME="${freexl_name}")
file(GLOB schemas CONFIGURE_DEPENDS schemas/*.json)
sils_embed(sils_project schemas/schema_files ${schemas})

sils_test(project_test SOURCES tests LINK sils_project sils_test_support)
