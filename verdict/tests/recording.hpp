#pragma once

#include <algorithm>
#include <vector>

#include "verdict/judge.hpp"

namespace sils::test {

inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// A whole run, held in memory.
struct Recording {
  std::size_t width = 1;
  std::vector<Value> values;
  /// Labels, forces and releases, in order of time.
  std::vector<Marker> markers;
  /// These are in order of time too.
  std::vector<verdict::DoubtChange> doubts;
  std::vector<can::CanFrame> frames;
  bool has_end_marker = true;

  [[nodiscard]] SampleBlock samples() const {
    return {values.data(), width, 0, static_cast<Tick>(values.size() / width)};
  }
};

inline PointSource source_of(std::vector<Point> points) {
  class Reader final : public PointReader {
   public:
    explicit Reader(std::vector<Point> points) : points_(std::move(points)) {}
    std::optional<Point> next() override {
      return next_ < points_.size() ? std::optional(points_[next_++]) : std::nullopt;
    }

   private:
    std::vector<Point> points_;
    std::size_t next_ = 0;
  };
  return [points = std::move(points)] { return std::make_unique<Reader>(points); };
}

/// Streams a run through a `Judge` in blocks of the given sizes, taken in turn. Markers come as late as they
/// may.
inline std::vector<verdict::EvalResult> stream(const verdict::Expectations& expectations,
                                               const Recording& run,
                                               const std::vector<Tick>& block_sizes = {1}) {
  verdict::Judge judge(expectations);
  judge.add_marker({Marker::Kind::kStart, 0, 0});
  const SampleBlock all = run.samples();
  auto marker = run.markers.begin();
  auto doubt = run.doubts.begin();
  auto frame = run.frames.begin();
  std::size_t turn = 0;
  for (Tick first = 0; first < all.end();) {
    const Tick until = std::min(all.end(), first + block_sizes[turn++ % block_sizes.size()]);
    for (; marker != run.markers.end() && marker->tick < until; ++marker) judge.add_marker(*marker);
    for (; doubt != run.doubts.end() && doubt->tick < until; ++doubt) judge.add_doubt(*doubt);
    for (; frame != run.frames.end() && frame->delivery_tick(expectations.time) < until; ++frame)
      judge.add_frames({&*frame, 1});
    // A copy, so that a judge cannot get away with reading outside its block.
    const std::vector<Value> block(all.row(first), all.row(until));
    judge.add_samples({block.data(), run.width, first, until - first});
    first = until;
  }
  if (run.has_end_marker) judge.add_marker({Marker::Kind::kEnd, 0, all.end() - 1});
  return judge.finish();
}

}  // namespace sils::test
