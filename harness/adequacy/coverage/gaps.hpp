#pragma once

#include "harness/adequacy/coverage/coverage_counts.hpp"

namespace sils::adequacy {

/// `name` is the file's name in reports, and `source` is its content. No gap has a justification yet.
std::vector<FileCounts::Gap> find_gaps(const FileCounts& counts, const std::string& name,
                                       const std::string& source);

}  // namespace sils::adequacy
