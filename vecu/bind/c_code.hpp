#pragma once

#include "bus/kind/built.hpp"
#include "bus/kind/spec.hpp"
#include "vecu/bind/bound_ecu.hpp"

/// Access to a component's C code, for coverage, mutation, the debugger and the variable inspector.
namespace sils::bind {

/// Returns null for a component that is not compiled from C or C++ by a target's recipe.
const spec::EcuSpec* c_code_of(const kind::Spec& component);
/// The component must have C code.
const BoundEcu& c_code_of(const kind::Built& component);

/// Makes a component from changed C code, such as code with other compiler flags.
std::shared_ptr<const kind::Spec> component_of(spec::EcuSpec code);

/// Stands in for a variable of code that has not been written yet.
kind::Variable unchecked_variable(const spec::EcuSpec& code, const std::string& path);

}  // namespace sils::bind
