#pragma once

#include <array>
#include <set>

#include "harness/assurance/ledger/store/signature.hpp"
#include "harness/run/suite/case_result.hpp"

namespace sils::adequacy {

/// A mutant with one of the last three values is a survivor.
enum class MutantStatus : std::uint8_t { kKilled, kHung, kUnchecked, kNoEffect, kNotReached };

inline constexpr std::array<std::string_view, 5> kMutantStatusNames = {"killed", "hung", "unchecked",
                                                                       "no_effect", "not_reached"};

struct MutantResult {
  /// The position counts all mutants of the target, in all shards.
  std::size_t position = 0;
  std::string id;
  std::string component;
  /// The path is relative to the target's folder.
  std::string file;
  std::size_t line = 0;
  std::size_t column = 0;
  /// `replacement` replaces this range of bytes.
  std::size_t offset = 0;
  std::size_t length = 0;
  std::string owner;
  std::string kind;
  std::string original;
  std::string replacement;

  MutantStatus status = MutantStatus::kNotReached;
  /// This case killed the mutant or hung. For an unchecked mutant, it is the first case whose trace changed.
  std::string case_id;
  std::string outcome;
  /// For an unchecked mutant, these give the time of the first difference and the signals that differ.
  double seconds = 0;
  std::vector<std::string> signals;
  std::optional<assurance::Signature> acceptance;

  [[nodiscard]] bool is_detected() const { return status <= MutantStatus::kHung; }
  [[nodiscard]] bool is_survivor() const { return !is_detected() && !acceptance; }
  [[nodiscard]] std::string place() const;
  [[nodiscard]] std::string change() const;
};

struct MutationResult {
  std::string target;
  /// The unchanged code does not pass these cases, so they are left out.
  std::vector<run::CaseResult> failures;
  /// These are the ids of the `failures` that a person has made known failures.
  std::set<std::string> known_failures;
  /// This many cases pass, and run with the mutants. If there is none, no mutant is run.
  std::size_t case_count = 0;
  std::vector<MutantResult> mutants;
  std::size_t unplanted_count = 0;
  /// The hash covers the ids of the selected mutants of all shards, and the acceptances.
  std::string list_hash;
  /// These accepted mutants no longer exist in the code.
  std::vector<std::string> stale_acceptances;
  double wall_seconds = 0;

  /// Neither count includes accepted survivors.
  [[nodiscard]] std::size_t count(MutantStatus status) const;
  [[nodiscard]] std::size_t survivor_count() const;
  [[nodiscard]] std::size_t accepted_count() const;
  /// Returns the ratio of killed or hung mutants to all that are not accepted, or nothing if there are none.
  [[nodiscard]] std::optional<double> score() const;
  /// Returns the ratio of killed or hung mutants to all that changed a trace, accepted or not.
  [[nodiscard]] std::optional<double> score_of_trace_changes() const;
  [[nodiscard]] std::vector<std::string> left_out() const;
  /// Returns true if some case passes, and each other case is a known failure.
  [[nodiscard]] bool suite_is_sound() const {
    return case_count != 0 && failures.size() == known_failures.size();
  }
  [[nodiscard]] bool reaches(std::optional<double> least_score) const;
  [[nodiscard]] bool passes(std::optional<double> least_score) const {
    return suite_is_sound() && reaches(least_score);
  }
};

/// Reads "0.95", "95" or "95%". Throws `InputError`.
double read_score(const std::string& text);

}  // namespace sils::adequacy
