#pragma once

#include "vecu/rewrite/assembly.hpp"
#include "vecu/rewrite/declarations.hpp"

namespace sils::rewrite {

/// Adds the calls that count a function's work and end the laps of its loops, and rewrites its assembly. The
/// work depends only on the source, so it is the same with each compiler. `identity` tells the
/// function from others of its name.
FunctionOutline add_time_hooks(const FunctionSource& function, const std::string& identity, Tokens& tokens,
                               AssemblyRewriter& assembly);

}  // namespace sils::rewrite
