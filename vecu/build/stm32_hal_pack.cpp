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

/// These ranges serve all families.
std::vector<runtime::ChipMemory> chip_memory() {
  return {{{0x0800'0000, 0x20'0000}, true},
          // The factory's data: the size of the flash, the unique number, and calibration values.
          {{0x08FF'F000, 0x1000}},
          {{0x0BFA'0000, 0x1000}},
          {{0x1FF0'0000, 0x10'0000}},
          {{0x4000'0000, 0x9'0000}},
          // The bit-band aliases, and peripherals of the L5.
          {{0x4200'0000, 0x60'0000}},
          {{0x4402'0000, 0x2000}},
          {{0x4800'0000, 0x3'0000}},
          {{0x5000'0000, 0x7'0000}},
          // The H7 has these.
          {{0x5200'0000, 0x1'0000}},
          {{0x5800'0000, 0x3'0000}},
          {{0x5C00'1000, 0x1000}},
          // The unit for debugging, in which firmware stops its watchdogs.
          {{0xE004'2000, 0x3000}}};
}

}  // namespace

SupportPack stm32_hal_pack() {
  return {.name = kStm32Hal,
          .folder = "stm32_hal",
          .chip_memory = chip_memory(),
          .needs = kCortexM,
          .needs_32_bits = true,
          .unmodelled_prefix = "HAL_",
          .replaces = is_hal_source};
}

}  // namespace sils::build
