#include "vecu/build/stm32_hal_pack.hpp"

#include "bus/base/text.hpp"

namespace sils::build {
namespace {

/// The application has its own files for the board's set-up and for the time base.
bool is_hal_source(const std::filesystem::path& source) {
  const std::string name = source.stem();
  const bool is_of_application = contains(name, "_hal_msp") || contains(name, "_hal_timebase");
  return name.starts_with("stm32") && contains(name, "_hal") &&
         (!is_of_application || name.ends_with("_template"));
}

}  // namespace

SupportPack stm32_hal_pack() {
  return {.name = kStm32Hal,
          .folder = "stm32_hal",
          .chip_memory = {{{0x0800'0000, 0x20'0000}, true}, {{0x4000'0000, 0x8'0000}}},
          .needs = kCortexM,
          .needs_32_bits = true,
          .unmodelled_prefix = "HAL_",
          .replaces = is_hal_source};
}

}  // namespace sils::build
