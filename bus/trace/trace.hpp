#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "bus/base/hasher.hpp"
#include "bus/can/dbc.hpp"
#include "bus/can/frame.hpp"
#include "bus/signal/samples.hpp"
#include "bus/trace/traced_signals.hpp"

namespace sils::trace {

struct TraceBus {
  std::string name;
  std::shared_ptr<const can::Dbc> dbc;
};

/// What a trace says about itself, so that it can be read without its target.
struct TraceHeader {
  std::string target;
  std::string rig;
  std::string case_id;
  TimeBase time;
  TracedSignals signals;
  /// The index is the `LabelId`.
  std::vector<std::string> labels;
  std::vector<TraceBus> buses;
};

/// Receives a run's samples, markers and CAN frames, each in order of their ticks.
class TraceSink {
 public:
  TraceSink() = default;
  TraceSink(const TraceSink&) = delete;
  TraceSink(TraceSink&&) = delete;
  TraceSink& operator=(const TraceSink&) = delete;
  TraceSink& operator=(TraceSink&&) = delete;
  virtual ~TraceSink() = default;

  virtual void add_marker(const Marker& marker) = 0;
  virtual void add_samples(const SampleBlock& samples) = 0;
  /// Frames may arrive at any time before the samples at which they are delivered.
  virtual void add_frames(std::span<const can::CanFrame> /*frames*/) {}
};

/// Covers the step, the signals' names and types, and every sample, marker and frame. It does not depend on
/// how the samples were cut into blocks, nor on the case's name.
class TraceDigest final : public TraceSink {
 public:
  /// A wider trace is hashed by its changes, so that a constant signal costs nothing.
  static constexpr std::size_t kMostSignalsInRows = 64;

  /// Trace format 1 hashes rows at any width.
  explicit TraceDigest(const TraceHeader& header, bool always_hashes_rows = false);

  void add_marker(const Marker& marker) override;
  void add_samples(const SampleBlock& samples) override;
  void add_frames(std::span<const can::CanFrame> frames) override;
  [[nodiscard]] std::string hex() const;

 private:
  void add_changes(const SampleBlock& samples, ChangeFinder& finder);

  std::optional<ChangeFinder> changes_;
  std::vector<Value> words_;
  Tick sample_count_ = 0;
  Hasher samples_;
  Hasher markers_;
  /// This is created at the first frame.
  std::optional<Hasher> frames_;
};

}  // namespace sils::trace
