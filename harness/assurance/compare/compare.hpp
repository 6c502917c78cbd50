#pragma once

#include <array>

#include "harness/assurance/compare/alignment.hpp"
#include "harness/run/plot/lane.hpp"

/// `sils compare`: file A takes the place of a baseline, and file B that of a run.
namespace sils::assurance {

struct CompareRequest {
  std::string a;
  std::string b;
  /// See `pair_signals`.
  std::vector<std::string> signals;
  std::vector<std::string> ignored;
  /// Each entry is "SIGNAL=AMOUNT", or only an amount for all signals. A signal can be a shell pattern.
  std::vector<std::string> tolerances;
  std::vector<std::string> relative_tolerances;
  double time_tolerance_seconds = 0;
  double from_seconds = 0;
  std::optional<double> to_seconds;
  SampleTimes sample_times = SampleTimes::kAutomatic;
  /// One entry applies to each file that can use it. Two entries are for A and for B.
  std::vector<std::string> sheets;
  std::vector<std::string> time_columns;
  std::vector<double> time_scales;
  std::string encoding;
  bool is_plotted = false;
};

/// In all arrays of two, A comes first.
struct ComparedSignal {
  std::array<Signal, 2> declared;
  std::array<Continuation, 2> continuations;
  double tolerance = 0;
  double relative_tolerance = 0;
};

struct Difference {
  enum class Kind : std::uint8_t {
    kValue,
    /// One file has no samples of the signal.
    kMissing,
    /// The signal, or the whole file if no signal is named, starts later or ends earlier in one file.
    kStart,
    kEnd
  };

  Kind kind = Kind::kValue;
  std::int64_t time_ns = 0;
  std::string signal;
  /// The position in `RecordingComparison::signals`.
  std::optional<std::size_t> compared;
  std::array<std::optional<Number>, 2> values;
  /// This is the file that lacks something, or the one that has no sample at that time.
  std::optional<std::size_t> lacking;
};

struct RecordingComparison {
  std::array<std::string, 2> files;
  std::array<std::int64_t, 2> ends_ns{};
  /// The times that were compared.
  std::int64_t from_ns = 0;
  std::int64_t to_ns = 0;
  std::vector<ComparedSignal> signals;
  std::vector<std::string> only_in_a;
  std::vector<std::string> only_in_b;
  std::optional<Difference> difference;
  /// There are lanes only if the request asked for a plot.
  std::vector<run::Lane> lanes;
};

/// Throws `InputError` if a file cannot be read, or if nothing would be compared.
RecordingComparison compare_recordings(const CompareRequest& request);

}  // namespace sils::assurance
