#pragma once

#include "harness/shards/shards.hpp"

/// A shard's report is its command's usual one, with what `merge` needs besides under "shard".
namespace sils {

std::string json_report(const ShardResult& result);

/// Throws `InputError` for any other file, and for one that was changed.
ShardResult read_shard_report(const std::filesystem::path& file);

}  // namespace sils
