#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "verdict/check.hpp"

namespace sils::verdict {

/// The outcomes are in order of precedence.
enum class Outcome : std::uint8_t {
  kTimeout,
  kEnvError,
  kComponentError,
  kException,
  kIncomplete,
  kFail,
  kPass
};

inline constexpr std::array<std::string_view, 7> kOutcomeNames = {
    "TIMEOUT", "ENV_ERROR", "COMPONENT_ERROR", "EXCEPTION", "INCOMPLETE", "FAIL", "PASS"};

inline std::string_view outcome_name(Outcome outcome) {
  return kOutcomeNames.at(static_cast<std::size_t>(outcome));
}

/// A check's result, with the text that a report needs.
struct JudgedEval {
  EvalResult result;
  /// This says whether `result.actual` has an integer type.
  bool is_integer = false;
  /// The message names the check, and says what it expected and what it found. It is empty for a success.
  std::string message;
  std::string title;
};

/// Six independent observations of one run. The defaults describe a run that never happened.
struct Observations {
  /// 1. The wall-clock limit in seconds, if the run exceeded it.
  std::optional<double> passed_wall_limit;

  /// 2. The result of starting the components.
  std::optional<std::string> setup_error;
  std::vector<std::string> rig_components;
  std::vector<std::string> reported_components;

  /// 3. What a component reported.
  std::optional<std::string> component_error;

  /// 4. A fatal signal, with its backtrace.
  std::optional<std::string> exception;

  /// 5. The run's markers, and how its process ended if that explains a missing marker.
  bool has_start_marker = false;
  bool has_end_marker = false;
  std::string early_exit;
  std::optional<std::string> missed_write;
  std::optional<std::string> unfinished_start_up;

  /// 6. The results of the checks.
  std::vector<JudgedEval> evals;
};

struct Classification {
  Outcome outcome = Outcome::kEnvError;
  std::string reason;
};

/// This is the only place where an outcome is decided. The function is pure, and the first matching rule
/// applies.
Classification classify(const Observations& seen);

}  // namespace sils::verdict
