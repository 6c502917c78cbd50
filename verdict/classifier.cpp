#include "verdict/classifier.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace sils::verdict {
namespace {

/// Returns the messages of the matching checks, one on each line, or nothing if no check matches.
std::optional<std::string> messages(const Observations& seen, const auto& matches) {
  std::vector<std::string_view> lines;
  for (const JudgedEval& eval : seen.evals) {
    if (matches(eval.result)) lines.push_back(eval.message);
  }
  return lines.empty() ? std::nullopt : std::optional(fmt::format("{}", fmt::join(lines, "\n")));
}

std::optional<std::string> messages_with(Status status, const Observations& seen) {
  return messages(seen, [status](const EvalResult& result) { return result.status == status; });
}

std::optional<std::string> environment_error(const Observations& seen) {
  if (seen.setup_error) return seen.setup_error;
  if (seen.reported_components != seen.rig_components) {
    return fmt::format("the components that started ({}) differ from the rig's components ({})",
                       fmt::join(seen.reported_components, ", "), fmt::join(seen.rig_components, ", "));
  }
  if (seen.evals.empty()) return "a case with no evals checks nothing";
  return messages(seen, [](const EvalResult& result) { return result.window_is_inverted; });
}

}  // namespace

Classification classify(const Observations& seen) {
  if (seen.passed_wall_limit) {
    return {Outcome::kTimeout,
            fmt::format("the run did not end within its wall_limit of {} s", *seen.passed_wall_limit)};
  }
  if (auto error = environment_error(seen)) return {Outcome::kEnvError, *error};
  if (seen.component_error) return {Outcome::kComponentError, *seen.component_error};
  if (seen.exception) return {Outcome::kException, *seen.exception};
  if (!seen.has_start_marker || !seen.has_end_marker) {
    return {Outcome::kIncomplete,
            fmt::format("the {} marker is missing{}{}", seen.has_start_marker ? "end" : "start",
                        seen.early_exit.empty() ? "" : ": ", seen.early_exit)};
  }
  if (seen.unfinished_start_up) return {Outcome::kIncomplete, *seen.unfinished_start_up};
  if (auto failed = messages_with(Status::kFail, seen)) return {Outcome::kFail, *failed};
  if (auto open = messages_with(Status::kUndecided, seen))
    return {Outcome::kIncomplete, seen.missed_write ? *open + "\n" + *seen.missed_write : *open};
  if (seen.missed_write) return {Outcome::kIncomplete, *seen.missed_write};
  return {Outcome::kPass, ""};
}

}  // namespace sils::verdict
