#pragma once

#include <span>
#include <string>

#include "bus/trace/trace.hpp"
#include "verdict/check.hpp"

namespace sils {

/// The names of `MeasureCheck::Metric`, in its order.
std::span<const std::string_view> metric_names();
std::string_view status_name(Status status);

/// Puts checks and their results into words, with the names that a trace's header gives.
class Wording {
 public:
  Wording(const TraceHeader& header, std::span<const Recall> recalls) : header_(&header), recalls_(recalls) {}

  [[nodiscard]] std::string condition(const Condition& condition) const;
  [[nodiscard]] std::string check(const Check& check) const;
  /// When, what was found, and why that is not a success.
  [[nodiscard]] std::string finding(const EvalResult& result) const;
  [[nodiscard]] std::string seconds(Tick ticks) const;

 private:
  [[nodiscard]] std::string time(const TimeRef& time) const;
  [[nodiscard]] std::string window(const Window& window) const;
  [[nodiscard]] std::string expected(const Condition& comparison) const;
  [[nodiscard]] std::string sentence(const PointCheck& check) const;
  [[nodiscard]] std::string sentence(const InvariantCheck& check) const;
  [[nodiscard]] std::string sentence(const ResponseCheck& check) const;
  [[nodiscard]] std::string sentence(const CountCheck& check) const;
  [[nodiscard]] std::string sentence(const MeasureCheck& check) const;
  [[nodiscard]] std::string sentence(const MessageCheck& check) const;

  const TraceHeader* header_;
  std::span<const Recall> recalls_;
};

}  // namespace sils
