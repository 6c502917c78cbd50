#include "bus/trace/trace.hpp"

#include <algorithm>

namespace sils::trace {

TraceDigest::TraceDigest(const TraceHeader& header, bool always_hashes_rows) {
  if (header.signals.size() > kMostSignalsInRows && !always_hashes_rows)
    changes_.emplace(header.signals.size());
  samples_.add_number(static_cast<std::uint64_t>(header.time.step_ns));
  samples_.add_number(header.signals.size());
  for (const Signal& signal : header.signals) {
    samples_.add_text(signal.name);
    samples_.add_text(type_name(signal.type));
  }
}

void TraceDigest::add_marker(const Marker& marker) {
  markers_.add_number(static_cast<std::uint64_t>(marker.kind));
  markers_.add_number(marker.subject);
  markers_.add_number(static_cast<std::uint64_t>(marker.tick));
}

void TraceDigest::add_samples(const SampleBlock& samples) {
  sample_count_ += samples.count;
  if (changes_) {
    ChangeFinder& finder = *changes_;
    for (Tick tick = samples.first; tick < samples.end(); tick = samples.changed ? samples.end() : tick + 1)
      add_changes(samples.slice(tick, tick + 1), finder);
    return;
  }
  const auto bytes_in = [&](Tick ticks) {
    return static_cast<std::size_t>(ticks) * samples.width * sizeof(Value);
  };
  if (!samples.changed) {
    samples_.add_bytes(samples.values, bytes_in(samples.count));
    return;
  }
  constexpr Tick kMostCopies = 32;
  words_.clear();
  for (Tick copy = 0; copy < std::min(samples.count, kMostCopies); ++copy)
    words_.insert(words_.end(), samples.values, samples.values + samples.width);
  for (Tick left = samples.count; left > 0; left -= kMostCopies)
    samples_.add_bytes(words_.data(), bytes_in(std::min(left, kMostCopies)));
}

/// Hashes the tick of one sample, the number of its changes, and then the signal and the value of each.
void TraceDigest::add_changes(const SampleBlock& samples, ChangeFinder& finder) {
  words_.resize(2 * (samples.width + 1));
  Value* const changes = words_.data() + 2;
  Value* next = changes;
  finder.follow(samples, [&](Tick /*tick*/, SignalId id, Value value) {
    *next++ = id;
    *next++ = value;
  });
  const auto count = static_cast<std::size_t>(next - changes) / 2;
  if (count == 0) return;
  words_[0] = static_cast<Value>(samples.first);
  words_[1] = count;
  samples_.add_bytes(words_.data(), 2 * (count + 1) * sizeof(Value));
}

void TraceDigest::add_frames(std::span<const can::CanFrame> frames) {
  if (frames.empty()) return;
  (frames_ ? *frames_ : frames_.emplace()).add_bytes(frames.data(), frames.size_bytes());
}

std::string TraceDigest::hex() const {
  Hasher all;
  all.add_text(samples_.hex());
  all.add_text(markers_.hex());
  if (frames_) all.add_text(frames_->hex());
  if (changes_) all.add_number(static_cast<std::uint64_t>(sample_count_));
  return all.hex();
}

}  // namespace sils::trace
