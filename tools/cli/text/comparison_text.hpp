#pragma once

#include "harness/assurance/compare/compare.hpp"
#include "tools/cli/text/terminal.hpp"

namespace sils::cli {

void print_text(Terminal& terminal, const assurance::RecordingComparison& found);

}  // namespace sils::cli
