#pragma once

#include "bus/base/json_copy.hpp"
#include "bus/signal/signal_json.hpp"
#include "harness/project/cases/rows/row.hpp"

namespace sils::project {

/// Checks the `draws` of a case, and returns their count. Throws `InputError`.
std::size_t count_draws(const JsonNode& draws, std::int64_t most);

/// Adds the values of a drawn row to `values`. The same seed and the same id give the same values anywhere.
void add_drawn_values(const Row& row, const std::string& row_id, TimeBase time, JsonCopy& values);

/// Returns each choice of the drawn values that are part of a name. Throws `InputError` if there are too
/// many.
std::vector<std::map<std::string, Number>> choices_of_names(const Row& row);

/// Only whole numbers are drawn from such a range.
bool has_whole_ends(const JsonNode& range);

/// A pedal that is drawn from [0, 1] is only ever 0 or 1.
std::vector<std::string> warn_of_whole_draws(const Row& row, const SignalCatalog& signals);

}  // namespace sils::project
