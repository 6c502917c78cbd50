#include "bus/trace/bytes.hpp"
#include "bus/trace/trace_file.hpp"
#include "bus/trace/trace_records.hpp"

namespace sils::trace {

TraceWriter::TraceWriter(const std::filesystem::path& file, const TraceHeader& header)
    : file_(file), signals_(header.signals), digest_(header), finder_(header.signals.size()) {
  std::string start(kMagic);
  append_bytes(start, kFormat);
  file_.write(start);
  write_record(kHeaderRecord, encode_header(header));
}

void TraceWriter::add_marker(const Marker& marker) {
  digest_.add_marker(marker);
  if (marker.kind == Marker::Kind::kEnd) write_chunk();
  std::string payload;
  append_bytes(payload, marker.kind, marker.subject, marker.tick);
  write_record(kMarkerRecord, payload);
}

void TraceWriter::add_samples(const SampleBlock& samples) {
  digest_.add_samples(samples);
  for (Tick first = samples.first; first < samples.end();) {
    const Tick count =
        samples.changed ? std::min(samples.end() - first, ChangeChunk::kMostTicks - chunk_.ticks) : 1;
    finder_.follow(samples.slice(first, first + count), [this](Tick /*tick*/, SignalId id, Value value) {
      chunk_.changes.push_back({static_cast<std::uint32_t>(chunk_.ticks), id, value});
    });
    first += count;
    chunk_.ticks += count;
    if (chunk_.ticks == ChangeChunk::kMostTicks || chunk_.changes.size() >= ChangeChunk::kUsualChanges ||
        frames_.size() >= kUsualFrameBytes)
      write_chunk();
  }
}

void TraceWriter::add_frames(std::span<const can::CanFrame> frames) {
  digest_.add_frames(frames);
  for (const can::CanFrame& frame : frames) {
    if (frames_.size() >= 2 * kUsualFrameBytes) write_chunk();
    // The time since the frame before repeats, and so it compresses well.
    append_bytes(frames_, frame.end_ns - std::exchange(latest_frame_ns_, frame.end_ns), frame.key, frame.bus,
                 frame.length, frame.flags);
    frames_.append(frame.data.begin(), frame.data.begin() + frame.length);
  }
}

void TraceWriter::finish() {
  write_chunk();
  write_record(kDigestRecord, digest_.hex());
  file_.commit();
}

void TraceWriter::write_chunk() {
  if (!frames_.empty()) write_record(kFramesRecord, frames_);
  frames_.clear();
  if (chunk_.ticks != 0) write_record(kSamplesRecord, encode_chunk(chunk_, signals_));
  chunk_.ticks = 0;
  chunk_.changes.clear();
}

void TraceWriter::write_record(char kind, const std::string& content) {
  const std::string payload = is_compressed(kind) ? compress_record(content) : content;
  std::string head(1, kind);
  append_bytes(head, static_cast<std::uint32_t>(payload.size()));
  file_.write(head);
  file_.write(payload);
}

}  // namespace sils::trace
