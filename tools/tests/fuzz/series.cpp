#include <zip.h>

#include "bus/tests/fuzz/fuzzing.hpp"
#include "harness/project/series/series_file.hpp"

namespace {

/// A zip file's checksums would stop each mutation, so the XML of a sheet is packed here.
std::filesystem::path as_workbook(std::string_view sheet) {
  using Part = std::pair<const char*, std::string_view>;
  std::filesystem::path file = sils::fuzz::own_folder() / "input.xlsx";
  zip_t* archive = zip_open(file.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  for (
      const auto& [name, text] : {
          Part{"_rels/.rels", R"(<r><Relationship Type="officeDocument" Target="workbook.xml"/></r>)"},
          Part{
              "_rels/workbook.xml.rels",
              R"(<r><Relationship Id="1" Target="sheet"/><Relationship Type="styles" Target="styles"/></r>)"},
          Part{"workbook.xml", R"(<w><sheets><sheet name="S" id="1"/></sheets></w>)"},
          Part{"styles", R"(<s><cellXfs><xf/><xf numFmtId="21"/><xf numFmtId="14"/></cellXfs></s>)"},
          Part{"sheet", sheet},
      })
    zip_file_add(archive, name, zip_source_buffer(archive, text.data(), text.size(), 0), 0);
  zip_close(archive);
  return file;
}

}  // namespace

void sils::fuzz::try_input(std::string_view bytes) {
  const std::filesystem::path input = bytes.starts_with('<') ? as_workbook(bytes) : as_file(bytes);
  for (const project::SeriesSheet& sheet : project::list_series_sheets(input)) {
    project::SeriesOptions options{.encoding = Encoding::as_in_format_1()};
    std::unique_ptr<project::SeriesFile> file = sheet.open(options);
    if (!file) continue;
    if (const auto axis = file->suggest_time_axis()) {
      options.time_column = {axis->heading, {}};
      file = sheet.open(options);
    }
    if (!file) continue;
    std::vector<project::ColumnChoice> choices(file->columns().size());
    for (std::size_t index = 0; index < choices.size(); ++index) choices[index].index = index;
    for (const auto reader = file->select(choices)(); reader->next();) {
    }
  }
}
