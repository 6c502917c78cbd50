#include "verdict/evidence.hpp"

#include <array>

#include <fmt/format.h>

namespace sils::verdict {

std::string describe_doubts(Doubts doubts) {
  constexpr std::array<std::pair<Doubt, std::string_view>, 8> kCauses = {{
      {kForced, "a signal was forced"},
      {kInjected, "the case's own SEND or CORRUPT delivered a signal"},
      {kNotRunning, "the ECU had no power or had not run yet"},
      {kDisturbed, "the CAN signals had not been sent yet or had an injected fault"},
      {kSilent, "the message had been silent for three periods"},
      {kTruncated, "the last frame was too short to carry the signal"},
      {kWritten, "the case itself wrote the variable"},
      {kBeforeStart, "prev looked at a time before the start"},
  }};
  std::vector<std::string_view> causes;
  for (const auto& [doubt, cause] : kCauses) {
    if ((doubts & doubt) != 0) causes.push_back(cause);
  }
  return causes.empty() ? "no component writes the signals" : fmt::format("{}", fmt::join(causes, ", or "));
}

}  // namespace sils::verdict
