#pragma once

#include "harness/cases/test_case.hpp"
#include "harness/run/supervision/worker_process.hpp"
#include "harness/run/timeline.hpp"
#include "verdict/classifier.hpp"

namespace sils {

/// Puts what happened into the classifier's terms and into words. It decides nothing, and leaves the end
/// marker to the caller.
Observations observe_run(const TestCase& test, const WorkerEnding& ending, const Timeline& timeline,
                         std::vector<EvalResult> results);

}  // namespace sils
