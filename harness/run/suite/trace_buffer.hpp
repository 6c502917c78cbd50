#pragma once

#include <vector>

#include "bus/trace/trace.hpp"

namespace sils::run {

/// Buffers the start of a trace until the verdict shows whether a file is needed.
class TraceBuffer final : public trace::TraceSink {
 public:
  static constexpr std::size_t kCapacityBytes = std::size_t{8} << 20U;

  /// Keeps its memory for the next case.
  void clear();

  [[nodiscard]] bool is_whole() const { return used_bytes_ <= kCapacityBytes; }

  void add_marker(const Marker& marker) override;
  void add_samples(const SampleBlock& samples) override;
  void add_frames(std::span<const can::CanFrame> frames) override;

  void copy_to(trace::TraceSink& sink) const;

 private:
  struct Piece {
    Tick count = 0;
    /// A held block keeps only this many changes. Any other block keeps its rows.
    std::optional<std::size_t> changes;
  };

  bool reserve(std::size_t bytes);

  std::vector<Piece> pieces_;
  std::vector<Value> values_;
  std::vector<SignalId> ids_;
  std::vector<Marker> markers_;
  std::vector<can::CanFrame> frames_;
  std::size_t width_ = 0;
  Tick sample_count_ = 0;
  std::size_t used_bytes_ = 0;
};

}  // namespace sils::run
