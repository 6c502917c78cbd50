#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bus/base/encoding.hpp"
#include "bus/base/json_document.hpp"
#include "bus/signal/points.hpp"
#include "bus/signal/signal.hpp"

/// Files of recorded signals: CSV, Excel and MDF 4. Every failure throws `InputError`.
namespace sils::project {

/// A value that the user gave, and the place of its errors. The place of an option is `Origin{"--sheet"}`.
template <class T>
struct Given {
  T value;
  Origin origin;
};

struct SeriesOptions {
  enum class Source : std::uint8_t { kStep, kEval, kCommandLine };

  std::optional<Given<std::string>> sheet;
  std::optional<Given<std::string>> time_column;
  std::optional<Given<Number>> time_scale;
  Encoding encoding;
  /// Messages advise a key of the step, a key of the eval, or an option such as --time-column.
  Source source = Source::kCommandLine;
};

/// A column of a table, or a channel of an MDF file.
struct SeriesColumn {
  /// The name has no unit: it is "v" for the heading "v [km/h]".
  std::string name;
  std::string unit;
  /// The column starts with text, such as a comment or the name of an enum value.
  bool is_text = false;
  /// These are Simulink's labels and values below the name, such as "AbsTol" and "0.1".
  std::map<std::string, std::string> properties;
  /// This is "Speed" for the MDF channel "Speed@2". It is empty if no other channel has the name.
  std::string shared_name;
};

struct ColumnChoice {
  /// Without a name and an index, the first column after the time is taken.
  std::optional<Given<std::string>> name;
  /// A position in `SeriesFile::columns()`. It tells columns with the same name apart.
  std::optional<std::size_t> index;
  /// The signal gives the names of enum values. Without `scale`, another unit than the signal's gets a
  /// warning.
  std::optional<Signal> signal;
  std::optional<Number> scale;
  /// Otherwise, a column without a point is an error.
  bool may_be_empty = false;
};

struct ColumnPoint {
  /// The position in the list of choices.
  std::size_t choice = 0;
  Point point;
};

/// Reads several columns in one pass, and keeps little of the file in memory.
class SeriesReader {
 public:
  SeriesReader() = default;
  SeriesReader(const SeriesReader&) = delete;
  SeriesReader(SeriesReader&&) = delete;
  SeriesReader& operator=(const SeriesReader&) = delete;
  SeriesReader& operator=(SeriesReader&&) = delete;
  virtual ~SeriesReader() = default;

  /// Points come in the order of their times, except between columns of a table that have their own time
  /// columns. A time is never negative.
  virtual std::optional<ColumnPoint> next() = 0;
  /// Returns the place of the last point in the file.
  [[nodiscard]] virtual Origin origin() const = 0;
  /// Returns the latest time so far, also of rows in which the chosen columns are empty.
  [[nodiscard]] virtual std::int64_t end_ns() const = 0;
  /// Counts the rows so far that have a time, but no value for this choice.
  [[nodiscard]] virtual std::size_t empty_cells(std::size_t /*choice*/) const { return 0; }
};

/// Starts a new reading. It may outlive its `SeriesFile`, and several threads may call it at once.
using SeriesSource = std::function<std::unique_ptr<SeriesReader>()>;

/// The values for "time_column" and "time_scale" that a header suggests.
struct TimeAxis {
  std::string heading;
  std::optional<Number> scale;
};

class SeriesFile {
 public:
  SeriesFile() = default;
  SeriesFile(const SeriesFile&) = delete;
  SeriesFile(SeriesFile&&) = delete;
  SeriesFile& operator=(const SeriesFile&) = delete;
  SeriesFile& operator=(SeriesFile&&) = delete;
  virtual ~SeriesFile() = default;

  /// Returns a name such as "vectors.xlsx[Sheet1]".
  [[nodiscard]] virtual std::string shown_name() const = 0;
  /// The columns with times are left out.
  [[nodiscard]] virtual std::vector<SeriesColumn> columns() const = 0;
  /// Is true if `select` finds at least one column of this name.
  [[nodiscard]] virtual bool has_column(const std::string& name) const = 0;
  /// Throws for a column that has a `shared_name`. The error lists the channels with that name.
  virtual void reject_shared_name(const SeriesColumn& /*column*/) const {}
  /// Finds the columns at once. Errors in the values appear only while they are read.
  [[nodiscard]] virtual SeriesSource select(std::vector<ColumnChoice> choices) const = 0;
  /// Returns nothing unless all columns that could be the time have the same heading.
  [[nodiscard]] virtual std::optional<TimeAxis> suggest_time_axis() const { return std::nullopt; }

  [[nodiscard]] PointSource points(ColumnChoice choice) const;
};

/// The content of the file decides its format.
std::unique_ptr<SeriesFile> open_series(const std::filesystem::path& file, const SeriesOptions& options);

/// A sheet of a workbook, or a whole file of another format.
struct SeriesSheet {
  /// The name is empty if the file is not a workbook.
  std::string name;
  /// The option `sheet` is not used. Returns null for a sheet without times and values, such as a cover
  /// sheet.
  std::function<std::unique_ptr<SeriesFile>(const SeriesOptions&)> open;
};
std::vector<SeriesSheet> list_series_sheets(const std::filesystem::path& file);

/// Returns the existing file that the key "file" of a step or an eval names.
std::filesystem::path series_path(const JsonNode& object, const std::filesystem::path& case_folder);
/// Reads the keys "file", "sheet", "time_column", "time_scale" and "encoding" of a step or an eval.
std::unique_ptr<SeriesFile> open_series(const JsonNode& object, const std::filesystem::path& case_folder,
                                        const Encoding& encoding);
/// Reads the keys "column" and "scale" of a step or an eval.
ColumnChoice column_choice(const JsonNode& object, const Signal& signal);

}  // namespace sils::project
