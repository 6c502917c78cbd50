#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "bus/signal/signal.hpp"
#include "bus/signal/time.hpp"

namespace sils::assurance {

/// Contains a part of a run as the changes of each signal. The part moves on through the run, so that a long
/// run needs no more memory than a short one.
struct TraceChanges {
  struct Change {
    Tick tick = 0;
    /// Between two samples of a recording, the true value may be this far from `value`. The number is
    /// negative if the next sample is lower.
    double uncertainty = 0;
    Number value = 0;
  };
  struct Series {
    std::string name;
    /// A run starts with a change at tick 0.
    std::vector<Change> changes;
    /// A signal of a recording can end before the other signals do.
    Tick last_tick = kNever;
    /// While the value is uncertain, it only moves towards the next sample.
    bool is_stepped = false;
  };

  /// This is the last sample that has been read.
  Tick last_tick = -1;
  std::vector<Series> signals;
  /// Appends more of the run, and returns false at its end. It is null once the whole run has been read.
  std::function<bool(TraceChanges&)> source;

  /// Opens a trace, or the CSV file of an old baseline. The signals include those that are recorded only in
  /// frames. This and all reading throw `InputError`.
  static TraceChanges open(const std::filesystem::path& file);
  static TraceChanges open_trace(const std::filesystem::path& file);

  void read_more() {
    if (!source(*this)) source = nullptr;
  }
  /// Keeps only what is needed for the values from `tick` on.
  void forget_before(Tick tick);
  /// Reads the rest of the run only to return its last tick.
  Tick skip_to_end();
};

/// Returns the hash that a baseline's record has for its file.
std::string hash_of_changes_file(const std::filesystem::path& file);

}  // namespace sils::assurance
