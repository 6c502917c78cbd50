#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bus/signal/time.hpp"
#include "bus/trace/traced_signals.hpp"

namespace sils::trace {

/// The changes in a run of samples. docs/traces.md specifies its encoding, which is made to compress well.
struct ChangeChunk {
  static constexpr Tick kMostTicks = Tick{1} << 16U;
  /// A chunk ends with the sample at which it reaches this many changes.
  static constexpr std::size_t kUsualChanges = std::size_t{1} << 17U;

  struct Change {
    /// The tick counts from the start of the chunk.
    std::uint32_t tick = 0;
    SignalId signal = 0;
    Value value = 0;

    bool operator==(const Change&) const = default;
  };

  Tick ticks = 0;
  /// They are sorted by tick, and then by signal.
  std::vector<Change> changes;
};

std::string encode_chunk(const ChangeChunk& chunk, const TracedSignals& signals);
/// Returns nothing if the bytes are not a chunk for these signals.
std::optional<ChangeChunk> decode_chunk(std::string_view bytes, const TracedSignals& signals);

}  // namespace sils::trace
