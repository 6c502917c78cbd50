#pragma once

#include "harness/ledger/gate/verification.hpp"
#include "harness/shards/shard_label.hpp"
#include "harness/strength/mutation/mutation.hpp"

/// A command's work in shares, and joining them again. All throw `InputError`.
namespace sils {

struct ShardResult {
  ShardLabel label;
  /// For `run`, the first runs alone. For `mutate`, nothing.
  GateRuns runs;
  MutationResult mutation;
  /// Where it was read from.
  std::string file;
};

ShardResult run_shard(Workspace& workspace, const RunOptions& options, Shard shard);
/// Only runs its cases: it decides nothing, and writes nothing to the ledger.
ShardResult verify_shard(Survey& survey, const VerifyOptions& options, Shard shard);
/// It hands `least_score` on to the merge.
ShardResult mutate_shard(Workspace& workspace, const MutationOptions& options,
                         std::optional<double> least_score);

/// Refuses shards that are missing, repeated, or not of one command on the same inputs.
ShardResult merge_shards(std::vector<ShardResult> shards);

/// Before merged cases are run again here, for their plots.
void require_same_code(Workspace& workspace, const ShardResult& merged);

/// The gate, with the merged runs in place of its own. Refuses them unless they are of this very target.
Verification verify_merged(Survey& survey, const ShardResult& merged, VerifyOptions options);

}  // namespace sils
