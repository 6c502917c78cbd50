#pragma once

#include "tools/report/html/markup.hpp"

namespace sils::report::html {

/// Explains the words and the marks of a report to a reader who does not know `sils`.
void add_legend(Node parent);

}  // namespace sils::report::html
