#pragma once

#include "vecu/init/code_analysis.hpp"

namespace sils::init {

/// Adds the packs for an operating system and for the STM32 HAL, and leaves out the sources that they stand
/// in for. `roots` are the folders to search, the nearest first.
void choose_packs(std::span<const std::filesystem::path> roots, CodeAnalysis& analysis);

/// Returns the macro with which the project selects its STM32, or nothing if the files do not say.
std::optional<std::string> find_stm32_device(std::span<const std::filesystem::path> roots);

}  // namespace sils::init
