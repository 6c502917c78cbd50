#pragma once

#include <array>
#include <cstdint>

#include "bus/signal/time.hpp"

namespace sils::inline signal {

/// Says where a thread of firmware waits. The layout is the same in 32- and 64-bit programs.
struct ThreadReport {
  enum class State : std::uint8_t {
    /// The thread did not wait when the run ended, so it is the code that ended the run.
    kRunning,
    kSleeping,
    kWaitingForInterrupt,
    /// It is in a loop that changes nothing.
    kPolling,
    /// It is in a loop, and has used the work of each tick.
    kWorking,
    kReturned,
    kResetting,
    /// In these states, another thread has the processor.
    kSuspended,
    kReady,
    kBlocked,
  };
  static constexpr std::size_t kMostFrames = 16;
  static constexpr std::size_t kMostReads = 4;
  /// An address with this bit is an offset in the component's library. Any other is that of a register.
  static constexpr std::uint64_t kInLibrary = std::uint64_t{1} << 63U;

  alignas(8) Tick since = 0;
  /// A sleeping thread goes on at this tick.
  Tick until = 0;
  /// These are offsets in the component's library, the innermost first. A zero ends the list.
  std::array<std::uint64_t, kMostFrames> frames{};
  /// The loop reads these addresses. A zero ends the list.
  std::array<std::uint64_t, kMostReads> reads{};
  /// The start-up polled this register between these ticks, and then went on although it never changed.
  std::uint64_t abandoned_register = 0;
  Tick abandoned_since = 0;
  Tick abandoned_until = 0;
  std::uint64_t abandoned_loop = 0;
  /// A zero ends a shorter name.
  std::array<char, 48> name{};
  std::uint16_t component = 0;
  State state = State::kRunning;
  /// These are flags, and not of type bool, because `sils` must be able to read any value.
  std::uint8_t has_interrupts_off = 0;
  /// An enabled interrupt has been waiting for a long time.
  std::uint8_t holds_interrupt_back = 0;
  std::uint8_t is_in_handler = 0;
  std::uint8_t is_in_init = 0;
  std::uint8_t is_task = 0;
  /// This is for a thread that does not have the processor.
  std::uint8_t has_run = 0;
  std::uint8_t is_stuck_in_start_up = 0;
  /// The thread is in an endless loop that is not its main loop, or has waited for most of the run.
  std::uint8_t seems_to_hang = 0;
  std::uint8_t has_power = 0;
  /// The thread has been in its main loop after an earlier power-up.
  std::uint8_t has_started_before = 0;
};

}  // namespace sils::inline signal
