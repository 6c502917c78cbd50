#pragma once

#include "bus/kind/spec.hpp"
#include "vecu/spec/ecu_spec.hpp"

namespace sils::bind {

/// Builds the model, and returns what the compiler, the linker and the loader read. Throws `InputError`.
kind::InputFiles find_model_files(const spec::EcuSpec& model, const std::filesystem::path& products);

}  // namespace sils::bind
