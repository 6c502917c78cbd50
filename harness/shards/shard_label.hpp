#pragma once

#include "harness/cases/case_file.hpp"
#include "harness/ledger/meaning/parts.hpp"
#include "harness/run/shard.hpp"
#include "harness/target/workspace.hpp"

namespace sils {

/// What a shard's report says about itself, so that `merge` can tell whether it belongs with the others.
struct ShardLabel {
  /// "run", "verify" or "mutate".
  std::string command;
  Shard shard;
  /// Hashes of all that decides the result, by what they are of. None depends on the machine or the folder.
  Parts inputs;
  std::string target_file;
  TimeBase time;
};

/// "I/N". Throws `InputError`.
Shard read_shard(const std::string& text);

/// `cases` are those of all shards. Builds every ECU.
ShardLabel label_shard(std::string command, Shard shard, Workspace& workspace,
                       const std::vector<CaseFile>& cases);

/// The names of the inputs that differ, in words. Empty if none does.
std::string differing_inputs(const ShardLabel& one, const ShardLabel& other);

}  // namespace sils
