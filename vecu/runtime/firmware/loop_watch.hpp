#pragma once

#include <array>
#include <vector>

#include "bus/signal/thread_report.hpp"
#include "vecu/platform/link.h"
#include "vecu/runtime/firmware/write_log.hpp"
#include "vecu/runtime/memory/ecu_memory.hpp"

namespace sils::runtime {

/// One run of a loop, as seen at the end of a lap.
struct LoopPlace {
  LoopPlace() = default;
  LoopPlace(const sils_lap_frame& lap, unsigned loop)
      : frame(lap.frame_pointer), number(loop), depth(loop % SILS_DEPTHS) {}

  [[nodiscard]] bool is_outside(const LoopPlace& other) const {
    return frame != other.frame ? frame > other.frame : depth < other.depth;
  }
  bool operator==(const LoopPlace&) const = default;

  std::uintptr_t frame = 0;
  unsigned number = 0;
  unsigned depth = 0;
};

/// Finds a loop that changes nothing. If the registers, the stack and all written memory are as they were at
/// an earlier lap, the code repeats itself until something changes from outside.
///
/// No hook comes before a write of the C library, or before GCC stores a struct that a function returns. So
/// the loop then makes one more round, after which all variables are compared.
///
/// The earlier lap is renewed at doubling intervals, as in Brent's algorithm. An outer loop takes precedence,
/// so that the code is not stopped in the middle of a calculation.
class LoopWatch {
 public:
  using Addresses = std::array<std::uintptr_t, ThreadReport::kMostReads>;

  /// Both arguments must outlive this object.
  LoopWatch(const FirmwarePlan& plan, const EcuMemory& memory);

  /// Forgets all laps. The first few laps are then not compared, because most loops are short.
  void stop();
  /// Takes this lap as the earlier one. `stack_end` is where the frames of the thread or handler end.
  void start(const sils_lap_frame& lap, const LoopPlace& place, const std::byte* stack_end);
  /// Returns true if the lap ends in the same state as the earlier one.
  bool repeats(const sils_lap_frame& lap, const LoopPlace& place, const std::byte* stack_end);

  /// While this is true, call the next two functions before each access outside the stack.
  [[nodiscard]] bool is_comparing() const { return is_comparing_; }
  void note_write(std::uintptr_t address, std::uintptr_t size) { writes_.add(address, size); }
  void note_read(std::uintptr_t address, bool is_volatile);
  void note_time_read() { has_read_again_ = is_comparing_; }

  /// Returns whether the code has read the time, or a volatile object twice, since the last call.
  bool take_sign_of_polling() { return std::exchange(has_read_again_, false); }
  /// Returns the volatile objects that the latest laps have read or, if there are none, the other objects.
  [[nodiscard]] const Addresses& reads() const { return reads_[reads_[1][0] != 0 ? 1 : 0]; }

 private:
  /// Returns true if a whole round has passed in which no variable changed.
  bool confirm();
  void renew(const sils_lap_frame& lap, const LoopPlace& place, const std::byte* stack_end);

  enum class Confirmation : std::uint8_t { kNotBegun, kBegun, kFailed };

  const FirmwarePlan* plan_;
  const EcuMemory* memory_;
  Confirmation confirmation_ = Confirmation::kNotBegun;
  std::vector<std::byte> data_;
  bool is_comparing_ = false;
  bool has_read_again_ = false;
  LoopPlace place_;
  std::vector<std::byte> stack_;
  WriteLog writes_;
  std::array<Addresses, 2> reads_{};
  /// These count the laps of the earlier lap's loop, and the laps of the loops inside it.
  std::uint64_t own_laps_ = 0;
  std::uint64_t own_interval_ = 1;
  std::uint64_t inner_laps_ = 0;
  std::uint64_t inner_interval_ = 1;
};

}  // namespace sils::runtime
