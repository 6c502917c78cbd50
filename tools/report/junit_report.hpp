#pragma once

#include <string>

#include "harness/assurance/gate/verification.hpp"

namespace sils::report {

/// Returns JUnit XML. FAIL is a failure, and every other outcome except PASS is an error.
std::string junit_report(const run::SuiteResult& suite);
/// Adds one test case for the gate itself, because the gate can fail although every case passes.
/// A known failure counts as skipped, because a CI server fails the job for any `failure`.
std::string junit_report(const assurance::Verification& verification);

}  // namespace sils::report
