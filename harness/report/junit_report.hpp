#pragma once

#include <string>

#include "harness/run/case_result.hpp"

namespace sils {

/// JUnit XML. FAIL is a failure, and every other outcome but PASS is an error.
std::string junit_report(const SuiteResult& suite);

}  // namespace sils
