#include "harness/project/series/series_file.hpp"

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "harness/project/series/mdf_series.hpp"
#include "harness/project/series/point_rules.hpp"
#include "harness/project/series/table_series.hpp"
#include "harness/project/workbook/file_format.hpp"

namespace sils::project {
namespace {

class OneColumnReader : public PointReader {
 public:
  explicit OneColumnReader(std::unique_ptr<SeriesReader> reader) : reader_(std::move(reader)) {}

  std::optional<Point> next() override {
    const std::optional<ColumnPoint> found = reader_->next();
    return found ? std::optional(found->point) : std::nullopt;
  }

 private:
  std::unique_ptr<SeriesReader> reader_;
};

std::optional<Given<std::string>> given_name(const JsonNode& object, std::string_view key) {
  const JsonNode* name = object.find(key);
  if (name == nullptr) return std::nullopt;
  return Given<std::string>{name->nonempty_string(), name->origin()};
}

/// Without a name, the workbook must have only one sheet with times and values.
std::unique_ptr<SeriesFile> open_sheet_series(const std::filesystem::path& file,
                                              const SeriesOptions& options) {
  const std::shared_ptr<const Workbook> book = open_xlsx(file);
  const std::vector<std::string>& names = book->sheet_names();
  const auto rows_of = [&](std::size_t sheet) {
    return open_sheet_rows(book, sheet, shown_sheet_name(file, names[sheet]));
  };
  std::vector<std::size_t> found;
  for (std::size_t sheet = 0; sheet < names.size(); ++sheet) {
    if (options.sheet ? boost::algorithm::iequals(names[sheet], options.sheet->value)
                      : names.size() == 1 || has_times_and_values(rows_of(sheet), options))
      found.push_back(sheet);
  }
  if (found.size() == 1) return open_table_series(rows_of(found.front()), options);
  if (options.sheet) {
    options.sheet->origin.fail(fmt::format(R"({} has no sheet "{}"{})", display_path(file),
                                           options.sheet->value,
                                           suggestion_or_list(options.sheet->value, names)));
  }
  Origin{display_path(file), 0, ""}.fail(fmt::format(R"({} times and values; {}. The sheets are "{}")",
                                                     found.empty() ? "no sheet has" : "several sheets have",
                                                     advise_to_name("sheet", options.source),
                                                     fmt::join(names, R"(", ")")));
}

}  // namespace

PointSource SeriesFile::points(ColumnChoice choice) const {
  return [source = select({std::move(choice)})] { return std::make_unique<OneColumnReader>(source()); };
}

std::unique_ptr<SeriesFile> open_series(const std::filesystem::path& file, const SeriesOptions& options) {
  using enum FileFormat::Kind;
  const FileFormat format = identify_file(file);
  if (format.kind == kXlsx) return open_sheet_series(file, options);
  // FreeXL leaves out the results of formulas, so an .xls file would silently lose points.
  if (format.kind == kXls || format.kind == kOther) {
    Origin{display_path(file), 0, ""}.fail(fmt::format(
        "the file is {}, but sils reads signals only from CSV, xlsx and MDF 4 files", format.description));
  }
  if (options.sheet) options.sheet->origin.fail("only an Excel workbook has sheets");
  if (format.kind == kMdf) return open_mdf_series(file, options);
  return open_table_series(open_csv_rows(file, options.encoding), options);
}

std::vector<SeriesSheet> list_series_sheets(const std::filesystem::path& file) {
  if (identify_file(file).kind != FileFormat::Kind::kXlsx)
    return {{"", [file](const SeriesOptions& options) { return open_series(file, options); }}};
  const std::shared_ptr<const Workbook> book = open_xlsx(file);
  std::vector<SeriesSheet> sheets;
  for (const std::string& name : book->sheet_names()) {
    const TableRows rows = open_sheet_rows(book, sheets.size(), shown_sheet_name(file, name));
    sheets.push_back({name, [rows](const SeriesOptions& options) {
                        return has_times_and_values(rows, options) ? open_table_series(rows, options)
                                                                   : nullptr;
                      }});
  }
  return sheets;
}

std::filesystem::path series_path(const JsonNode& object, const std::filesystem::path& case_folder) {
  const JsonNode& file = object.at("file");
  std::filesystem::path path = case_folder / file.nonempty_string();
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(path, unreadable)) file.fail("no file " + display_path(path));
  return path;
}

std::unique_ptr<SeriesFile> open_series(const JsonNode& object, const std::filesystem::path& case_folder,
                                        const Encoding& encoding) {
  const std::filesystem::path path = series_path(object, case_folder);
  SeriesOptions options{
      given_name(object, "sheet"), given_name(object, "time_column"), std::nullopt,
      encoding.or_declared_in(object),
      object.find("op") != nullptr ? SeriesOptions::Source::kEval : SeriesOptions::Source::kStep};
  if (const JsonNode* factor = object.find("time_scale"))
    options.time_scale = {factor->number(), factor->origin()};
  return open_series(path, options);
}

ColumnChoice column_choice(const JsonNode& object, const Signal& signal) {
  const JsonNode* factor = object.find("scale");
  return {given_name(object, "column"), std::nullopt, signal,
          factor != nullptr ? std::optional(factor->number()) : std::nullopt};
}

}  // namespace sils::project
