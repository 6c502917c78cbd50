#pragma once

#include "bus/base/json_copy.hpp"
#include "bus/signal/time.hpp"
#include "harness/project/cases/rows/row.hpp"

namespace sils::project {

/// Checks the `draws` of a case, and returns their count. Throws `InputError`.
std::size_t count_draws(const JsonNode& draws, std::int64_t most);

/// Adds the values of a drawn row to `values`. The same seed and the same id give the same values anywhere.
void add_drawn_values(const Row& row, const std::string& row_id, TimeBase time, JsonCopy& values);

}  // namespace sils::project
