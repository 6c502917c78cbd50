#pragma once

#include <string>
#include <vector>

#include "harness/assurance/review/formula.hpp"

namespace sils::assurance {

/// A claim must be true in a run for a check to succeed.
struct Claim {
  /// `kFigure` is about a number that belongs to the whole window, such as a count.
  enum class Kind : std::uint8_t { kAlways, kSometime, kFigure };

  Kind kind = Kind::kAlways;
  Moment from;
  Moment to;
  Formula formula;
  /// `eval` is the check's index. `condition` selects the stimulus values that apply to the formula.
  std::size_t eval = 0;
  std::optional<Condition> condition;
};

/// Returns why the check gives no claims, so that no conflict with it can be found. The text is empty
/// otherwise.
std::string_view why_without_claims(const verdict::Check& check, const verdict::Expectations& expectations);

/// Returns the condition that must be true at every sample of the check's window.
Condition condition_to_hold(const verdict::InvariantCheck& check);

/// Every claim follows from the checks, but the checks may require more than the claims.
std::vector<Claim> claims_of(const project::TestCase& test, const Schedule& schedule,
                             const FormulaMaker& formulas);

/// Returns `from` and each later change of the stimulus up to `to`, or nothing if there are too many changes.
std::vector<Moment> changes_between(const Schedule& schedule, Moment from, Moment to);

}  // namespace sils::assurance
