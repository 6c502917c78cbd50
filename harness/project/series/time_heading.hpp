#pragma once

#include <optional>
#include <string>

#include "bus/base/number.hpp"

/// These functions say what a table shows about its time column.
namespace sils::project {

struct TimeHeading {
  /// The heading has a word for time, or is only a unit of time.
  bool names_time = false;
  /// The only such word is "t", which may also be a temperature.
  bool is_only_a_letter = false;
  /// The heading is a unit of time without a name, as in a row of units.
  bool is_only_a_unit = false;
  bool names_other_unit = false;
  /// The heading has a word or a number that may be a unit, and does not name seconds.
  bool has_unknown_word = false;
};

TimeHeading read_time_heading(const std::string& heading);

/// Returns the factor that gives seconds if the heading clearly says ms or µs.
std::optional<Number> scale_in_time_heading(const std::string& heading);

/// Reads h:mm:ss with an optional fraction, or mm:ss with a fraction. Returns the time in seconds.
std::optional<Number> parse_clock_time(const std::string& cell);

}  // namespace sils::project
