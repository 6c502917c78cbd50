#pragma once

#include <map>

#include "bus/trace/trace.hpp"
#include "harness/run/plot/outline.hpp"

namespace sils::run {

/// Keeps what a plot of a whole run shows. Its memory does not grow with the run's length.
class Overview final : public trace::TraceSink {
 public:
  /// A long run has between half of this number of columns and this number.
  static constexpr Tick kMostColumns = 640;

  Overview(const trace::TraceHeader& header, const std::vector<SignalId>& signals);

  void add_marker(const Marker& marker) override;
  void add_samples(const SampleBlock& samples) override;

  [[nodiscard]] Tick size() const { return size_; }
  [[nodiscard]] const std::map<LabelId, Tick>& labels() const { return labels_; }
  [[nodiscard]] Outline outline(SignalId id) const;

 private:
  struct Lane {
    Type type = Type::kF64;
    std::vector<Outline::Column> columns;
  };

  void double_column_width();

  std::map<SignalId, Lane> lanes_;
  std::map<LabelId, Tick> labels_;
  Tick column_width_ = 1;
  Tick size_ = 0;
};

}  // namespace sils::run
