#pragma once

#include "harness/project/cases/case_file.hpp"
#include "harness/run/suite/case_result.hpp"

namespace sils::run {

/// Returns the case with the values that it had for this result. Another build would draw other values.
project::CaseFile with_values_of(const CaseResult& result, const project::CaseFile& found, TimeBase time);

}  // namespace sils::run
