#pragma once

#include <array>
#include <cstdint>

namespace sils::inline signal {

/// Firmware, or its pack, has found this while it ran. The layout is the same in 32- and 64-bit programs.
struct FirmwareWarning {
  /// This is an offset in the component's library, or 0.
  alignas(8) std::uint64_t place = 0;
  std::uint16_t component = 0;
  /// The text is then only the name of what is not modelled.
  std::uint8_t is_unmodelled_call = 0;
  /// A zero ends a shorter text.
  std::array<char, 309> text{};

  bool operator==(const FirmwareWarning&) const = default;
};

}  // namespace sils::inline signal
