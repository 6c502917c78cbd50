#include "vecu/calibration/a2l/compu_method.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace sils::calibration {
namespace {

constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();

/// Solves the method's equation for the physical value. Of two solutions, only a single one that is not
/// negative counts, as for a square root.
double solve_rational(const std::vector<double>& k, double raw) {
  const double a = k[0] - (k[3] * raw);
  const double b = k[1] - (k[4] * raw);
  const double c = k[2] - (k[5] * raw);
  if (a == 0) return b == 0 ? kNoValue : -c / b;
  const double discriminant = (b * b) - (4 * a * c);
  if (discriminant == 0) return -b / (2 * a);
  const double q = -(b + std::copysign(std::sqrt(discriminant), b)) / 2;
  const auto [low, high] = std::minmax({q / a, c / q});
  return low < 0 && high >= 0 ? high : kNoValue;
}

double between(double x, double x0, double x1, double y0, double y1) {
  return x == x1 ? y1 : y0 + ((x - x0) * (y1 - y0) / (x1 - x0));
}

double look_up(const CompuMethod& method, double raw) {
  const std::vector<CompuMethod::Point>& points = method.points;
  const auto next = std::ranges::lower_bound(points, raw, {}, &CompuMethod::Point::raw);
  if (next != points.end() && next->raw == raw) return next->physical;
  if (method.kind == CompuMethod::Kind::kSteppedTable || points.empty() || std::isnan(raw))
    return method.default_number.value_or(kNoValue);
  if (next == points.begin()) return method.default_number.value_or(points.front().physical);
  if (next == points.end()) return method.default_number.value_or(points.back().physical);
  const CompuMethod::Point& before = *(next - 1);
  return between(raw, before.raw, next->raw, before.physical, next->physical);
}

double look_back(const CompuMethod& method, double physical) {
  const CompuMethod::Point* before = nullptr;
  for (const CompuMethod::Point& point : method.points) {
    if (point.physical == physical) return point.raw;
    if (before != nullptr && (before->physical < physical) != (point.physical < physical))
      return between(physical, before->physical, point.physical, before->raw, point.raw);
    if (method.kind == CompuMethod::Kind::kInterpolatedTable) before = &point;
  }
  return kNoValue;
}

double raw_or_nan(const CompuMethod& method, double physical) {
  using Kind = CompuMethod::Kind;
  if (method.line) return (physical - method.line->offset) / method.line->factor;
  if (method.kind == Kind::kFormula) return method.inverse.evaluate(physical);
  if (method.kind == Kind::kInterpolatedTable || method.kind == Kind::kSteppedTable)
    return look_back(method, physical);
  if (method.kind != Kind::kRational) return physical;
  const std::vector<double>& k = method.coefficients;
  return ((((k[0] * physical) + k[1]) * physical) + k[2]) / ((((k[3] * physical) + k[4]) * physical) + k[5]);
}

}  // namespace

double CompuMethod::to_physical(double raw) const {
  if (line) return (raw * line->factor) + line->offset;
  switch (kind) {
    case Kind::kRational: return solve_rational(coefficients, raw);
    case Kind::kInterpolatedTable:
    case Kind::kSteppedTable: return look_up(*this, raw);
    case Kind::kFormula: return formula.evaluate(raw);
    default: return raw;
  }
}

std::optional<double> CompuMethod::to_raw(double physical) const {
  const double raw = raw_or_nan(*this, physical);
  return std::isfinite(raw) ? std::optional(raw) : std::nullopt;
}

const std::string* CompuMethod::text_of(double raw) const {
  for (const std::vector<Text>* table : {&status_texts, &texts}) {
    // Ranges of floats share their ends, and such an end belongs to the higher range.
    const Text* found = nullptr;
    for (const Text& entry : *table) {
      if (raw >= entry.lowest && raw <= entry.highest && (found == nullptr || entry.lowest > found->lowest))
        found = &entry;
    }
    if (found != nullptr) return &found->text;
  }
  return default_text ? &*default_text : nullptr;
}

std::optional<double> CompuMethod::raw_of(std::string_view text) const {
  std::optional<double> lowest;
  for (const std::vector<Text>* table : {&status_texts, &texts}) {
    for (const Text& entry : *table) {
      if (entry.text == text && (!lowest || entry.lowest < *lowest)) lowest = entry.lowest;
    }
  }
  return lowest;
}

}  // namespace sils::calibration
