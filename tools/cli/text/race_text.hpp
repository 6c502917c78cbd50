#pragma once

#include "harness/adequacy/races/races.hpp"
#include "tools/cli/text/text_report.hpp"

namespace sils::cli {

void print_races(Terminal& terminal, VerdictPrinter& printer, const adequacy::RaceResult& result);

}  // namespace sils::cli
