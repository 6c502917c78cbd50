#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bus/formula/formula.hpp"

/// The worker converts too, so these are plain data, and their functions need only the C++ runtime.
namespace sils::calibration {

using formula::Formula;

/// An A2L's COMPU_METHOD, with its tables.
struct CompuMethod {
  enum class Kind : std::uint8_t {
    kIdentical,
    kLinear,
    kRational,
    kInterpolatedTable,
    kSteppedTable,
    kVerbal,
    kFormula
  };
  /// physical = raw * factor + offset
  struct Linear {
    double factor = 1;
    double offset = 0;
  };
  struct Point {
    double raw = 0;
    double physical = 0;
  };
  /// The text stands for the raw values from `lowest` to `highest`.
  struct Text {
    double lowest = 0;
    double highest = 0;
    std::string text;
  };

  std::string name;
  Kind kind = Kind::kIdentical;
  std::string unit;
  /// This is set for IDENTICAL and LINEAR, and for a RAT_FUNC or a FORM that is linear.
  std::optional<Linear> line;
  /// RAT_FUNC has a to f: raw = (a p² + b p + c) / (d p² + e p + f), where p is the physical value.
  std::vector<double> coefficients;
  /// The points are sorted by raw value.
  std::vector<Point> points;
  std::optional<double> default_number;
  /// These are the entries of TAB_VERB.
  std::vector<Text> texts;
  std::optional<std::string> default_text;
  /// These raw values, from STATUS_STRING_REF, stand for a state and not for a physical value.
  std::vector<Text> status_texts;
  Formula formula;
  /// This has no steps if there is no FORMULA_INV.
  Formula inverse;

  /// Returns NaN if the method defines no value. A verbal method returns the raw value. This function does
  /// not look at `status_texts`.
  [[nodiscard]] double to_physical(double raw) const;
  /// The result is not rounded. Returns nothing if no raw value gives `physical`, or if the method has no
  /// inverse.
  [[nodiscard]] std::optional<double> to_raw(double physical) const;
  /// Looks in `status_texts` and `texts`, and then takes the default. Returns null if there is no text.
  [[nodiscard]] const std::string* text_of(double raw) const;
  /// Returns the lowest raw value with that text.
  [[nodiscard]] std::optional<double> raw_of(std::string_view text) const;
};

}  // namespace sils::calibration
