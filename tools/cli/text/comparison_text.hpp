#pragma once

#include "harness/assurance/compare/compare.hpp"
#include "tools/cli/text/terminal.hpp"

namespace sils::cli {

/// Returns the result in words, without the verdict.
std::string describe_comparison(const assurance::RecordingComparison& found);
void print_text(Terminal& terminal, const assurance::RecordingComparison& found);

}  // namespace sils::cli
