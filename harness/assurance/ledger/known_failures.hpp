#pragma once

#include <set>

#include "harness/assurance/ledger/case_inventory.hpp"
#include "harness/run/suite/case_result.hpp"

namespace sils::assurance {

/// A person has decided that the gate may pass although this case or row fails.
struct KnownFailure {
  std::string case_id;
  const Ruling* ruling = nullptr;
  const CaseStatus* case_status = nullptr;

  /// The known failure of a whole case includes all its rows.
  [[nodiscard]] bool includes(const CaseStatus& run) const {
    return &run == case_status || (!case_status->rows.empty() && run.whole_id() == case_id);
  }
};

/// Lists the known failures that are in force: the case is frozen, and means what it meant at the decision.
/// It points into the inventory, which must outlive it.
class KnownFailures {
 public:
  KnownFailures() = default;
  explicit KnownFailures(const CaseInventory& inventory);

  /// The list is sorted by id.
  [[nodiscard]] const std::vector<KnownFailure>& all() const { return in_force_; }
  /// Returns null unless a known failure excuses this verdict. Only a FAIL is excused: any other outcome
  /// means that the checks could not judge the code.
  [[nodiscard]] const KnownFailure* excuse_for(const CaseStatus& case_status,
                                               const run::CaseResult& result) const;
  /// Returns a text such as "2 known failures (IT-007, IT-023)".
  [[nodiscard]] std::string headline() const;

 private:
  std::vector<KnownFailure> in_force_;
};

/// Both add to a ruling that is not stored yet, and throw `InputError`.
void add_known_failure(const CaseInventory& inventory, const std::string& name, Ruling& ruling);
void end_known_failure(const CaseInventory& inventory, const std::string& name, Ruling& ruling);

/// Ends all known failures of the case and its rows, so that a later approval does not bring them back.
void drop_known_failures(const CaseInventory& inventory, const CaseStatus& case_status, Ruling& ruling);

/// Returns the ids of the excused verdicts, for a command that does not need the ledger. If the ledger cannot
/// be read, nothing is excused.
std::set<std::string> find_excused(const project::Target& target,
                                   const std::vector<run::CaseResult>& verdicts);

}  // namespace sils::assurance
