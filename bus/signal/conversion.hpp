#pragma once

#include <cmath>
#include <optional>

#include "bus/signal/value.hpp"

namespace sils::inline signal {

/// physical = raw * factor + offset
class Scaling {
 public:
  Scaling() = default;
  Scaling(double factor, double offset);

  [[nodiscard]] bool is_identity() const { return factor_ == 1 && offset_ == 0; }
  [[nodiscard]] double factor() const { return factor_; }
  [[nodiscard]] double physical(double raw) const { return (raw * factor_) + offset_; }
  [[nodiscard]] double raw(double physical) const { return (physical - offset_) / factor_; }

  /// Computes exactly in decimal and rounds once: 4530 counts of 0.01 give exactly the double that "45.3"
  /// parses to. A plain product of doubles would be larger, and would pass a check for more than 45.3.
  [[nodiscard]] double physical_of_counts(double counts) const {
    return ((counts * factor_numerator_) + offset_numerator_) / denominator_;
  }

  void fields(auto& archive) {
    archive(factor_, offset_, factor_numerator_, offset_numerator_, denominator_);
  }

 private:
  double factor_ = 1;
  double offset_ = 0;
  /// If factor and offset are short decimals, these are whole numbers and a power of ten.
  double factor_numerator_ = 1;
  double offset_numerator_ = 0;
  double denominator_ = 1;
};

/// Converts between a signal's value and a component's raw value.
struct Conversion {
  Type signal_type = Type::kF64;
  Type raw_type = Type::kF64;
  /// The width of a bitfield, or 0 for the whole type.
  std::uint8_t raw_bits = 0;
  Scaling scaling;

  [[nodiscard]] bool changes_nothing() const {
    return signal_type == raw_type && raw_bits == 0 && scaling.is_identity();
  }

  /// For an integer, rounds to nearest with ties away from zero, and saturates. Returns nothing if an integer
  /// would get a NaN.
  [[nodiscard]] std::optional<Value> to_raw(Value signal) const {
    return make_raw(signal) ? std::optional(signal) : std::nullopt;
  }

  /// Returns nothing if the value does not fit in the signal's type, because outputs never saturate.
  [[nodiscard]] std::optional<Value> to_signal(Value raw) const {
    return make_signal(raw) ? std::optional(raw) : std::nullopt;
  }

  /// These do the same in place. GCC passes an optional through memory, which stalls a loop over many ports.
  [[nodiscard]] bool make_raw(Value& value) const;
  [[nodiscard]] bool make_signal(Value& value) const {
    if (signal_type != Type::kF64) return changes_nothing() || make_other_than_double(value);
    value = from_double(scaled(value));
    return true;
  }

  /// Describes a value that `to_signal` rejected: "is 300, which does not fit in u8".
  [[nodiscard]] std::string describe_misfit(Value raw) const;

  /// Returns half the physical value of one raw count, or 0 if the raw value is a float or is not scaled.
  [[nodiscard]] double half_raw_step() const {
    return is_float(raw_type) || scaling.is_identity() ? 0 : std::fabs(scaling.factor()) / 2;
  }

 private:
  [[nodiscard]] double scaled(Value raw) const {
    const double number = to_double(raw, raw_type);
    if (scaling.is_identity()) return number;
    return is_float(raw_type) ? scaling.physical(number) : scaling.physical_of_counts(number);
  }
  [[nodiscard]] bool make_other_than_double(Value& value) const;
};

/// A signal as a component's port sees it.
struct SignalLink {
  std::uint32_t signal = 0;
  Conversion conversion;
};

}  // namespace sils::inline signal
