#include "verdict/wording.hpp"

#include <array>
#include <cmath>

#include <fmt/format.h>

namespace sils::verdict {
namespace {

using Op = Condition::Op;

constexpr std::array<std::string_view, 4> kMetricNames = {"min", "max", "mean", "settling_time"};
constexpr std::array<std::string_view, 3> kStatusNames = {"success", "fail", "undecided"};
constexpr std::array<std::string_view, 6> kOpSymbols = {"==", "!=", "<", "<=", ">", ">="};
constexpr std::array<std::string_view, 6> kOpWords = {"is",         "is not",   "is below",
                                                      "is at most", "is above", "is at least"};

std::string plus(Number offset) {
  if (offset == 0) return {};
  return (offset < 0 ? " - " : " + ") + format_number(std::fabs(offset));
}

std::string ordinal(std::int64_t number) {
  constexpr std::array<std::string_view, 4> kEndings = {"th", "st", "nd", "rd"};
  const bool is_regular = number % 10 > 3 || number % 100 / 10 == 1;
  return fmt::format("{}{}", number, kEndings.at(is_regular ? 0 : static_cast<std::size_t>(number % 10)));
}

}  // namespace

std::span<const std::string_view> metric_names() { return kMetricNames; }

std::string_view status_name(Status status) { return kStatusNames.at(static_cast<std::size_t>(status)); }

std::string Wording::range(const Bounds& bounds) {
  if (bounds.min && bounds.max) {
    if (*bounds.min == *bounds.max) return "exactly " + format_number(*bounds.min);
    return fmt::format("{} to {}", format_number(*bounds.min), format_number(*bounds.max));
  }
  if (bounds.min) return "at least " + format_number(*bounds.min);
  return "at most " + format_number(bounds.max.value_or(0));
}

std::string Wording::range_in_seconds(Bounds nanoseconds) {
  for (std::optional<Number>* bound : {&nanoseconds.min, &nanoseconds.max}) {
    if (*bound) *bound = seconds_from_ns(static_cast<std::int64_t>(**bound));
  }
  return range(nanoseconds);
}

std::string Wording::condition(const Condition& condition) const {
  if (!condition.is_comparison()) {
    std::vector<std::string> parts;
    parts.reserve(condition.of.size());
    for (const Condition& part : condition.of) parts.push_back(this->condition(part));
    return fmt::format("{}({})", condition.op == Op::kNot ? "not " : "",
                       fmt::join(parts, condition.op == Op::kAll ? " and " : " or "));
  }
  if (condition.op == Op::kBetween) {
    return fmt::format("{} {}between {} and {}", term(condition.actual), style_ == Style::kWords ? "is " : "",
                       expected(condition),
                       header_->signals[condition.actual.signal].describe(condition.upper));
  }
  return fmt::format(
      "{} {} {}{}", side(condition.actual),
      (style_ == Style::kWords ? kOpWords : kOpSymbols).at(static_cast<std::size_t>(condition.op)),
      expected(condition), condition.tolerance == 0 ? "" : " +/- " + format_number(condition.tolerance));
}

std::string Wording::check(const Check& check) const {
  return std::visit([this](const auto& held) { return this->sentence(held); }, check);
}

std::string Wording::finding(const EvalResult& result) const {
  if (!result.tick || !result.actual) return result.note;
  std::string text = "at " + seconds(*result.tick) + " found ";
  if (result.signal) {
    const Signal& signal = header_->signals[*result.signal];
    text += signal.name + " = " + signal.describe(*result.actual);
    if (result.expected) text += " against " + signal.describe(*result.expected);
  } else {
    text += format_number(*result.actual);
    if (result.expected) text += " against " + format_number(*result.expected);
  }
  std::vector<std::string> inputs;
  inputs.reserve(result.inputs.size());
  for (const Reading::Input& input : result.inputs) {
    inputs.push_back(delayed_name(input.signal, input.delay_ticks) + " = " +
                     header_->signals[input.signal].describe(input.value));
  }
  if (!inputs.empty()) text += fmt::format(" (with {})", fmt::join(inputs, ", "));
  const double margin = result.margin.value_or(0);
  const auto& other = result.margin_is_from;
  if (const double own = other ? other->margin_at_violation : margin; own < kFailsAtTheLimit)
    text += fmt::format(", margin {:.6g}", own);
  if (!result.note.empty()) text += ": " + result.note;
  if (other && margin < kFailsAtTheLimit) {
    text +=
        fmt::format("; {} at {}, by {:.6g}", margin < other->margin_at_violation ? "furthest off" : "closest",
                    seconds(other->tick), -margin);
  }
  return text;
}

std::string Wording::seconds(Tick ticks) const { return format_number(header_->time.seconds(ticks)) + " s"; }

std::string Wording::time(const TimeRef& time) const {
  if (!time.label) return seconds(time.plus_ticks);
  const std::string offset =
      plus(header_->time.seconds(time.plus_ticks)) + (time.plus_ticks == 0 ? "" : " s");
  if (*time.label < header_->labels.size())
    return fmt::format("\"{}\"{}", header_->labels[*time.label], offset);
  const Edge& edge = edges_[*time.label - header_->labels.size()];
  return fmt::format(
      "(the {} time that it becomes {} that {}{}){}", ordinal(edge.nth), edge.is_rise, condition(edge.when),
      edge.after.label || edge.after.plus_ticks != 0 ? ", counting from " + this->time(edge.after) : "",
      offset);
}

std::string Wording::window(const Window& window) const {
  const bool from_start = !window.from.label && window.from.plus_ticks == 0;
  return (from_start ? "" : " from " + time(window.from)) + (window.to ? " until " + time(*window.to) : "");
}

std::string Wording::expected(const Condition& comparison) const {
  const Operand& operand = comparison.expected;
  if (operand.source == Operand::Source::kLiteral && comparison.actual.names_signal())
    return header_->signals[comparison.actual.signal].describe(operand.constant);
  std::string text = side(operand);
  if (!operand.names_signal()) return text;
  if (operand.source == Operand::Source::kRecall)
    text = "(" + text + " at " + time(recalls_[operand.recall].at) + ")";
  return text + plus(operand.constant);
}

std::string Wording::sentence(const PointCheck& check) const {
  return condition(check.condition) + " at " + (check.at ? time(*check.at) : "the last sample");
}

std::string Wording::sentence(const InvariantCheck& check) const {
  return (check.never ? "never " : "always ") + condition(check.that) +
         (check.during ? " while " + condition(*check.during) : "") + window(check.window);
}

std::string Wording::sentence(const ResponseCheck& check) const {
  std::string text = condition(check.then) + " within ";
  if (check.earliest_ticks != 0) text += seconds(check.earliest_ticks) + " to ";
  text += seconds(check.latest_ticks);
  if (check.when) text += " of " + condition(*check.when);
  if (check.for_ticks != 0) text += " lasting " + seconds(check.for_ticks);
  if (check.hold_ticks != 0) text += ", held for " + seconds(check.hold_ticks);
  if (check.unless) text += ", unless " + condition(*check.unless);
  return text + window(check.window);
}

std::string Wording::sentence(const CountCheck& check) const {
  return fmt::format("{} turning true {} times{}", condition(check.when), range(check.bounds),
                     window(check.window));
}

std::string Wording::sentence(const MeasureCheck& check) const {
  if (check.metric == MeasureCheck::Metric::kSettlingTime) {
    return fmt::format("settling to {} in {} s{}", condition(check.subject), range(check.bounds),
                       window(check.window));
  }
  return fmt::format("the {} of {} to be {}{}", kMetricNames.at(static_cast<std::size_t>(check.metric)),
                     header_->signals[check.subject.actual.signal].name, range(check.bounds),
                     window(check.window));
}

std::string Wording::sentence(const MessageCheck& check) const {
  const std::string& name = header_->signals[check.frame_count.actual.signal].name;
  if (!check.gap_ns) return "no frame of " + name + window(check.window);
  return fmt::format("frames of {} to be {} s apart{}", name, range_in_seconds(*check.gap_ns),
                     window(check.window));
}

std::string Wording::pulse_limits(const PulseCheck& check) {
  constexpr std::array<std::string_view, 3> kSubjects = {
      "each pulse lasts", "each gap between two pulses lasts", "each time from rise to rise is"};
  std::vector<std::string> limits;
  for (std::size_t phase = 0; phase < kSubjects.size(); ++phase) {
    if (const std::optional<Bounds>& length = check.lengths_ns.at(phase))
      limits.push_back(fmt::format("{} {} s", kSubjects.at(phase), range_in_seconds(*length)));
  }
  if (check.count) limits.push_back("the number of pulses is " + range(*check.count));
  return fmt::format("{}", fmt::join(limits, ", and "));
}

std::string Wording::sentence(const PulseCheck& check) const {
  return fmt::format("pulses of {}{}, where {}", condition(check.when), window(check.window),
                     pulse_limits(check));
}

std::string Wording::match_limits(const MatchesCheck& check) {
  std::vector<std::string> parts;
  if (check.subject.tolerance != 0) parts.push_back(format_number(check.subject.tolerance));
  if (check.relative != 0) parts.push_back(fmt::format("{:.12g}% of the reference", 100 * check.relative));
  return (parts.empty() ? "exactly" : fmt::format("within {}", fmt::join(parts, " plus "))) +
         (check.time_tolerance_ns == 0
              ? ""
              : fmt::format(", up to {} s early or late",
                            format_number(seconds_from_ns(check.time_tolerance_ns))));
}

std::string Wording::sentence(const MatchesCheck& check) const {
  return fmt::format("{} to match {} {}{}", term(check.subject.actual), check.summary.name,
                     match_limits(check), window(check.window));
}

}  // namespace sils::verdict
