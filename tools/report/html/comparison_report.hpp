#pragma once

#include "harness/assurance/compare/compare.hpp"

namespace sils::report {

/// Reports on `sils compare`. `description` is the result in words.
std::string html_report(const assurance::RecordingComparison& found, const std::string& description);

}  // namespace sils::report
