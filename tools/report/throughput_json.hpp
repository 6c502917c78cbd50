#pragma once

#include "harness/run/inspect/throughput.hpp"

namespace sils::report {

/// Returns the output of `sils bench --json`.
std::string json_report(const run::Throughput& found);

}  // namespace sils::report
