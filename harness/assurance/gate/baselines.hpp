#pragma once

#include "harness/assurance/gate/provenance.hpp"
#include "harness/assurance/gate/runs.hpp"
#include "harness/assurance/ledger/escalations.hpp"
#include "harness/assurance/ledger/store/signature.hpp"

namespace sils::assurance {

/// Throws `InputError` if a baseline's file is missing, or was changed after it was registered.
void require_intact(const Ledger& ledger, const Baseline& baseline);

/// Returns an escalation if the run differs from its baseline. The case must have passed and kept its trace.
std::optional<Escalation> compare_with_baseline(const CaseInventory& inventory, const CaseStatus& case_status,
                                                const run::CaseResult& result, const Provenance& provenance);

/// Returns the escalation for two runs that differ although their inputs are identical.
Escalation unrepeatable(const CaseInventory& inventory, const CaseStatus& case_status,
                        const run::CaseResult& earlier, const run::CaseResult& later,
                        const Provenance& provenance);

struct BaselineRequest {
  /// An empty list selects all frozen cases.
  std::vector<std::string> cases;
  double time_tolerance_seconds = 0;
  /// Each entry is "SIGNAL=AMOUNT". The default is the signal's own tolerance.
  std::vector<std::string> tolerances;
  /// Only a person can replace a baseline.
  bool replaces = false;
  Signature signature;
  unsigned jobs = 0;
};

struct BaselineReport {
  enum class Result : std::uint8_t { kRegistered, kReplaced, kKept, kRefused, kSkipped };
  static constexpr std::array<std::string_view, 5> kResultNames = {"registered", "replaced", "kept",
                                                                   "refused", "skipped"};

  struct Entry {
    std::string case_id;
    Result result = Result::kRefused;
    std::string detail;

    [[nodiscard]] std::string_view result_name() const {
      return kResultNames.at(static_cast<std::size_t>(result));
    }
  };

  std::vector<Entry> entries;
  /// These are the open escalations about the selected cases.
  std::vector<Question> questions;

  [[nodiscard]] bool has_no_problem() const;
};

BaselineReport register_baselines(CaseInventory& inventory, const BaselineRequest& request);

}  // namespace sils::assurance
