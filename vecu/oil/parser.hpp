#pragma once

#include "vecu/oil/node.hpp"
#include "vecu/oil/tokens.hpp"

namespace sils::oil {

/// Returns a node whose children are the objects. The parts of each object are joined, and it has the
/// defaults of the IMPLEMENTATION section. Throws `InputError`.
Node parse_objects(const Tokens& tokens);

}  // namespace sils::oil
