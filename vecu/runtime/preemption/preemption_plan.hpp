#pragma once

#include <string>
#include <vector>

#include "vecu/runtime/ecu_plan.hpp"

/// A context is a thread or a handler, and is known by its name. A job is one run of a handler, or what a
/// thread does between two waits, or in one lap of an endless loop.
namespace sils::runtime {

/// An address of data is the same in each run: an offset in the library with this bit, or a register.
inline constexpr std::uint64_t kLibraryData = std::uint64_t{1} << 63U;
/// An address with this bit is on a stack or on the heap, and has a meaning only within its own run.
inline constexpr std::uint64_t kUnnamedData = std::uint64_t{1} << 62U;

/// Moves an interrupt that is due to a place in the code. Masks and priorities still decide when it runs.
struct Preemption {
  enum class Timing : std::uint8_t {
    /// The handler that falls due `shift` ticks before `at` is held back until the place.
    kLate,
    /// The next run of a periodic handler comes at the place, and not at its own tick.
    kEarly,
    /// The code stays at the place for `shift` ticks, and whatever falls due arrives.
    kSlow
  };
  /// `kStart` needs no access: it is the first moment at which the interrupted context runs.
  enum class Position : std::uint8_t { kAfter, kBefore, kWithin, kStart };

  std::string by;
  std::string interrupted;
  Timing timing = Timing::kSlow;
  Tick shift = 0;

  /// The access is made by this code, which is given as offsets in the library.
  std::vector<RegisterRange> code;
  /// The access overlaps one of these ranges. Without ranges, any address counts.
  std::vector<RegisterRange> data;
  bool is_write = false;
  Position position = Position::kAfter;
  /// With `kWithin`, this many bytes of the access are done before the interrupt.
  std::uint32_t bytes_done = 0;
  /// Such accesses are counted from this tick on, and the first is number 1.
  Tick at = 0;
  std::uint32_t occurrence = 1;

  /// If this is not empty, a run in which the pre-emption does not happen ends with an error that starts so.
  std::string description;
};

struct PreemptionPlan {
  /// These are in the order of `VirtualEcu`'s function numbers.
  std::vector<std::string> function_names;
  std::vector<Preemption> preemptions;
  /// The accesses from the first of these ticks to the second are logged.
  Tick first_logged = 0;
  Tick last_logged = -1;
};

/// A handler that a pack supplies has no name in the ECU's code.
inline constexpr std::string_view kPackHandlerPrefix = "interrupt ";

}  // namespace sils::runtime
