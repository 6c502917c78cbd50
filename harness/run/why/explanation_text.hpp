#pragma once

#include "harness/run/why/explanation.hpp"

namespace sils::run {

/// Returns what happened, in a few words without the time and the line.
std::string summary_of(const Cause& cause);
/// Returns the sentences that say why an explanation may be wrong or incomplete.
std::vector<std::string> warnings_of(const Explanation& explanation);

/// The text has users' bytes, so pass it through `printable`. `how_to_see_all` is a flag or a command.
std::string explanation_text(const Explanation& explanation, bool shows_all, std::string_view how_to_see_all);

}  // namespace sils::run
