#pragma once

#include <span>
#include <string>
#include <vector>

#include "bus/samples.hpp"
#include "bus/trace/hasher.hpp"

namespace sils {

/// What a trace says about itself, so that it can be read without its target.
struct TraceHeader {
  std::string target;
  std::string rig;
  std::string case_id;
  TimeBase time;
  std::vector<Signal> signals;
  /// By `LabelId`.
  std::vector<std::string> labels;
};

/// Receives a run's samples and markers, each in order of time.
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
};

/// Covers the step, the signals' names and types, every sample and every marker. It does not depend on how
/// the samples were cut into blocks, nor on the case's name.
class TraceDigest final : public TraceSink {
 public:
  explicit TraceDigest(const TraceHeader& header);

  void add_marker(const Marker& marker) override;
  void add_samples(const SampleBlock& samples) override;
  [[nodiscard]] std::string hex() const;

 private:
  Hasher samples_;
  Hasher markers_;
};

}  // namespace sils
