#pragma once

#include <nlohmann/json.hpp>

#include "harness/tests/support/target_folder.hpp"

namespace sils::test {

/// In a planted race, the text between two @ is the guard, which only the twin has.
inline std::string planted(const std::string& text, bool is_guarded) {
  std::string result;
  bool is_in_guard = false;
  for (const char letter : text) {
    if (letter == '@') {
      is_in_guard = !is_in_guard;
    } else if (is_guarded || !is_in_guard) {
      result += letter;
    }
  }
  return result;
}

inline testing::AssertionResult reports_nothing(const Output& output) {
  if (output.status != 0) return exits(output, 0);
  const nlohmann::json report = output.json();
  if (report["counterexamples"].empty() && report["unprotected"].empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << output.out;
}

}  // namespace sils::test
