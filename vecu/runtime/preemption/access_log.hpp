#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "vecu/runtime/preemption/preemption_plan.hpp"

namespace sils::runtime {

/// The layout is the same in 32- and 64-bit programs.
struct LoggedAccess {
  enum Flag : std::uint8_t {
    kWrite = 1,
    kAtomic = 2,
    /// Interrupts were off, or some priorities were masked.
    kMasked = 4,
    /// All bytes that were read or written are zero.
    kZero = 8,
    /// The access is by a handler that the code has triggered itself, so the handler cannot come late.
    kTriggered = 16,
    /// These two entries are no accesses. They enclose what happens at the place of a pre-emption,
    /// and their `occurrence` is its position in the plan.
    kArrival = 32,
    kReturn = 64
  };
  static constexpr std::uint32_t kChangeBits = 32;

  std::uint64_t address = 0;
  std::uint32_t size = 0;
  /// This is the offset of the code in the library.
  std::uint32_t place = 0;
  std::uint32_t tick = 0;
  std::uint32_t job = 0;
  /// A write has a bit for each byte that it changed. In a longer write, a bit stands for several bytes.
  std::uint32_t changes = 0;
  /// This counts the accesses of this context, place and address in the tick, from 1.
  std::uint16_t occurrence = 0;
  std::uint8_t context = 0;
  std::uint8_t flags = 0;

  [[nodiscard]] bool has(Flag flag) const { return (flags & flag) != 0; }
  [[nodiscard]] bool is_unnamed() const { return (address & kUnnamedData) != 0; }
  /// The addresses of the stack and the heap can differ between runs, so they all count as 0.
  [[nodiscard]] std::uint64_t stable_address() const { return is_unnamed() ? 0 : address; }
  [[nodiscard]] RegisterRange range() const { return {address, size}; }
  [[nodiscard]] std::uint32_t change_bit(std::uint64_t byte) const {
    return 1U << (size <= kChangeBits ? byte : byte * kChangeBits / size);
  }
};

struct LoggedContext {
  std::string name;
  bool is_handler = false;
  bool is_periodic = false;
  /// This is a handler's priority at its latest run.
  int priority = 0;
};

struct AccessLog {
  std::vector<LoggedContext> contexts;
  std::vector<LoggedAccess> accesses;
  /// The log became full, so it lacks the rest of the run.
  bool is_cut = false;
  /// This also counts the accesses that were left out.
  std::uint64_t all_accesses = 0;

  /// Returns the size of the log, and copies the log to `buffer` if it fits.
  [[nodiscard]] std::size_t write(std::span<char> buffer) const;
  /// The code under test could have changed the bytes. If they are no valid log, the result is empty and cut.
  static AccessLog read(std::string_view bytes);
};

/// Fills a log. Of the accesses that a loop repeats, it keeps only the first few.
class AccessLogWriter {
 public:
  /// Returns the number of the context that has this name.
  std::uint8_t enter(const LoggedContext& context);
  /// Returns false if the access is left out.
  bool add(LoggedAccess access);
  /// Adds an entry that does not count as a further occurrence.
  bool add_uncounted(const LoggedAccess& access);
  /// Repeated accesses are kept again from now on, because another context may have come between.
  void start_afresh() { ++generation_; }

  [[nodiscard]] AccessLog& log() { return log_; }
  [[nodiscard]] const AccessLog& log() const { return log_; }

 private:
  struct Repeats {
    std::uint32_t tick = 0;
    std::uint32_t in_tick = 0;
    std::uint32_t generation = 0;
    std::uint32_t in_generation = 0;
  };

  AccessLog log_;
  std::unordered_map<std::uint64_t, Repeats> repeats_;
  std::uint32_t generation_ = 0;
};

}  // namespace sils::runtime
