#pragma once

#include "harness/report/html/markup.hpp"
#include "harness/strength/coverage/coverage.hpp"

namespace sils::html {

/// Tables by file and by requirement, and each source with its counts and gaps.
void add_coverage(Node parent, const Coverage& coverage);

}  // namespace sils::html
