#pragma once

#include "harness/assurance/ledger/status.hpp"
#include "tools/report/html/markup.hpp"

namespace sils::report::html {

/// Lists the known failures, the retired cases, the waivers and the rulings, each with who decided it and
/// why.
void add_decisions(Node parent, const assurance::Traceability& matrix);

}  // namespace sils::report::html
