#include "harness/run/why/explanation_text.hpp"

#include <fmt/format.h>

#include "bus/base/input_error.hpp"

namespace sils::run {
namespace {

std::string equation(const NamedValue& value) {
  return value.text.empty() ? value.name : value.name + " = " + value.text;
}

std::string equations(const std::vector<NamedValue>& values) {
  std::string text;
  for (const NamedValue& value : values) text += (text.empty() ? "" : ", ") + equation(value);
  return text;
}

}  // namespace

std::string summary_of(const Cause& cause) {
  const std::string operands = equations(cause.operands);
  switch (cause.kind) {
    case Cause::Kind::kWrite:
      return cause.value.text.empty()
                 ? "wrote " + (cause.value.name.empty() ? "memory without a name" : cause.value.name)
                 : equation(cause.value);
    case Cause::Kind::kReturn:
      return cause.value.name + " returned" + (cause.value.text.empty() ? "" : " " + cause.value.text);
    case Cause::Kind::kCall: return "a call";
    case Cause::Kind::kDecision: return operands.empty() ? "a decision" : "decided with " + operands;
    case Cause::Kind::kSkipped:
      return "did not run, so it did not change " + cause.value.name +
             (cause.note.empty() ? "" : ": " + cause.note);
    case Cause::Kind::kFrame:
      return fmt::format("frame {} [{}]{}{}, {}", cause.value.name, cause.value.text,
                         operands.empty() ? "" : " with ", operands, cause.note);
    case Cause::Kind::kInitial:
    case Cause::Kind::kParameter:
    case Cause::Kind::kInput:
    case Cause::Kind::kOther: break;
  }
  if (cause.value.name.empty()) return cause.note + (operands.empty() ? "" : ", with " + operands);
  return equation(cause.value) + ", " + cause.note;
}

std::vector<std::string> warnings_of(const Explanation& explanation) { return explanation.gaps; }
std::vector<std::size_t> first_screen_of(const Explanation&) { return {}; }

std::string explanation_text(const Explanation& explanation, bool, std::string_view) {
  std::string text =
      explanation.reason + "\n" + equations(explanation.subjects) + explanation.difference + "\n";
  int n = 0;
  for (const Cause& cause : explanation.causes)
    text += fmt::format("{:3} <{:3} {:4.1f}{} {:7.3f} {}:{} {} | {}\n", n++,
                        cause.effect ? int(*cause.effect) : -1, cause.distance, cause.is_remote ? "R" : " ",
                        explanation.time.seconds(cause.tick), cause.line.file.filename().string(),
                        cause.line.number, summary_of(cause), cause.line.code);
  return text;
}

}  // namespace sils::run
