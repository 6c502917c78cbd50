#include "harness/project/series/series_file.hpp"

#include "harness/project/series/table_series.hpp"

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

}  // namespace

PointSource SeriesFile::points(ColumnChoice choice) const {
  return [source = select({std::move(choice)})] { return std::make_unique<OneColumnReader>(source()); };
}

std::unique_ptr<SeriesFile> open_series(const std::filesystem::path& file, const SeriesOptions& options) {
  if (options.sheet) options.sheet->origin.fail("only an Excel workbook has sheets");
  return open_table_series(open_csv_rows(file, options.encoding), options);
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
