#pragma once

#include "harness/shards/shard_label.hpp"
#include "harness/strength/coverage/coverage.hpp"
#include "harness/strength/mutation/mutation_result.hpp"
#include "harness/strength/search/search.hpp"
#include "tools/cli/text/terminal.hpp"

namespace sils::cli {

void print_text(Terminal& terminal, const Coverage& coverage);
void print_text(Terminal& terminal, const MutationResult& result, std::optional<double> least_score);
void print_text(Terminal& terminal, const SearchResult& result);
void print_text(Terminal& terminal, const ShardLabel& label);

}  // namespace sils::cli
