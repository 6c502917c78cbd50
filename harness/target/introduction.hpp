#pragma once

#include <string>

#include "harness/target/target.hpp"

namespace sils {

/// What a Markdown file says before its first requirement, where terms are usually defined. Empty for an
/// import.
std::string introduction_of(const Target& target);

}  // namespace sils
