#pragma once

#include <array>

#include "harness/assurance/compare/recording.hpp"
#include "harness/assurance/gate/changes.hpp"

/// Two recordings can have different sample times. These functions put both on a grid of one nanosecond.
namespace sils::assurance {

/// Says whose sample times count.
enum class SampleTimes : std::uint8_t { kAutomatic, kOfA, kOfB, kOfBoth };

/// Says how one file's signal is continued to the times at which it has no sample.
struct Continuation {
  enum class Gap : std::uint8_t {
    /// The last value holds.
    kHeld,
    /// The value stays as near to the last value as the steps between the surrounding samples allow.
    kNear,
    kUnknown
  };

  Gap gap = Gap::kHeld;
  Sampling sampling;
  /// The signal has a value from `begin_ns` to `end_ns`.
  std::int64_t begin_ns = 0;
  std::int64_t end_ns = 0;
  /// The signal does not turn between two samples. Only `kNear` uses this.
  bool is_stepped = false;
};

/// Returns the continuation of each chosen signal, for A and for B.
std::array<std::vector<Continuation>, 2> align(const std::array<Recording::Timing, 2>& timings,
                                               SampleTimes times);

struct AlignedSignal {
  std::string name;
  Continuation continuation;
  bool is_rounded_to_f32 = false;
};

/// A tick of the result is one nanosecond. The recording must outlive the result.
TraceChanges aligned_changes(const Recording& recording, const std::vector<AlignedSignal>& signals);

}  // namespace sils::assurance
