#include "harness/assurance/gate/passes.hpp"

#include <algorithm>

#include "bus/base/log.hpp"
#include "bus/os/files.hpp"
#include "harness/assurance/gate/provenance.hpp"
#include "harness/assurance/ledger/known_failures.hpp"

namespace sils::assurance {
namespace {

bool is_baselined(const CaseStatus& case_status) {
  return case_status.is_frozen() && !case_status.baselines.empty();
}

}  // namespace

std::set<std::string> known_passes(const Ledger& ledger) {
  std::set<std::string> hashes;
  for (const Baseline& baseline : ledger.all<Baseline>()) hashes.insert(baseline.test_hash);
  for (const PassRecord& passes : ledger.all<PassRecord>()) {
    for (const auto& [id, hash] : passes.cases) hashes.insert(hash);
  }
  return hashes;
}

void note_passes(CaseInventory& inventory, const CaseList& cases, const run::SuiteResult& results,
                 const std::string& build_hash) {
  if (std::ranges::none_of(inventory.cases(), is_baselined)) return;
  const std::set<std::string> known = known_passes(inventory.ledger());
  const KnownFailures known_failures(inventory);
  PassRecord passes{{}, build_hash, {}};
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const CaseStatus& case_status = *cases[index];
    if (known_failures.excuse_for(case_status, results.verdicts[index]) != nullptr) continue;
    const bool has_passed = results.verdicts[index].outcome == verdict::Outcome::kPass;
    const bool is_known = known.contains(case_status.meaning.test_hash);
    if (!has_passed && is_known && is_baselined(case_status)) return;
    if (has_passed && !is_known && case_status.is_frozen())
      passes.cases[case_status.case_id] = case_status.meaning.test_hash;
  }
  if (!passes.cases.empty()) inventory.ledger().add(std::move(passes));
}

void record_passes(CaseInventory& inventory, const CaseList& approved) {
  const std::set<std::string> known = known_passes(inventory.ledger());
  std::set<const CaseStatus*> frozen;
  for (const CaseStatus* whole : approved) {
    for (const CaseStatus& run : whole->runs()) {
      if (!known.contains(run.meaning.test_hash)) frozen.insert(&run);
    }
  }
  if (frozen.empty() || std::ranges::none_of(inventory.cases(), is_baselined)) return;
  const SilencedLog silence;
  const std::string build_hash = find_provenance(inventory.workspace()).build_hash;
  const bool is_known_good_build =
      std::ranges::count(inventory.ledger().all<PassRecord>(), build_hash, &PassRecord::build_hash) != 0;
  CaseList cases;
  for (const CaseStatus* other : inventory.runs()) {
    if (frozen.contains(other) || (!is_known_good_build && is_baselined(*other))) cases.push_back(other);
  }
  note_passes(inventory, cases, run_listed_cases(inventory, cases, {.keeps_failures = false}), build_hash);
}

}  // namespace sils::assurance
