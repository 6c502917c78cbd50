#pragma once

#include "harness/run/inspect/throughput.hpp"
#include "tools/cli/text/terminal.hpp"

namespace sils::cli {

void print_text(Terminal& terminal, const run::Throughput& found);

}  // namespace sils::cli
