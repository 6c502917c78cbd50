#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <string_view>

#include "harness/engine/kernel/plan.hpp"
#include "harness/engine/kernel/stimulus.hpp"

/// This is the protocol between `sils` and `sils-worker`. Layouts are the same in 32- and 64-bit programs.
///
/// On the control socket, `sils` sends a `Plan` with its `Confinement`, and then one `Request` for each case.
/// Each message starts with its length. The worker answers each message with a `Reply`. Samples, CAN frames
/// and the `Report` go through shared memory.
namespace sils::engine::protocol {

inline constexpr int kControlDescriptor = 3;
inline constexpr int kMemoryDescriptor = 4;
/// The worker increments this event counter for each full block of samples or of frames.
inline constexpr int kDoorbellDescriptor = 5;
/// These are a Landlock rule set, and a socket for the seccomp filter's listener. Both are closed before a
/// library loads.
inline constexpr int kFileRulesDescriptor = 6;
inline constexpr int kGateSocketDescriptor = 7;
/// This signal makes a case that has timed out report where its code is.
inline constexpr int kWatchdogSignal = SIGUSR2;

using MessageLength = std::uint32_t;

/// The worker is confined as far as the Linux kernel supports it.
struct Confinement {
  bool has_file_rules = false;
  std::vector<std::uint64_t> call_filter;
  bool has_call_gate = false;
};

/// Counts where a timer interrupted a case. Slot 0 is for the worker's own code. After it, each component has
/// a slot for itself and then one for each of its functions.
struct TimeProfile {
  static constexpr std::uint32_t kIntervalUs = 250;
  static constexpr std::size_t kSlots = 1024;

  alignas(8) std::int64_t processor_ns;
  std::array<std::uint32_t, kSlots> samples;
};

struct Request {
  Setup setup;
  Stimulus stimulus;
  /// A live case stops at its start, and then executes one `Order` after another.
  bool is_live = false;
  /// If this is true, the fork restores its ECUs' memory after the case, pauses, and takes the next such
  /// request.
  bool repeats = false;
  bool reads_probes = false;
  /// If this is set, the case fills in `Report::profile`. The value is the time until the first sample.
  std::optional<std::uint32_t> profile_delay_us;
  /// Observed builds log their work up to this tick, in the area of the probes.
  std::optional<Tick> observes_until;
};

/// A live run is always in a tick whose steps have been applied, either before or after the tick's sample.
struct Position {
  Tick tick = 0;
  bool is_sampled = false;

  [[nodiscard]] Tick half_ticks() const { return (2 * tick) + (is_sampled ? 1 : 0); }
  auto operator<=>(const Position&) const = default;
};

/// Selects frames of one bus as a CAN controller does. Without patterns, it selects all of them.
struct FrameFilter {
  struct Pattern {
    std::uint32_t key = 0;
    std::uint32_t mask = 0;
  };

  std::uint32_t bus = 0;
  std::vector<Pattern> patterns;

  [[nodiscard]] bool accepts(const can::CanFrame& frame) const {
    const auto fits = [&](const Pattern& pattern) { return ((frame.key ^ pattern.key) & pattern.mask) == 0; };
    return frame.bus == bus && (patterns.empty() || std::ranges::any_of(patterns, fits));
  }
};

struct Order {
  struct Write {
    Tick tick = 0;
    ManualStep step;
  };
  struct Peek {
    std::uint32_t component = 0;
    /// This is the argument for `Component::peek`.
    std::string location;
  };
  static constexpr std::size_t kMostPeeks = 4096;
  struct Until {
    Condition condition;
    /// These are the values that `prev` gives.
    std::vector<Recall> recalls;
    /// The worker collects those values from the first tick, and evaluates the condition from the second.
    Tick first_watched = 0;
    Tick first_evaluated = 0;
    /// If this is set, the delivery of such a frame takes the place of the condition.
    std::optional<FrameFilter> frames;
    /// If this is true, the end of the session's UDS request takes that place.
    bool awaits_response = false;
  };

  /// A checkpoint is a copy of the live case that waits. The numbers are chosen by `sils`.
  struct Checkpoints {
    /// All other checkpoints end.
    std::vector<std::uint32_t> kept;
    /// The case either makes this checkpoint and sets `has_ended` if it could, or ends and lets it continue.
    std::uint32_t number = 0;
    bool resumes = false;
  };

  Setup setup;
  /// The run advances to `stop`, or to the first sample that satisfies `until`, and applies the writes on the
  /// way.
  std::vector<Write> writes;
  std::optional<Position> stop;
  std::optional<Until> until;
  /// An order without `stop` only reads, and returns pairs instead of samples. For each peek, the pair is its
  /// value and whether it could be read. Without peeks, each signal has a pair: its value and whether it is
  /// forced.
  std::vector<Peek> peeks;
  /// An order with this member does nothing else.
  std::optional<Checkpoints> checkpoints;
};

struct Reply {
  std::int32_t wait_status = 0;
  /// The case started processes that are still running, and that could access the next case's memory.
  std::int32_t left_processes = 0;
  /// The reply comes from a fork that waits for its next order or its next request.
  std::int32_t is_paused = 0;
};

enum class ErrorKind : std::uint8_t { kNone, kSetup, kComponent };
enum class Fault : std::uint8_t { kOther, kNullPointer, kStackOverflow, kUnmapped, kDivision };

struct Frame {
  alignas(8) std::uint64_t offset = 0;
  std::uint32_t component = 0;
};

template <std::size_t Capacity>
struct Text {  // NOLINT(*-member-init): the length says what counts
  std::uint32_t length = 0;
  std::array<char, Capacity> letters;

  void append(std::string_view text) {
    if (length < Capacity)
      length += static_cast<std::uint32_t>(text.copy(letters.data() + length, Capacity - length));
  }
  [[nodiscard]] std::string_view view() const {
    return {letters.data(), std::min<std::size_t>(length, Capacity)};
  }
};

/// The report is at the start of the shared memory. ECU code can overwrite it, so `sils` trusts no field.
/// Initialisation does not clear the arrays. Their lengths say which elements are valid.
struct Report {  // NOLINT(*-member-init)
  static constexpr std::size_t kMostFrames = 64;
  static constexpr std::size_t kMostThreads = 256;
  static constexpr std::size_t kMostWarnings = 256;

  alignas(8) std::atomic<Tick> samples_written = 0;
  alignas(8) Tick missed_tick = 0;
  /// After the case has ended, the checksum covers all samples and frames.
  alignas(8) std::uint64_t checksum = 0;
  /// This is the position of a live case. For a live case, `has_ended` means that `until` became true.
  alignas(8) std::atomic<Tick> half_ticks = 0;
  /// The code accessed this address, at which nothing is mapped.
  alignas(8) std::uint64_t fault_address = 0;
  std::atomic<std::uint32_t> blocks_written = 0;
  std::atomic<std::uint32_t> can_frames_written = 0;
  /// `sils` writes only these fields during a case. The worker sleeps on them when a ring is full.
  std::atomic<std::uint32_t> blocks_taken = 0;
  std::atomic<std::uint32_t> can_frames_taken = 0;
  std::uint32_t has_started = 0;
  std::uint32_t has_ended = 0;
  /// The value is the step's index plus one, or 0 if no step was missed.
  std::uint32_t missed_step = 0;
  std::int32_t signal = 0;
  std::uint32_t frame_count = 0;
  std::uint32_t thread_count = 0;
  std::uint32_t warning_count = 0;
  ErrorKind error_kind = ErrorKind::kNone;
  Fault fault = Fault::kOther;
  std::array<Frame, kMostFrames> frames;
  TimeProfile profile;
  Text<2048> error;
  /// Each component's name is followed by a line feed.
  Text<56'000> components;
  /// The union keeps the reports from being initialised.
  union Threads {
    Threads() {}  // NOLINT(*-member-init,*-use-equals-default)
    std::array<ThreadReport, kMostThreads> reports;
  } threads;
  union Warnings {
    Warnings() {}  // NOLINT(*-member-init,*-use-equals-default)
    std::array<FirmwareWarning, kMostWarnings> list;
  } warnings;
};

/// After the report comes the ring of CAN frames, and then that of the samples.
inline constexpr std::size_t kFrameRingOffset = std::size_t{1} << 18U;
inline constexpr std::uint32_t kFrameRingSize = 4096;
inline constexpr std::size_t kRingOffset = kFrameRingOffset + (kFrameRingSize * sizeof(can::CanFrame));
static_assert(sizeof(Report) <= kFrameRingOffset && std::atomic<Tick>::is_always_lock_free);

/// A block of the samples' ring is a list of records. Each record starts with this word.
struct RecordHead {
  static constexpr std::uint32_t kMostTicks = 1U << 15U;
  static constexpr std::uint32_t kRows = ~0U;
  static constexpr std::uint32_t kStatus = kRows - 1;
  static constexpr std::uint32_t kEndOfBlock = kRows - 2;

  /// This is the number of samples in the record. While the record is open, `Report::samples_written` limits
  /// it.
  std::uint32_t ticks = 0;
  /// For `kRows`, a row follows for each sample. For `kStatus`, a status column and its value follow. Any
  /// other number counts the changes of a sample that is then held. Each is a word with the id and a word
  /// with the value.
  std::uint32_t content = 0;
};

/// The samples' ring has two blocks, so that one is judged while the other is filled.
struct RingShape {
  static constexpr std::uint32_t kBlocks = 2;

  /// Handing over a block costs two context switches, which shows in the speed of smaller blocks.
  static std::size_t words_in_block(std::size_t signal_count) {
    return std::max<std::size_t>(std::size_t{1} << 17U, 2 * (signal_count + kMostVariables + 1));
  }
  static std::size_t memory_bytes(std::size_t signal_count) {
    return kRingOffset + (kBlocks * words_in_block(signal_count) * sizeof(Value));
  }

  RingShape(std::byte* memory, std::size_t signal_count, std::size_t sample_width)
      : frames(reinterpret_cast<can::CanFrame*>(memory + kFrameRingOffset)),
        values(reinterpret_cast<Value*>(memory + kRingOffset)),
        width(sample_width),
        block_words(words_in_block(signal_count)) {}

  [[nodiscard]] std::span<Value> block(std::uint32_t number) const {
    return {values + (std::size_t{number % kBlocks} * block_words), block_words};
  }

  can::CanFrame* frames;
  Value* values;
  std::size_t width;
  std::size_t block_words;
};

/// If an ECU has a probe, this area follows the rings. For each component, it contains the length and then
/// the bytes of the probe's reading. For observed builds, it contains their common log.
inline constexpr std::size_t kProbeBytes = std::size_t{1} << 28U;

inline std::size_t probe_offset(const Plan& plan) { return RingShape::memory_bytes(plan.initial.size()); }

inline std::size_t shared_memory_bytes(const Plan& plan) {
  const bool has_probe = std::ranges::any_of(
      plan.components, [](const ComponentPlan& component) { return component.own.has_probe; });
  return probe_offset(plan) + (has_probe ? kProbeBytes : 0);
}

}  // namespace sils::engine::protocol
