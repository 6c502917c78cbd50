#include "harness/project/cases/steps/csv_profile.hpp"

#include <algorithm>
#include <set>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "bus/base/assumed_encodings.hpp"
#include "bus/base/log.hpp"
#include "bus/base/number_style.hpp"
#include "bus/base/text.hpp"
#include "bus/os/text_files.hpp"
#include "harness/project/cases/steps/time_heading.hpp"

namespace sils::project {
namespace {

bool is_time_cell(const std::string& cell) {
  return parse_decimal(cell, '.') || parse_decimal(cell, ',') ||
         (contains(cell, ":") && cell.find_first_not_of("0123456789:.,") == std::string::npos);
}

/// This is true for a mistyped number, also in full-width digits. It is false for the unit "1/min".
bool starts_like_number(const std::string& cell) {
  const bool is_full_width = cell >= "０" && cell < "：";
  return is_full_width || (cell.find_first_of("0123456789") <= 1 &&
                           cell.find_first_of("0123456789+-.") == 0 && !cell.starts_with("1/"));
}

CsvTable read_table(const std::filesystem::path& file, const Encoding& encoding) {
  os::refuse_huge_file(file, display_path(file));
  CsvTable table = os::read_csv_file(file, display_path(file), encoding);
  // Empty first columns occur when a sheet starts in column B.
  while (!table.rows.empty() &&
         std::ranges::all_of(table.rows, [](const CsvRow& row) { return row.cells.front().empty(); })) {
    for (CsvRow& row : table.rows) row.cells.erase(row.cells.begin());
  }
  return table;
}

class CsvProfile {
 public:
  CsvProfile(const std::filesystem::path& file, const JsonNode& step, const Signal& signal,
             const Encoding& encoding)
      : table_(read_table(file, encoding)),
        encoding_(&encoding),
        signal_(&signal),
        first_number_column_(find_first_number_column()),
        data_(find_data()),
        header_(table_.rows.data(), data_.data()),
        style_(data_, table_.separator) {
    for (const CsvRow& row : header_) column_count_ = std::max(column_count_, row.cells.size());
    reject_data_in_header();
    const JsonNode* time_name = step.find("time_column");
    const JsonNode* name = step.find("column");
    const std::size_t named_column = name != nullptr ? find_column(*name) : 0;
    time_column_ = time_name != nullptr ? find_column(*time_name, named_column) : find_time_column();
    value_column_ = name != nullptr ? named_column : time_column_ + 1;
    if (time_name == nullptr) reject_nearer_time_column();
    if (name != nullptr && value_column_ == time_column_) name->fail("that is the time column");
    const std::vector<std::string>& first = data_.front().cells;
    is_clock_ = time_column_ < first.size() && contains(first[time_column_], ":");
    const JsonNode* scale = step.find("time_scale");
    if (is_clock_ && scale != nullptr) scale->fail("times of the form hh:mm:ss need no scale");
    if (is_clock_) reject_other_clock();
    if (!is_clock_ && scale == nullptr) require_seconds(time_name != nullptr);
    if (step.find("scale") == nullptr) warn_of_other_unit();
  }

  void read(const PointSink& take) const {
    constexpr Number kOneHour = 3600;
    std::optional<Number> start;
    for (const CsvRow& row : data_) {
      if (row.cells.size() > column_count_) {
        fail(row,
             fmt::format("this row has {} cells, but the header has {}", row.cells.size(), column_count_));
      }
      if (const std::size_t last = std::max(time_column_, value_column_); row.cells.size() <= last)
        fail(row, fmt::format("expected a value in column {}", last + 1));
      const std::optional<Number> time =
          is_clock_ ? parse_clock_time(row.cells[time_column_]) : number_in(row, time_column_);
      if (!time) fail_cell(row, time_column_, is_clock_ ? "a time as hh:mm:ss" : "a time in seconds");
      // A logger writes the time of day, which counts from the first row.
      if (!start) start = is_clock_ && *time >= kOneHour ? *time : 0;
      if (const auto rejection = take(*time - *start, value_in(row))) fail(row, *rejection);
    }
  }

 private:
  [[noreturn]] void fail(const CsvRow& row, std::string_view cause) const {
    Origin{table_.shown_name, row.line, ""}.fail(cause);
  }

  [[noreturn]] void fail_cell(const CsvRow& row, std::size_t column, std::string_view what) const {
    const std::string& cell = row.cells[column];
    fail(row, fmt::format("column {}: expected {}{}, found \"{:.80}\"", column + 1, what,
                          cell.find_first_of(".,") != std::string::npos ? style_.hint() : "", cell));
  }

  /// Skips the columns with text, such as the name of a test step or a date.
  [[nodiscard]] std::size_t find_first_number_column() const {
    std::size_t first = 0;
    for (const CsvRow& row : table_.rows) {
      if (row.cells.size() > 1 && is_time_cell(row.cells.front()) && &row != table_.rows.data()) return 0;
      const auto number = std::ranges::find_if(row.cells, is_time_cell);
      if (row.cells.end() - number > 1) first = static_cast<std::size_t>(number - row.cells.begin());
    }
    return first;
  }

  /// The data starts at the first row that starts with a number. Titles and the header are above that row.
  [[nodiscard]] std::span<const CsvRow> find_data() const {
    const auto is_data = [this](const CsvRow& row) {
      return row.cells.size() > first_number_column_ + 1 && is_time_cell(row.cells[first_number_column_]);
    };
    const std::vector<CsvRow>& rows = table_.rows;
    // The first row can be a title that starts with a year.
    const bool has_header_next = first_number_column_ == 0 && rows.size() > 2 &&
                                 !starts_like_number(rows[1].cells[0]) &&
                                 !starts_like_number(rows[0].cells.back());
    const auto first = std::find_if(rows.begin() + (has_header_next ? 1 : 0), rows.end(), is_data);
    if (first == rows.end()) {
      fail(rows.empty() ? CsvRow{1, {}} : rows.back(),
           "no row contains a time and a value; a time is a number without a unit, or hh:mm:ss");
    }
    if (first == rows.begin()) fail(*first, "the first row must be a header, such as: time,value");
    return {first, rows.end()};
  }

  /// A mistyped first point must not be treated as a second header row.
  void reject_data_in_header() const {
    const std::vector<std::string>& cells = header_.back().cells;
    if (header_.size() == 1 ||
        std::ranges::none_of(std::span(cells).first(std::min<std::size_t>(cells.size(), 2)),
                             starts_like_number))
      return;
    if (cells.size() == 1) fail(header_.back(), "expected a value in column 2");
    fail_cell(header_.back(), 0, "a time in seconds");
  }

  /// Returns the lowest row of the header that has a word for time in that column, or null.
  [[nodiscard]] const CsvRow* row_naming_time(std::size_t column) const {
    const CsvRow* found = nullptr;
    for (const CsvRow& row : header_) {
      if (row.cells.size() > std::max<std::size_t>(column, 1) &&
          read_time_heading(row.cells[column]).names_time)
        found = &row;
    }
    return found;
  }

  /// The time is the first column with numbers, but only if the header says so.
  [[nodiscard]] std::size_t find_time_column() const {
    constexpr std::string_view kAdvice = R"(name one as the step's "time_column")";
    const std::size_t first = first_number_column_;
    const CsvRow* own = row_naming_time(first);
    if (own != nullptr && !read_time_heading(own->cells[first]).is_only_a_letter) return first;
    for (std::size_t column = first + 1; column < column_count_; ++column) {
      const CsvRow* other = row_naming_time(column);
      if (other == nullptr) continue;
      // Beside "t", a heading such as "T" or "on time [ms]" is more likely a value.
      const TimeHeading heading = read_time_heading(other->cells[column]);
      if (own != nullptr &&
          (heading.is_only_a_letter || heading.has_unknown_word || heading.names_other_unit))
        continue;
      fail(*other,
           fmt::format(R"(the time could be the first column or "{}"; {})", other->cells[column], kAdvice));
    }
    if (own != nullptr || parse_clock_time(data_.front().cells[first])) return first;
    fail(header_.back(),
         fmt::format("no heading says which column is the time; {}{}", kAdvice, encoding_hint()));
  }

  /// A measurement tool can give each channel a time column of its own.
  void reject_nearer_time_column() const {
    for (std::size_t column = value_column_; column-- > time_column_ + 1;) {
      const CsvRow* row = row_naming_time(column);
      if (row == nullptr || !only_rises(column)) continue;
      fail(*row,
           fmt::format(
               R"(the time could be column {} or column {}, "{}"; name one as the step's "time_column")",
               time_column_ + 1, column + 1, row->cells[column]));
    }
  }

  [[nodiscard]] bool only_rises(std::size_t column) const {
    std::vector<Number> times;
    for (const CsvRow& row : data_) {
      const std::string cell = column < row.cells.size() ? row.cells[column] : "";
      if (const auto time = contains(cell, ":") ? parse_clock_time(cell) : style_.read(cell))
        times.push_back(*time);
    }
    return times.size() > 1 && std::ranges::is_sorted(times) && times.front() != times.back();
  }

  void reject_other_clock() const {
    for (const CsvRow& row : header_) {
      if (time_column_ < row.cells.size() && (boost::icontains(row.cells[time_column_], ":ms") ||
                                              boost::icontains(row.cells[time_column_], ":f")))
        fail(row, "a time must be hh:mm:ss, with a point or a comma before a fraction");
    }
  }

  void warn_of_other_unit() const {
    for (const CsvRow& row : header_) {
      const std::string heading = value_column_ < row.cells.size() ? row.cells[value_column_] : "";
      const std::size_t open = heading.rfind('[');
      if (open == std::string::npos || !heading.ends_with(']') || signal_->unit.empty()) continue;
      const std::string unit = heading.substr(open + 1, heading.size() - open - 2);
      if (unit.find_first_not_of("-0123456789 ") == std::string::npos || unit == signal_->unit) continue;
      log_warning(Origin{table_.shown_name, row.line, ""}.message(
          fmt::format(R"(the column is in {}, but "{}" is in {}; give the step a "scale", even if it is 1)",
                      unit, signal_->name, signal_->unit)));
    }
  }

  /// A row of units may follow the row of names, and titles may come before it.
  void require_seconds(bool is_named_by_step) const {
    bool is_below_name = false;
    for (const CsvRow& row : header_) {
      const bool is_title = row.cells.size() == 1;
      if (!is_title && row.cells.size() <= time_column_) continue;
      const std::string& cell = row.cells[is_title ? 0 : time_column_];
      const TimeHeading heading = read_time_heading(cell);
      if (is_title && !heading.names_time) continue;
      const bool is_uncertain = !is_title && heading.has_unknown_word &&
                                (is_below_name || (heading.names_time && !is_named_by_step));
      is_below_name = is_below_name || (heading.names_time && !is_title);
      if (!heading.names_other_unit && !is_uncertain) continue;
      fail(
          row,
          fmt::format(
              R"(the times could be seconds, or as "{}" says; give the step a "time_scale": 1 for seconds, or 0.001 for ms)",
              cell));
    }
  }

  [[nodiscard]] std::string encoding_hint() const {
    const auto assumption = encoding_->assumed ? encoding_->assumed->find(table_.shown_name) : std::nullopt;
    return assumption ? fmt::format("\nThe file's encoding is assumed to be {}; if that is wrong, {}",
                                    assumption->encoding, encoding_->advice)
                      : "";
  }

  /// Searches all rows above the data, because a row of units may follow the header. Of several columns with
  /// the name, the last one before the column `before` is taken.
  [[nodiscard]] std::size_t find_column(const JsonNode& name, std::size_t before = 0) const {
    std::vector<std::string> names;
    std::set<std::size_t> found;
    for (const CsvRow& row : header_) {
      // A row with one cell is a title, and contains no column name.
      for (std::size_t column = 0; row.cells.size() > 1 && column < row.cells.size(); ++column) {
        names.push_back(row.cells[column]);
        if (boost::algorithm::iequals(names.back(), name.nonempty_string())) found.insert(column);
      }
    }
    if (found.size() == 1) return *found.begin();
    if (const auto next = found.lower_bound(before); next != found.begin()) return *std::prev(next);
    if (!found.empty()) name.fail(fmt::format("{} has several columns of this name", table_.shown_name));
    name.fail(fmt::format("{} has no column \"{}\"{}{}", table_.shown_name, name.string(),
                          suggestion_or_list(name.string(), names), encoding_hint()));
  }

  [[nodiscard]] std::optional<Number> number_in(const CsvRow& row, std::size_t column) const {
    if (const auto doubt = style_.find_ambiguity(row.cells[column]))
      fail(row, fmt::format("column {}: {}", column + 1, *doubt));
    return style_.read(row.cells[column]);
  }

  [[nodiscard]] Number value_in(const CsvRow& row) const {
    if (const auto number = number_in(row, value_column_)) return *number;
    const std::string& cell = row.cells[value_column_];
    for (const EnumEntry& entry : signal_->enumeration) {
      if (entry.name == cell) return entry.value;
    }
    if (boost::algorithm::iequals(cell, "true")) return 1;
    if (boost::algorithm::iequals(cell, "false")) return 0;
    fail_cell(row, value_column_, "a number");
  }

  CsvTable table_;
  const Encoding* encoding_;
  const Signal* signal_;
  std::size_t first_number_column_;
  std::span<const CsvRow> data_;
  std::span<const CsvRow> header_;
  NumberStyle style_;
  std::size_t column_count_ = 0;
  std::size_t time_column_ = 0;
  std::size_t value_column_ = 1;
  bool is_clock_ = false;
};

}  // namespace

void read_csv_profile(const std::filesystem::path& file, const JsonNode& step, const Signal& signal,
                      const Encoding& encoding, const PointSink& take) {
  CsvProfile(file, step, signal, encoding).read(take);
}

}  // namespace sils::project
