#include "harness/run/suite/trace_buffer.hpp"

namespace sils::run {

void TraceBuffer::clear() {
  pieces_.clear();
  values_.clear();
  ids_.clear();
  markers_.clear();
  frames_.clear();
  sample_count_ = 0;
  used_bytes_ = 0;
}

void TraceBuffer::add_marker(const Marker& marker) {
  if (reserve(sizeof marker)) markers_.push_back(marker);
}

void TraceBuffer::add_samples(const SampleBlock& samples) {
  const std::size_t count =
      samples.changed ? samples.changed->size() : static_cast<std::size_t>(samples.count) * samples.width;
  if (!reserve(sizeof(Piece) + (count * (sizeof(Value) + (samples.changed ? sizeof(SignalId) : 0))))) return;
  values_.reserve(kCapacityBytes / sizeof(Value));
  width_ = samples.width;
  sample_count_ = samples.end();
  if (samples.changed) {
    pieces_.push_back({samples.count, count});
    ids_.reserve(kCapacityBytes / sizeof(Value));
    ids_.insert(ids_.end(), samples.changed->begin(), samples.changed->end());
    for (const SignalId id : *samples.changed) values_.push_back(samples.values[id]);
  } else {
    pieces_.push_back({samples.count, std::nullopt});
    values_.insert(values_.end(), samples.values, samples.values + count);
  }
}

void TraceBuffer::add_frames(std::span<const can::CanFrame> frames) {
  if (!reserve(frames.size_bytes())) return;
  frames_.reserve(kCapacityBytes / sizeof(can::CanFrame));
  frames_.insert(frames_.end(), frames.begin(), frames.end());
}

void TraceBuffer::copy_to(trace::TraceSink& sink) const {
  sink.add_frames(frames_);
  for (const Marker& marker : markers_) {
    if (marker.kind != Marker::Kind::kEnd && marker.tick < sample_count_) sink.add_marker(marker);
  }
  std::vector<Value> held(width_);
  const Value* value = values_.data();
  const SignalId* ids = ids_.data();
  Tick first = 0;
  for (const Piece& piece : pieces_) {
    if (piece.changes) {
      const std::span<const SignalId> changed(std::exchange(ids, ids + *piece.changes), *piece.changes);
      for (const SignalId id : changed) held[id] = *value++;
      sink.add_samples({held.data(), width_, first, piece.count, changed});
    } else {
      sink.add_samples({value, width_, first, piece.count});
      value += static_cast<std::size_t>(piece.count) * width_;
    }
    first += piece.count;
  }
  if (!markers_.empty() && markers_.back().kind == Marker::Kind::kEnd) sink.add_marker(markers_.back());
}

bool TraceBuffer::reserve(std::size_t bytes) {
  if (is_whole()) used_bytes_ += bytes;
  return is_whole();
}

}  // namespace sils::run
