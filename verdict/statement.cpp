// Describes checks in plain sentences, for the reviewer of a case.
#include <fmt/format.h>

#include "verdict/wording.hpp"

namespace sils::verdict {

std::string Wording::statement(const Check& check) const {
  return std::visit([this](const auto& held) { return this->statement_of(held); }, check);
}

std::string Wording::time_span(const Window& window) const {
  if (this->window(window).empty()) return "over the whole run";
  return fmt::format("from {} through {}", time(window.from), window.to ? time(*window.to) : "the end");
}

std::string Wording::statement_of(const PointCheck& check) const {
  return fmt::format("at {}, {}", check.at ? time(*check.at) : "the end", condition(check.condition));
}

std::string Wording::statement_of(const InvariantCheck& check) const {
  return fmt::format(
      "{}, {}it is {} true that {}", time_span(check.window),
      check.during ? "while " + condition(*check.during) + " (which must be true at some time), " : "",
      check.never ? "never" : "always", condition(check.that));
}

std::string Wording::statement_of(const ResponseCheck& check) const {
  std::string text = "counting from " + time(check.window.from);
  if (check.when) {
    text = fmt::format("{}, each time it becomes true that {} (or is true from the start)",
                       time_span(check.window), condition(*check.when));
  }
  if (check.for_ticks != 0) text += " for " + seconds(check.for_ticks);
  text += ": " + condition(check.then);
  text += check.earliest_ticks != 0 ? fmt::format(" no sooner than {} and no later than {} afterwards",
                                                  seconds(check.earliest_ticks), seconds(check.latest_ticks))
                                    : " within " + seconds(check.latest_ticks);
  if (check.hold_ticks != 0) text += ", and this stays true for " + seconds(check.hold_ticks);
  if (check.unless) text += ", unless " + condition(*check.unless);
  return text + (check.already ? "; this may already be true beforehand"
                               : "; the change must be seen at least once");
}

std::string Wording::statement_of(const CountCheck& check) const {
  return fmt::format("{}, the number of times that it becomes true that {} is {}", time_span(check.window),
                     condition(check.when), range(check.bounds));
}

std::string Wording::statement_of(const MeasureCheck& check) const {
  if (check.metric == MeasureCheck::Metric::kSettlingTime) {
    return fmt::format("{}, it takes {} s until {} and this stays true", time_span(check.window),
                       range(check.bounds), condition(check.subject));
  }
  constexpr std::array<std::string_view, 3> kMetricWords = {"lowest value", "highest value", "mean"};
  const Signal& signal = header_->signals[check.subject.actual.signal];
  return fmt::format("{}, the {} of {} is {}{}", time_span(check.window),
                     kMetricWords.at(static_cast<std::size_t>(check.metric)), signal.name,
                     range(check.bounds), signal.unit.empty() ? "" : " " + signal.unit);
}

std::string Wording::statement_of(const MessageCheck& check) const {
  const std::string& name = header_->signals[check.frame_count.actual.signal].name;
  if (!check.gap_ns) return fmt::format("{}, no frame of {} is delivered", time_span(check.window), name);
  return fmt::format("{}, the frames of {} are {} s apart", time_span(check.window), name,
                     range_in_seconds(*check.gap_ns));
}

std::string Wording::statement_of(const PulseCheck& check) const {
  const bool has_lengths = check.lengths_ns[0] || check.lengths_ns[1] || check.lengths_ns[2];
  const std::optional<Number> most = check.count.value_or(Bounds()).max;
  const std::string exception =
      most ? fmt::format(", except for the time after pulse number {}", format_number(*most)) : "";
  return fmt::format(
      "{}, a pulse is a time in which {}: {}{}", time_span(check.window), condition(check.when),
      pulse_limits(check),
      has_lengths ? "; a time that is cut off at either end may be shorter, but not longer" + exception : "");
}

std::string Wording::statement_of(const MatchesCheck& check) const {
  const Signal& signal = header_->signals[check.subject.actual.signal];
  const MatchesCheck::Summary& summary = check.summary;
  return fmt::format("{}, {} matches {} {}; the reference has {} point{} in {} s, from {} to {}",
                     time_span(check.window), signal.name, summary.name, match_limits(check), summary.count,
                     summary.count == 1 ? "" : "s", format_number(seconds_from_ns(summary.last_ns)),
                     signal.describe(summary.lowest), signal.describe(summary.highest));
}

}  // namespace sils::verdict
