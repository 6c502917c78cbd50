#include "harness/assurance/gate/baseline_view.hpp"

#include "harness/assurance/gate/baselines.hpp"
#include "harness/assurance/gate/changes.hpp"

namespace sils::assurance {

std::map<std::string, run::Series> baseline_series(const project::Target& target,
                                                   const std::string& case_id) {
  const Ledger ledger(target.ledger_folder);
  const Baseline* latest = nullptr;
  for (const Baseline& baseline : ledger.all<Baseline>()) {
    if (baseline.case_id == case_id && !ledger.has_ended(baseline.id)) latest = &baseline;
  }
  if (latest == nullptr) return {};
  require_intact(ledger, *latest);
  TraceChanges changes = TraceChanges::open(ledger.changes_file(*latest));
  std::map<std::string, run::Series> all;
  for (; changes.source; changes.forget_before(changes.last_tick)) {
    changes.read_more();
    for (const TraceChanges::Series& signal : changes.signals) {
      run::Series& series = all[signal.name];
      for (auto change = signal.changes.begin(); change != signal.changes.end(); ++change) {
        const Tick until = change + 1 != signal.changes.end() ? change[1].tick : changes.last_tick + 1;
        while (series.size() < until) series.append(static_cast<double>(change->value));
      }
    }
  }
  return all;
}

}  // namespace sils::assurance
