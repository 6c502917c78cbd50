#include "verdict/check.hpp"

#include "bus/base/match.hpp"

namespace sils::verdict {

std::optional<Window> window_of(const Check& check) {
  return match(
      check,
      [](const PointCheck& point) {
        return point.at ? std::optional(Window{*point.at, point.at}) : std::nullopt;
      },
      [](const OneOf<InvariantCheck, ResponseCheck, CountCheck, MeasureCheck, MessageCheck, PulseCheck,
                     MatchesCheck> auto& other) { return std::optional(other.window); });
}

}  // namespace sils::verdict
