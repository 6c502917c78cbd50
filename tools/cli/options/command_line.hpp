#pragma once

#include "tools/cli/commands.hpp"

namespace sils::cli {

/// Parses the call into `arguments`, and runs its command.
ExitStatus execute_command_line(int argc, char** argv, Arguments& arguments, Terminal& terminal);

}  // namespace sils::cli
