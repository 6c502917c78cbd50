#pragma once

#include "harness/assurance/compare/compare.hpp"

namespace sils::report {

std::string json_report(const assurance::RecordingComparison& found);

}  // namespace sils::report
