#include "harness/run/why/explanation_json.hpp"

#include <algorithm>
#include <numeric>

#include <nlohmann/json.hpp>

#include "bus/base/input_error.hpp"
#include "harness/run/why/explanation_text.hpp"
#include "harness/run/why/first_screen.hpp"

namespace sils::run {
namespace {

Json value_json(const NamedValue& value, const char* key_of_name) {
  return {{key_of_name, value.name.empty() ? Json() : Json(value.name)},
          {"value", value.number ? number_json(*value.number, value.is_integer) : Json()},
          {"text", value.text}};
}

Json values_json(const std::vector<NamedValue>& values) {
  Json list = Json::array();
  for (const NamedValue& value : values) list.push_back(value_json(value, "name"));
  return list;
}

Json cause_json(const Explanation& explanation, std::size_t position) {
  const Cause& cause = explanation.causes[position];
  const bool has_line = cause.line.number != 0;
  Json json = {{"id", position}, {"kind", Cause::kKindNames.at(static_cast<std::size_t>(cause.kind))}};
  json.update(value_json(cause.value, "variable"));
  json.update({{"time", explanation.time.seconds(cause.tick)},
               {"component", cause.component},
               {"file", has_line ? Json(display_path(cause.line.file)) : Json()},
               {"line", has_line ? Json(cause.line.number) : Json()},
               {"function", cause.line.function},
               {"code", cause.line.code},
               {"operands", values_json(cause.operands)},
               {"summary", summary_of(cause)},
               {"effect", cause.effect ? Json(*cause.effect) : Json()}});
  if (cause.kind == Cause::Kind::kSkipped)
    json["condition"] = cause.condition ? cause_json(explanation, *cause.condition) : Json();
  return json;
}

}  // namespace

Json explanation_json(const Explanation& explanation) {
  std::vector<std::size_t> positions(explanation.causes.size());
  std::iota(positions.begin(), positions.end(), 0);
  std::ranges::stable_sort(positions, std::greater(),
                           [&](std::size_t position) { return explanation.causes[position].order; });
  const auto list = [&](const auto& is_listed) {
    Json causes = Json::array();
    for (const std::size_t position : positions) {
      if (is_listed(explanation.causes[position])) causes.push_back(cause_json(explanation, position));
    }
    return causes;
  };
  std::uint64_t last_write = 0;
  for (const Cause& cause : explanation.causes) {
    if (cause.is_statement() && !explanation.explains_skipped(cause))
      last_write = std::max(last_write, cause.order);
  }
  // The first of the writes must be the one that gave the value, and not a later one that a condition has
  // read.
  const auto is_other = [last_write](const Cause& cause) {
    return cause.is_remote || cause.kind == Cause::Kind::kReturn || cause.kind == Cause::Kind::kCall ||
           (cause.kind == Cause::Kind::kWrite && cause.order > last_write);
  };
  const auto list_kind = [&](Cause::Kind kind) {
    return list([&](const Cause& cause) { return cause.kind == kind && !is_other(cause); });
  };
  return {{"case_id", explanation.case_id},
          {"outcome", explanation.outcome.empty() ? Json() : Json(explanation.outcome)},
          {"reason", explanation.reason},
          {"time", explanation.time.seconds(explanation.tick)},
          {"signals", values_json(explanation.subjects)},
          {"same_trace", explanation.difference.empty()},
          {"warnings", warnings_of(explanation)},
          {"first", first_screen_of(explanation).all()},
          {"suspects", list_kind(Cause::Kind::kSuspect)},
          {"writes", list_kind(Cause::Kind::kWrite)},
          {"decisions", list_kind(Cause::Kind::kDecision)},
          {"skipped", list_kind(Cause::Kind::kSkipped)},
          {"sources", list([](const Cause& cause) { return cause.is_source() && !cause.is_remote; })},
          {"others", list(is_other)}};
}

}  // namespace sils::run
