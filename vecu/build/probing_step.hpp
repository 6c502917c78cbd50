#pragma once

#include "vecu/build/ecu_builder.hpp"
#include "vecu/build/step_record.hpp"

namespace sils::build {

/// Makes a step that compiles a source give the object file of an observed build.
void add_probing(BuildStep& step, std::uint32_t unit, const Compiler& compiler, const BuildRecipe& recipe);

}  // namespace sils::build
