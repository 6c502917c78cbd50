#pragma once

#include <string>

#include "harness/draft/proposal.hpp"

namespace sils {

std::string target_text(const BuildRecipe& recipe, const Proposal& proposal);

/// It shows that the code runs, not that it is right. The proposal must have an output.
std::string smoke_case_text(const Proposal& proposal);

}  // namespace sils
