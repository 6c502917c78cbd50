#pragma once

#include "harness/project/series/series_file.hpp"

/// These rules apply to the points of every format, and to those that a step lists.
namespace sils::project {

/// Rounds to 15 digits, which removes the binary rounding error: 0.07 times 100 must be exactly 7.
Number scaled(Number number, Number scale);

/// Follows the times of one series.
class TimeOrder {
 public:
  /// Returns the reason if the time cannot follow the earlier times.
  [[nodiscard]] std::optional<std::string> advance(Number seconds);
  [[nodiscard]] std::int64_t now_ns() const { return now_ns_; }

 private:
  std::int64_t now_ns_ = 0;
};

void warn_of_other_unit(const std::string& unit, const ColumnChoice& choice, SeriesOptions::Source source,
                        const Origin& origin);

/// Returns `give the step a "time_scale"`, or the same for an eval or a command.
std::string advise_to_give(std::string_view key, SeriesOptions::Source source);
/// Returns `name one as the step's "time_column"`, or the same for an eval or a command.
std::string advise_to_name(std::string_view key, SeriesOptions::Source source);

}  // namespace sils::project
