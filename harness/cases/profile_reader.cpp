#include "harness/cases/profile_reader.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "bus/input/csv_table.hpp"
#include "bus/input/signal_json.hpp"

namespace sils {
namespace {

/// To 15 digits, which drops the binary noise of the product: 0.07 times 100 must be the whole number 7.
Number scaled(Number number, Number scale) {
  if (scale == 1) return number;
  return parse_decimal(fmt::format("{:.15g}", static_cast<double>(number * scale)), '.')
      .value_or(number * scale);
}

/// Returns why the point cannot follow those before it, or nothing.
std::optional<std::string> add_point(Profile& profile, Number seconds, Number number, const Signal& signal) {
  const std::optional<std::int64_t> time_ns = nanoseconds_from(seconds);
  if (!time_ns || *time_ns < 0) return fmt::format("the time {} s is out of range", format_number(seconds));
  if (!profile.times_ns.empty() && *time_ns <= profile.times_ns.back()) {
    return fmt::format("times must increase, but {} s follows {} s", format_number(seconds),
                       format_number(seconds_from_ns(profile.times_ns.back())));
  }
  if (auto refusal = refuse_value(number, signal)) return refusal;
  profile.times_ns.push_back(*time_ns);
  profile.values.push_back(to_value(number, signal.type).value_or(0));
  return std::nullopt;
}

void read_points(const JsonNode& points, const Signal& signal, Number scale, Profile& profile) {
  for (const JsonNode& point : points.items()) {
    if (!point.is(JsonNode::Kind::kArray) || point.items().size() != 2) point.fail_expected("[time, value]");
    const auto refusal = add_point(profile, point.items()[0].number(),
                                   scaled(read_literal(point.items()[1], signal), scale), signal);
    if (refusal) point.fail(*refusal);
  }
  if (profile.values.empty()) points.fail("a profile needs at least one point");
}

class CsvProfile {
 public:
  CsvProfile(const std::filesystem::path& file, const Signal& signal, const JsonNode& step)
      : table_(read_csv_file(file, display_path(file))), signal_(&signal) {
    // The header is the row before the first that starts like a number; titles may stand above it.
    const auto first = std::ranges::find_if(table_.rows, [](const CsvRow& row) {
      return row.cells.size() > 1 && (parse_decimal(row.cells[0], '.') || parse_decimal(row.cells[0], ','));
    });
    if (first == table_.rows.end())
      fail(table_.rows.empty() ? 1 : table_.rows.back().line, "no row holds a time and a value");
    if (first == table_.rows.begin())
      fail(first->line, "the first row must be a header, such as: time,value");
    data_ = {first, table_.rows.end()};
    refuse_data_in_header({table_.rows.begin(), first});
    if (const JsonNode* column = step.find("column"))
      value_column_ = find_column(*column, {table_.rows.begin(), first});
    for (const CsvRow& row : data_) {
      if (row.cells.size() > column_count_) {
        fail(row.line,
             fmt::format("this row has {} cells, but the header has {}", row.cells.size(), column_count_));
      }
      if (row.cells.size() <= value_column_)
        fail(row.line, fmt::format("expected a value in column {}", value_column_ + 1));
      if ((row.cells[0] + row.cells[value_column_]).find(',') != std::string::npos && table_.separator != ',')
        decimal_mark_ = ',';
    }
  }

  void read_into(Profile& profile, Number scale) const {
    for (const CsvRow& row : data_) {
      const auto seconds = parse_decimal(row.cells[0], decimal_mark_);
      if (!seconds) fail_cell(row, 0, "a time in seconds");
      const auto refusal = add_point(profile, *seconds, scaled(read_value(row), scale), *signal_);
      if (refusal) fail(row.line, *refusal);
    }
  }

 private:
  [[noreturn]] void fail(std::size_t line, std::string_view cause) const {
    Origin{table_.shown_name, line, ""}.fail(cause);
  }
  [[noreturn]] void fail_cell(const CsvRow& row, std::size_t column, std::string_view what) const {
    fail(row.line, fmt::format("column {}: expected {}{}, found \"{:.80}\"", column + 1, what,
                               decimal_mark_ == ',' ? " with a decimal comma, as in other rows" : "",
                               row.cells[column]));
  }

  /// A first point whose time is mistyped must not pass for a second row of the header.
  void refuse_data_in_header(std::span<const CsvRow> rows) {
    for (const CsvRow& row : rows) column_count_ = std::max(column_count_, row.cells.size());
    const auto starts_like_number = [](const std::string& cell) {
      return cell.find_first_of("0123456789") <= 1 && cell.find_first_of("0123456789+-.") == 0;
    };
    const CsvRow& last = rows.back();
    if (rows.size() > 1 && last.cells.size() > 1 &&
        std::any_of(last.cells.begin(), last.cells.begin() + 2, starts_like_number)) {
      fail_cell(last, 0, "a time in seconds");
    }
  }

  /// By its name in any row above the data, since a row of units may follow the header.
  [[nodiscard]] std::size_t find_column(const JsonNode& name, std::span<const CsvRow> header) const {
    std::vector<std::string> names;
    std::set<std::size_t> matches;
    for (const CsvRow& row : header) {
      for (std::size_t column = 1; column < row.cells.size(); ++column) {
        names.push_back(row.cells[column]);
        if (boost::algorithm::iequals(names.back(), name.nonempty_string())) matches.insert(column);
      }
    }
    if (matches.size() == 1) return *matches.begin();
    if (!matches.empty()) name.fail(fmt::format("{} has several columns of this name", table_.shown_name));
    name.fail(fmt::format("{} has no column of values \"{}\"{}", table_.shown_name, name.string(),
                          suggestion_or_list(name.string(), names)));
  }

  [[nodiscard]] Number read_value(const CsvRow& row) const {
    const std::string& cell = row.cells[value_column_];
    if (const auto number = parse_decimal(cell, decimal_mark_)) return *number;
    for (const EnumEntry& entry : signal_->enumeration) {
      if (entry.name == cell) return entry.value;
    }
    if (boost::algorithm::iequals(cell, "true")) return 1;
    if (boost::algorithm::iequals(cell, "false")) return 0;
    fail_cell(row, value_column_, "a number");
  }

  CsvTable table_;
  const Signal* signal_;
  std::span<const CsvRow> data_;
  std::size_t column_count_ = 0;
  std::size_t value_column_ = 1;
  char decimal_mark_ = '.';
};

}  // namespace

Profile read_profile(const JsonNode& step, const Signal& signal, const std::filesystem::path& case_folder) {
  constexpr std::array<std::string_view, 2> kInterpolations = {"linear", "hold"};
  Profile profile;
  profile.type = signal.type;
  const JsonNode* interpolate = step.find("interpolate");
  profile.hold = interpolate != nullptr && interpolate->choice(kInterpolations, "interpolation") == 1;
  const JsonNode* points = step.find("points");
  const JsonNode* file = step.find("file");
  if ((points == nullptr) == (file == nullptr)) step.fail(R"(PLAY takes either "points" or "file")");
  const JsonNode* factor = step.find("scale");
  const Number scale = factor != nullptr ? factor->number() : 1;
  if (points != nullptr) {
    if (const JsonNode* column = step.find("column")) column->fail(R"(only a "file" has columns)");
    read_points(*points, signal, scale, profile);
    return profile;
  }
  const std::filesystem::path path = case_folder / file->nonempty_string();
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(path, unreadable)) file->fail("no file " + display_path(path));
  CsvProfile(path, signal, step).read_into(profile, scale);
  return profile;
}

}  // namespace sils
