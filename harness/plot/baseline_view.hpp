#pragma once

#include <map>

#include "harness/plot/series.hpp"
#include "harness/target/target.hpp"

namespace sils {

/// The signals of the case's latest baseline, by name. Empty if it has none. Throws `InputError`.
std::map<std::string, Series> baseline_series(const Target& target, const std::string& case_id);

}  // namespace sils
