#pragma once

#include <functional>

#include "harness/adequacy/mutation/mutation_result.hpp"
#include "harness/project/target/workspace.hpp"
#include "harness/run/suite/shard.hpp"

namespace sils::adequacy {

struct MutationOptions {
  std::vector<std::string> selection;
  /// These select the files and folders to mutate, and the mutants to run. An empty list selects all.
  std::vector<std::string> sources;
  std::vector<std::string> ids;
  unsigned jobs = 0;
  run::Shard shard;
  /// Any thread may call this function, but only one call runs at a time.
  std::function<void(std::size_t done, std::size_t total)> on_progress;
};

/// Builds in a temporary folder, and does not change the user's files. Throws `InputError`.
MutationResult run_mutants(project::Workspace& workspace, const MutationOptions& options);

/// Runs the mutants in `options.ids`, and records them in the ledger as accepted survivors. If a case detects
/// any of them, throws `InputError` and records nothing. Nor does it record anything unless the suite is
/// sound.
MutationResult accept_survivors(project::Workspace& workspace, const MutationOptions& options,
                                const assurance::Signature& signature);

}  // namespace sils::adequacy
