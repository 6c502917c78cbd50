#include "harness/run/why/explanation_text.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bus/base/input_error.hpp"
#include "bus/base/text.hpp"
#include "harness/run/why/first_screen.hpp"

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

std::string place_of(const SourceLine& line) {
  return line.number != 0 ? fmt::format("{}:{}", display_path(line.file), line.number) : "";
}

/// A generator may write a whole table in one line.
std::string shortened(const std::string& code) {
  constexpr std::size_t kLongest = 160;
  return code.size() <= kLongest ? code
                                 : code.substr(0, valid_utf8_length(code.substr(0, kLongest))) + " ...";
}

class TextWriter {
 public:
  explicit TextWriter(const Explanation& explanation)
      : explanation_(&explanation), causes_(&explanation.causes) {
    const auto is_elsewhere = [&](const Cause& cause) {
      return !cause.component.empty() && cause.component != causes_->front().component &&
             cause.is_statement();
    };
    names_components_ = std::ranges::any_of(*causes_, is_elsewhere);
  }

  [[nodiscard]] std::string heading() const {
    const Explanation& own = *explanation_;
    std::string text =
        own.outcome.empty() ? "" : fmt::format("{} {}: {}\n", own.outcome, own.case_id, own.reason);
    if (!own.subjects.empty()) text += fmt::format("{} at {}\n", equations(own.subjects), seconds(own.tick));
    for (const std::string& warning : warnings_of(own)) text += "warning: " + warning + "\n";
    return text;
  }

  [[nodiscard]] std::string first_screen(std::string_view how_to_see_all) const {
    const FirstScreen screen = first_screen_of(*explanation_);
    const bool is_write = !screen.last.empty() && (*causes_)[screen.last.front()].kind == Cause::Kind::kWrite;
    std::string text =
        section(is_write ? "The last write" : "The nearest cause", screen.last) +
        section("Suspect lines. Each of these changes alone makes the case pass", screen.suspects) +
        section("That depended on", screen.steps) + section("It started with", screen.sources);
    if (screen.all().size() < causes_->size())
      text += fmt::format("See all {} causes with {}\n", causes_->size(), how_to_see_all);
    return text;
  }

  /// Each cause has a number, and names the one that it led to.
  [[nodiscard]] std::string all() const {
    std::string text;
    for (const bool is_remote : {false, true}) {
      std::string part;
      for (std::size_t position = 0; position < causes_->size(); ++position) {
        const Cause& cause = (*causes_)[position];
        if (cause.is_remote != is_remote) continue;
        const std::string link =
            fmt::format("{}{}", position + 1, cause.effect ? fmt::format(" > {}", *cause.effect + 1) : "");
        part += entry(cause, fmt::format("{:<10}", link));
      }
      if (!part.empty())
        text += fmt::format("{}:\n{}", is_remote ? "Remote causes" : "Causes, the nearest first", part);
    }
    return text;
  }

 private:
  [[nodiscard]] std::string seconds(Tick tick) const {
    return format_number(explanation_->time.seconds(tick)) + " s";
  }

  [[nodiscard]] std::string entry(const Cause& cause, const std::string& prefix = {},
                                  std::string_view lead = {}) const {
    const bool is_suspect = cause.kind == Cause::Kind::kSuspect;
    const std::string start = fmt::format("  {}{:<9} ", prefix, is_suspect ? "" : seconds(cause.tick));
    const std::string place =
        (names_components_ && !cause.component.empty() ? cause.component + ", " : "") + place_of(cause.line);
    if (is_suspect) return fmt::format("{}{}  {}\n", start, place, cause.note);
    if (cause.is_source()) {
      return fmt::format("{}{}{}\n", start, summary_of(cause),
                         cause.line.number != 0 ? " (" + place + ")" : "");
    }
    return fmt::format("{}{}  {}\n{:{}}  {}{}\n", start, place, shortened(cause.line.code), "", start.size(),
                       lead, summary_of(cause));
  }

  [[nodiscard]] std::string section(std::string_view title, const std::vector<std::size_t>& positions) const {
    std::string text;
    for (const std::size_t position : positions) {
      const Cause& cause = (*causes_)[position];
      text += entry(cause);
      if (cause.condition) text += entry((*causes_)[*cause.condition], {}, "kept that from running: ");
    }
    return text.empty() ? text : fmt::format("{}:\n{}", title, text);
  }

  const Explanation* explanation_;
  const std::vector<Cause>* causes_;
  bool names_components_ = false;
};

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
    case Cause::Kind::kCall:
      return cause.note.empty() ? "a call" : cause.note + (operands.empty() ? "" : ", with " + operands);
    case Cause::Kind::kDecision: return operands.empty() ? "a decision" : "decided with " + operands;
    case Cause::Kind::kSkipped:
      return "did not run, so it did not change " + cause.value.name +
             (cause.note.empty() ? "" : ": " + cause.note);
    case Cause::Kind::kFrame:
      return fmt::format("frame {} [{}]{}{}, {}", cause.value.name, cause.value.text,
                         operands.empty() ? "" : " with ", operands, cause.note);
    case Cause::Kind::kSuspect: return "the case passes " + cause.note;
    case Cause::Kind::kInitial:
    case Cause::Kind::kParameter:
    case Cause::Kind::kInput:
    case Cause::Kind::kOther: break;
  }
  return equation(cause.value) + ", " + cause.note;
}

std::vector<std::string> warnings_of(const Explanation& explanation) {
  std::vector<std::string> warnings = explanation.gaps;
  if (!explanation.difference.empty()) {
    warnings.insert(warnings.begin(),
                    "The observed run does not give the trace of the plain run: " + explanation.difference +
                        ". The values below are those of the observed run. Look for undefined behaviour with "
                        "sils run --sanitize.");
  }
  if (explanation.causes.empty()) warnings.emplace_back("No observed code had a part in this.");
  return warnings;
}

std::string explanation_text(const Explanation& explanation, bool shows_all,
                             std::string_view how_to_see_all) {
  const TextWriter writer(explanation);
  return writer.heading() + (shows_all ? writer.all() : writer.first_screen(how_to_see_all));
}

}  // namespace sils::run
