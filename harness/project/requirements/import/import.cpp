#include "harness/project/requirements/import/import.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include <boost/algorithm/string/erase.hpp>
#include <fmt/format.h>

#include "bus/os/text_files.hpp"
#include "harness/project/requirements/import/reqif_file.hpp"
#include "harness/project/requirements/import/sheet.hpp"
#include "harness/project/requirements/wording/wording_form.hpp"
#include "harness/project/workbook/file_format.hpp"

namespace sils::project {
namespace {

enum class Format : std::uint8_t { kOther, kTable, kReqif, kReqifz };

Format format_of(const std::filesystem::path& file) {
  std::string extension = file.extension().string();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
  if (is_in_list(extension, " .csv .tsv .xlsx .xlsm .xls ")) return Format::kTable;
  if (extension == ".reqif") return Format::kReqif;
  return extension == ".reqifz" ? Format::kReqifz : Format::kOther;
}

void reject_repeated_ids(const std::vector<Requirement>& requirements, std::string_view advice) {
  std::map<std::string, const Origin*> places;
  for (const Requirement& requirement : requirements) {
    const auto [first, is_new] = places.emplace(normal_form(requirement.id), &requirement.origin);
    if (is_new) continue;
    requirement.origin.fail(fmt::format(R"(the id "{}" is already used at {}:{}; {})", requirement.id,
                                        first->second->file, first->second->line, advice));
  }
}

void reject_sheet_option(const Origin& file, const ImportOptions& options) {
  if (!options.sheet.empty()) file.fail("a sheet was specified, but only an Excel workbook has sheets");
}

Import import_table(const std::filesystem::path& file, const Origin& origin, const ImportOptions& options) {
  const FileFormat format = identify_file(file);
  if (format.kind == FileFormat::Kind::kText) {
    reject_sheet_option(origin, options);
    return import_sheets({read_csv_sheet(file, options)}, origin, options);
  }
  if (format.kind == FileFormat::Kind::kXlsx)
    return import_sheets(read_sheets(*open_xlsx(file), file), origin, options);
  if (format.kind != FileFormat::Kind::kXls)
    origin.fail(fmt::format("the file is {}; save the requirements as .xlsx or as CSV", format.description));
  Import result = import_sheets(read_sheets(*open_xls(file), file), origin, options);
  result.notes.push_back(
      {origin.message("in an .xls file, sils sees no results of formulas, merged cells, number formats or "
                      "struck-out text; if the requirements use these, save the file as .xlsx"),
       true});
  return result;
}

}  // namespace

std::string read_source_text(const std::filesystem::path& file, const Encoding& encoding) {
  os::refuse_huge_file(file, display_path(file));
  // A file that was joined from several files keeps their byte-order marks.
  return boost::erase_all_copy(
      os::read_text_file(file, display_path(file), encoding, TextKind::kRequirements), "\uFEFF");
}

bool is_importable(const std::filesystem::path& file) { return format_of(file) != Format::kOther; }

Import import_requirements(const std::filesystem::path& file, const ImportOptions& options) {
  const Origin origin{display_path(file), 0, ""};
  const Format format = format_of(file);
  if (format == Format::kOther)
    origin.fail("expected a .csv, .tsv, .xlsx, .xlsm, .xls, .reqif or .reqifz file");
  const bool is_reqif = format != Format::kTable;
  if (is_reqif) reject_sheet_option(origin, options);
  if (!options.id_prefix.empty() && (is_reqif || !options.id.empty())) {
    origin.fail(is_reqif ? "each object of a ReqIF file has an id, so it needs no prefix"
                         : "choose either a column for the id, or a prefix for new ids");
  }
  Import result =
      is_reqif ? import_reqif(file, format == Format::kReqifz, options) : import_table(file, origin, options);
  if (result.requirements.empty()) {
    std::string cause = "the file contains no requirement";
    for (const ImportNote& note : result.notes) cause += "\n  " + note.message;
    origin.fail(cause);
  }
  reject_repeated_ids(result.requirements,
                      is_reqif ? "choose another attribute for the id, as in --id IDENTIFIER"
                               : "change one of the two ids, or choose another column with --id");
  return result;
}

}  // namespace sils::project
