#pragma once

#include "harness/adequacy/races/firmware_code.hpp"

namespace sils::adequacy {

/// One way to let a handler or a task arrive between two accesses, in one run of one case.
struct Arrival {
  using Timing = runtime::Preemption::Timing;
  using Position = runtime::Preemption::Position;

  /// This is the number of the case and its ECU in the search.
  std::size_t subject = 0;
  std::string by;
  std::string interrupted;
  Timing timing = Timing::kSlow;
  Tick shift = 0;
  Position position = Position::kAfter;
  std::uint32_t bytes_done = 0;
  LoggedAccess access;
  /// The log suggests that the other side makes the first of these accesses, and the second comes after it.
  LoggedAccess other;
  LoggedAccess next;
  /// After this access, the interrupted code has done its work on shared memory.
  LoggedAccess last;
  /// This says on how many of the two sides of the place a shared value changes.
  unsigned changes = 0;
  /// Arrivals have the same pattern if both sides take the same paths, and change the same bytes.
  std::uint64_t pattern = 0;
  /// The seed decides this number, which orders arrivals that look equally good.
  std::uint64_t lot = 0;
  /// A run of the case takes about this many times as long as a run of a usual case.
  std::size_t cost = 1;

  /// A control shifts the time as the arrival does, but the other side does not come into the middle of the
  /// job.
  enum class Variant : std::uint8_t {
    kItself,
    kControlBefore,
    kControlAfter,
    /// Here the other side comes into the job, but before the first of the two accesses.
    kControlPrevious,
    /// A stall in a critical section also keeps other code waiting. This control stalls at the next access.
    kControlNext
  };

  [[nodiscard]] runtime::Preemption preemption() const;
  [[nodiscard]] runtime::Preemption preemption(Variant variant) const;
};

struct ArrivalSource {
  FirmwareCode* code = nullptr;
  std::size_t subject = 0;
  std::uint64_t seed = 0;
  /// Of the moments at which both sides do the same, this many are kept.
  std::size_t most_alike = 1;
};

/// Finds the arrivals in the log of an undisturbed run. The log has only shared accesses.
std::vector<Arrival> find_arrivals(const AccessLog& log, const ArrivalSource& source);

/// Code can take other paths when it is interrupted. Returns the arrivals that the log of a run with only the
/// arrival `tried` shows, with the same timing.
std::vector<Arrival> find_further_arrivals(const AccessLog& log, const Arrival& tried, FirmwareCode& code);

/// Returns a number that depends on both arguments, and looks random.
std::uint64_t mixed(std::uint64_t first, std::uint64_t second);

}  // namespace sils::adequacy
