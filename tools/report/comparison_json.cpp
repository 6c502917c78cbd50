#include "tools/report/comparison_json.hpp"

#include <cmath>

#include "tools/report/json_parts.hpp"

namespace sils::report {
namespace {

using assurance::Continuation;
using assurance::Difference;

/// JSON has no numbers for NaN and infinity, so they are texts.
Json recorded_value_json(const std::optional<Number>& value) {
  if (!value) return nullptr;
  return std::isfinite(*value) ? number_json(*value, true) : Json(format_number(*value));
}

Json difference_json(const Difference& difference) {
  constexpr std::array kKinds = {"value", "missing", "start", "end"};
  return {{"kind", kKinds.at(static_cast<std::size_t>(difference.kind))},
          {"signal", difference.signal.empty() ? Json() : Json(difference.signal)},
          {"time", seconds_from_ns(difference.time_ns)},
          {"a", recorded_value_json(difference.values[0])},
          {"b", recorded_value_json(difference.values[1])},
          {"no_sample_in", difference.lacking ? Json(*difference.lacking == 0 ? "a" : "b") : Json()}};
}

Json compared_signal_json(const assurance::ComparedSignal& signal) {
  const auto& [a, b] = signal.continuations;
  const char* times = a.gap != Continuation::Gap::kHeld ? "a" : "both";
  return {{"name", signal.declared[0].name},
          {"name_in_b", signal.declared[1].name},
          {"tolerance", signal.tolerance},
          {"relative", signal.relative_tolerance},
          {"samples_in_a", a.sampling.count},
          {"samples_in_b", b.sampling.count},
          {"at_samples_of", b.gap != Continuation::Gap::kHeld ? "b" : times}};
}

}  // namespace

std::string json_report(const assurance::RecordingComparison& found) {
  Json report = run::start_report();
  report.update({{"a", found.files[0]},
                 {"b", found.files[1]},
                 {"equal", !found.difference},
                 {"first_difference", found.difference ? difference_json(*found.difference) : Json()},
                 {"from", seconds_from_ns(found.from_ns)},
                 {"to", seconds_from_ns(found.to_ns)},
                 {"signals", list_of(found.signals, compared_signal_json)},
                 {"only_in_a", found.only_in_a},
                 {"only_in_b", found.only_in_b}});
  return finish(report);
}

}  // namespace sils::report
