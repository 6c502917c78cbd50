#pragma once

#include <string>

#include "bus/base/encoding.hpp"

/// These functions remove comments and the white space that has no effect. Approvals hash the results, so
/// they must never change.
namespace sils::assurance {

/// Returns all of a source in which the comments cannot be found with certainty.
std::string without_layout(const std::string& bytes, const Encoding& encoding);

/// Use this only to check an approval of scheme 1. It can treat code as a comment.
std::string without_layout_in_scheme_1(std::string code);

}  // namespace sils::assurance
