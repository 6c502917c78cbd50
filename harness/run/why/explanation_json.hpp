#pragma once

#include "bus/base/json_output.hpp"
#include "harness/run/why/explanation.hpp"

namespace sils::run {

/// The command, the console and the workbench all give this object.
Json explanation_json(const Explanation& explanation);

}  // namespace sils::run
