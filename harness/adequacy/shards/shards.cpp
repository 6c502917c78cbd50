#include "harness/adequacy/shards/shards.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace sils::adequacy {
namespace {

ShardLabel label_gate(const assurance::CaseInventory& inventory, run::Shard shard) {
  std::vector<project::CaseFile> cases;
  for (const assurance::CaseStatus* case_status : assurance::cases_for_gate(inventory))
    cases.push_back(case_status->file.value_or(project::CaseFile()));
  return label_shard("verify", shard, inventory.workspace(), cases);
}

void require_match(const ShardResult& first, const ShardResult& other) {
  const auto reject = [&](const std::string& cause) {
    throw InputError(fmt::format("{} cannot be merged with {}: {}", other.file, first.file, cause));
  };
  const ShardLabel& ours = first.label;
  const ShardLabel& theirs = other.label;
  if (theirs.command != ours.command)
    reject(fmt::format("it comes from sils {}, not from sils {}", theirs.command, ours.command));
  if (theirs.shard.count != ours.shard.count)
    reject(fmt::format("it is one of {} shards, not one of {}", theirs.shard.count, ours.shard.count));
  if (const std::string names = differing_inputs(ours, theirs); !names.empty())
    reject("they differ in: " + names);
}

void require_same(const ShardLabel& shards, const ShardLabel& here) {
  const std::string names = differing_inputs(shards, here);
  if (names.empty()) return;
  throw InputError(fmt::format("the shards were not run on the current version of {}: they differ in: {}",
                               display_path(here.target_file), names));
}

void require_each_once(const std::vector<ShardResult>& shards) {
  const std::size_t count = shards.front().label.shard.count;
  std::map<std::size_t, const ShardResult*> by_index;
  for (const ShardResult& shard : shards) {
    const auto [earlier, is_new] = by_index.emplace(shard.label.shard.index, &shard);
    if (!is_new) {
      throw InputError(fmt::format("shard {}/{} is repeated: {} and {}", earlier->first, count,
                                   earlier->second->file, shard.file));
    }
  }
  std::vector<std::string> missing;
  for (std::size_t index = 1; index <= count; ++index) {
    if (!by_index.contains(index)) missing.push_back(fmt::format("{}/{}", index, count));
  }
  if (missing.empty()) return;
  throw InputError(fmt::format("{} missing: {:.400}", missing.size() == 1 ? "a shard is" : "shards are",
                               fmt::format("{}", fmt::join(missing, ", "))));
}

template <class Item>
void append(std::vector<Item>& list, std::vector<Item>& more) {
  std::ranges::move(more, std::back_inserter(list));
}

}  // namespace

ShardResult run_shard(project::Workspace& workspace, const run::RunOptions& options, run::Shard shard) {
  const std::vector<project::CaseFile> cases = run::cases_to_run(workspace.target(), options.selection);
  return {label_shard("run", shard, workspace, cases),
          {.first = run::run_cases(workspace, shard.share_of(cases), options)}};
}

ShardResult verify_shard(assurance::CaseInventory& inventory, const assurance::VerifyOptions& options,
                         run::Shard shard) {
  assurance::GateRuns runs =
      assurance::run_for_gate(inventory, shard.share_of(assurance::cases_for_gate(inventory)), options);
  return {label_gate(inventory, shard), std::move(runs)};
}

ShardResult mutate_shard(project::Workspace& workspace, const MutationOptions& options,
                         std::optional<double> least_score) {
  ShardResult result{.mutation = run_mutants(workspace, options)};
  result.label = label_shard("mutate", options.shard, workspace,
                             project::select_cases(workspace.target(), options.selection));
  result.label.inputs["mutants or accepted survivors"] = result.mutation.list_hash;
  if (!result.mutation.failures.empty()) {
    result.label.inputs["cases that do not pass"] =
        fmt::format("{}; known: {}", fmt::join(result.mutation.left_out(), " "),
                    fmt::join(result.mutation.known_failures, " "));
  }
  if (least_score) result.label.inputs["--min-score"] = format_number(*least_score);
  return result;
}

ShardResult merge_shards(std::vector<ShardResult> shards) {
  for (const ShardResult& shard : shards) require_match(shards.front(), shard);
  require_each_once(shards);
  std::ranges::sort(shards, {}, [](const ShardResult& shard) { return shard.label.shard.index; });
  ShardResult all = std::move(shards.front());
  run::SuiteResult& suite = all.runs.first;
  for (ShardResult& shard : std::span(shards).subspan(1)) {
    append(suite.verdicts, shard.runs.first.verdicts);
    append(suite.skipped, shard.runs.first.skipped);
    suite.wall_seconds = std::max(suite.wall_seconds, shard.runs.first.wall_seconds);
    all.runs.second.merge(shard.runs.second);
    all.runs.passes_without_code.merge(shard.runs.passes_without_code);
    if (all.runs.confinement_shortfall.empty())
      all.runs.confinement_shortfall = shard.runs.confinement_shortfall;
    append(all.mutation.mutants, shard.mutation.mutants);
    all.mutation.wall_seconds = std::max(all.mutation.wall_seconds, shard.mutation.wall_seconds);
  }
  std::ranges::sort(suite.verdicts, {}, [](const run::CaseResult& result) {
    return std::pair(project::order_of(result.case_id), std::string_view(result.file));
  });
  std::ranges::sort(suite.skipped, {},
                    [](const run::SkippedCase& one) { return project::order_of(one.case_id); });
  std::ranges::sort(all.mutation.mutants, {}, &MutantResult::position);
  return all;
}

void require_same_code(project::Workspace& workspace, const ShardResult& merged) {
  ShardLabel here = label_shard("run", {}, workspace, {});
  here.inputs["cases"] = merged.label.inputs.at("cases");
  require_same(merged.label, here);
}

assurance::Verification verify_merged(assurance::CaseInventory& inventory, const ShardResult& merged,
                                      assurance::VerifyOptions options) {
  options.runs = &merged.runs;
  options.allows_unconfined = options.allows_unconfined || !merged.runs.confinement_shortfall.empty();
  require_same(merged.label, label_gate(inventory, {}));
  return assurance::verify(inventory, options);
}

}  // namespace sils::adequacy
