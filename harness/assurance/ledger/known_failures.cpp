#include "harness/assurance/ledger/known_failures.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "bus/base/log.hpp"

namespace sils::assurance {
namespace {

/// An entry of a ruling that no later ruling has ended.
struct KnownFailureEntry {
  std::string key;
  std::string case_id;
  std::string hash;
  const Ruling* ruling = nullptr;
};

std::vector<KnownFailureEntry> known_failure_entries(const Ledger& ledger) {
  std::vector<KnownFailureEntry> entries;
  for (const Ruling& ruling : ledger.all<Ruling>()) {
    for (const auto& [id, hash] : ruling.known_failures) {
      std::string key = ruling.id + "/known/" + id;
      if (!ledger.has_ended(key)) entries.push_back({std::move(key), id, hash, &ruling});
    }
  }
  return entries;
}

}  // namespace

KnownFailures::KnownFailures(const CaseInventory& inventory) {
  std::map<std::string, KnownFailure> by_id;
  std::multimap<std::string, KnownFailureEntry> entries;
  for (const KnownFailureEntry& entry : known_failure_entries(inventory.ledger()))
    entries.emplace(entry.case_id, entry);
  const auto look_up = [&](const CaseStatus& case_status) {
    for (auto [entry, end] = entries.equal_range(case_status.case_id); entry != end; ++entry) {
      if (case_status.is_frozen() && case_status.meaning.hash == entry->second.hash)
        by_id[case_status.case_id] = {case_status.case_id, entry->second.ruling, &case_status};
    }
  };
  for (const CaseStatus& case_status : inventory.cases()) {
    look_up(case_status);
    std::ranges::for_each(case_status.rows, look_up);
  }
  std::ranges::copy(std::views::values(by_id), std::back_inserter(in_force_));
}

const KnownFailure* KnownFailures::excuse_for(const CaseStatus& case_status,
                                              const run::CaseResult& result) const {
  const auto found = std::ranges::find_if(
      in_force_, [&](const KnownFailure& failure) { return failure.includes(case_status); });
  return result.outcome == verdict::Outcome::kFail && found != in_force_.end() ? &*found : nullptr;
}

std::string KnownFailures::headline() const {
  std::vector<std::string> ids(in_force_.size());
  std::ranges::transform(in_force_, ids.begin(), &KnownFailure::case_id);
  return fmt::format("{} known failure{} ({})", ids.size(), ids.size() == 1 ? "" : "s", fmt::join(ids, ", "));
}

void add_known_failure(const CaseInventory& inventory, const std::string& name, Ruling& ruling) {
  const CaseStatus& case_status = inventory.require_case_or_row(name);
  const std::string& id = case_status.case_id;
  if (!case_status.is_frozen()) {
    throw InputError(fmt::format("only a frozen case can be a known failure, but the state of {} is {}", id,
                                 case_status.state_name()));
  }
  const std::string& whole = case_status.whole_id();
  if (case_status.is_drawn()) {
    throw InputError(fmt::format(
        "{} has other values for each build; only the whole case {} can be a known failure", id, whole));
  }
  if (ruling.retires.contains(whole) || std::ranges::count(ruling.reopens, whole) != 0 ||
      std::ranges::count(ruling.ends_known_failures, id) != 0) {
    throw InputError(id +
                     " cannot become a known failure in a decision that also retires or reopens the case, "
                     "or ends its known failure");
  }
  drop_known_failures(inventory, case_status, ruling);
  ruling.known_failures[id] = case_status.meaning.hash;
}

void end_known_failure(const CaseInventory& inventory, const std::string& name, Ruling& ruling) {
  const CaseStatus& case_status = inventory.require_case_or_row(name);
  const std::size_t ended_before = ruling.ends.size();
  drop_known_failures(inventory, case_status, ruling);
  if (ruling.ends.size() == ended_before) {
    throw InputError(fmt::format("{} is not a known failure{}; sils status lists them", case_status.case_id,
                                 case_status.whole_id() != case_status.case_id ? " by itself" : ""));
  }
  ruling.ends_known_failures.push_back(case_status.case_id);
}

void drop_known_failures(const CaseInventory& inventory, const CaseStatus& case_status, Ruling& ruling) {
  for (const KnownFailureEntry& entry : known_failure_entries(inventory.ledger())) {
    const auto has_it = [&](const CaseStatus& other) {
      return &other != &case_status &&
             (other.case_id == entry.case_id ||
              std::ranges::count(other.rows, entry.case_id, &CaseStatus::case_id) != 0);
    };
    // The row may be gone from the table now, and could come back.
    const bool is_its_row = entry.case_id.starts_with(case_status.case_id + ".") &&
                            case_status.whole_id() == case_status.case_id &&
                            std::ranges::none_of(inventory.cases(), has_it);
    if (entry.case_id == case_status.case_id || is_its_row) ruling.ends.push_back(entry.key);
  }
}

std::set<std::string> find_excused(const project::Target& target,
                                   const std::vector<run::CaseResult>& verdicts) {
  if (std::ranges::count(verdicts, verdict::Outcome::kFail, &run::CaseResult::outcome) == 0 ||
      !std::filesystem::exists(target.ledger_folder / Ruling::kFolder))
    return {};
  std::set<std::string> ids;
  try {
    const SilencedLog said_for_the_run;
    if (known_failure_entries(Ledger(target.ledger_folder)).empty()) return {};
    project::Workspace workspace(target.file);
    const CaseInventory inventory(workspace, CaseInventory::Purpose::kRead);
    const KnownFailures known(inventory);
    const std::vector<const CaseStatus*> runs = inventory.runs();
    for (const run::CaseResult& result : verdicts) {
      if (result.outcome != verdict::Outcome::kFail) continue;
      const auto run = std::ranges::find(runs, result.case_id, &CaseStatus::case_id);
      if (run == runs.end() || known.excuse_for(**run, result) == nullptr) continue;
      std::error_code is_gone;
      const std::optional<project::CaseFile>& file = (*run)->file;
      if (file && std::filesystem::equivalent(file->file, result.file, is_gone)) ids.insert(result.case_id);
    }
  } catch (const InputError& error) {
    log_warning(fmt::format("the known failures cannot be read: {}", error.what()));
  }
  return ids;
}

}  // namespace sils::assurance
