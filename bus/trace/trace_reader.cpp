#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "bus/base/input_error.hpp"
#include "bus/trace/trace_file.hpp"
#include "bus/trace/trace_records.hpp"

namespace sils::trace {
namespace {

constexpr std::size_t kMarkerBytes = 13;
constexpr std::size_t kFrameHeadBytes = 16;

/// The caller has checked the length.
template <class T>
T take(std::string_view& bytes) {
  T number{};
  const std::string_view head = bytes.substr(0, sizeof number);
  std::memcpy(&number, head.data(), head.size());
  bytes.remove_prefix(head.size());
  return number;
}

std::size_t mask_bytes(std::size_t width) { return (width / 8) + 1; }

}  // namespace

TraceReader::TraceReader(const std::filesystem::path& file)
    : shown_name_(display_path(file)),
      descriptor_(os::open_for_reading(file)),
      format_(read_format()),
      header_(read_header()),
      digest_(header_, format_ == 1),
      sample_(header_.signals.size()) {}

std::uint32_t TraceReader::read_format() {
  std::string start(kMagic.size() + sizeof kFormat, '\0');
  os::read_up_to(descriptor_.get(), start.data(), start.size());
  if (!start.starts_with(kMagic)) Origin{shown_name_, 0, ""}.fail("not a sils trace");
  std::string_view version = std::string_view(start).substr(kMagic.size());
  const auto format = take<std::uint32_t>(version);
  if (format == 0 || format > kFormat) {
    Origin{shown_name_, 0, ""}.fail(
        fmt::format("this version of sils reads trace formats 1 to {}, not {}", kFormat, format));
  }
  return format;
}

TraceHeader TraceReader::read_header() {
  const Record record = read_record();
  if (record.kind != kHeaderRecord) fail("it has no header");
  return decode_header(record.payload, shown_name_);
}

std::string TraceReader::read_into(TraceSink& sink) {
  while (read_part(sink)) {
  }
  return digest_.hex();
}

bool TraceReader::read_part(TraceSink& sink) {
  const Record record = read_record();
  if (record.kind == kMarkerRecord) {
    const Marker marker = decode_marker(record.payload);
    digest_.add_marker(marker);
    sink.add_marker(marker);
  } else if (record.kind == kFramesRecord) {
    const std::vector<can::CanFrame> frames = decode_frames(record.payload);
    digest_.add_frames(frames);
    sink.add_frames(frames);
  } else if (record.kind == kSamplesRecord) {
    format_ == 1 ? read_masked_samples(record.payload, sink) : read_chunk(record.payload, sink);
  } else if (record.kind != kDigestRecord) {
    fail("it contains a record of an unknown kind");
  } else if (record.payload != digest_.hex()) {
    fail("its content does not match its digest");
  }
  return record.kind != kDigestRecord;
}

void TraceReader::read_chunk(std::string_view payload, TraceSink& sink) {
  const std::optional<ChangeChunk> chunk = decode_chunk(payload, header_.signals);
  if (!chunk) fail("a record of samples is not valid");
  const Tick start = sample_count_;
  for (const ChangeChunk::Change& change : chunk->changes) {
    hold_sample_until(start + change.tick, sink);
    sample_[change.signal] = change.value;
    changed_.push_back(change.signal);
  }
  hold_sample_until(start + chunk->ticks, sink);
}

void TraceReader::read_masked_samples(std::string_view payload, TraceSink& sink) {
  while (!payload.empty()) {
    if (payload.size() < mask_bytes(sample_.size())) fail("a sample is incomplete");
    const std::string_view mask = payload.substr(0, mask_bytes(sample_.size()));
    payload.remove_prefix(mask.size());
    const unsigned spare_flags = static_cast<unsigned char>(mask.back()) >> (sample_.size() % 8);
    if (spare_flags != 0) fail("a sample refers to a signal that the header does not have");
    for (SignalId signal = 0; signal < sample_.size(); ++signal) {
      if ((static_cast<unsigned char>(mask[signal / 8]) & (1U << (signal % 8))) == 0) continue;
      if (payload.size() < sizeof(Value)) fail("a sample is incomplete");
      sample_[signal] = take<Value>(payload);
      changed_.push_back(signal);
    }
    hold_sample_until(sample_count_ + 1, sink);
  }
}

void TraceReader::hold_sample_until(Tick end, TraceSink& sink) {
  if (end == sample_count_) return;
  if (end - 1 > header_.time.longest_run()) fail("it is longer than any run");
  const SampleBlock block{sample_.data(), sample_.size(), sample_count_, end - sample_count_, changed_};
  digest_.add_samples(block);
  sink.add_samples(block);
  sample_count_ = end;
  changed_.clear();
}

void TraceReader::fail(std::string_view cause) const {
  Origin{shown_name_, 0, ""}.fail(fmt::format("the trace is damaged: {}", cause));
}

std::string TraceReader::read_bytes(std::size_t size) {
  std::string bytes(size, '\0');
  if (os::read_up_to(descriptor_.get(), bytes.data(), size) != static_cast<ssize_t>(size)) {
    fail("it is incomplete");
  }
  return bytes;
}

TraceReader::Record TraceReader::read_record() {
  const std::string head = read_bytes(1 + sizeof(std::uint32_t));
  std::string_view fields = head;
  const auto kind = take<char>(fields);
  const auto size = take<std::uint32_t>(fields);
  if (size > kLargestRecordBytes) fail("a record is too long");
  if (format_ == 1 || !is_compressed(kind)) return {kind, read_bytes(size)};
  std::optional<std::string> content = decompress_record(read_bytes(size));
  if (!content) fail("a record does not match its check digits");
  return {kind, std::move(*content)};
}

Marker TraceReader::decode_marker(std::string_view payload) const {
  if (payload.size() != kMarkerBytes) fail("a marker has the wrong length");
  const Marker marker{take<Marker::Kind>(payload), take<std::uint32_t>(payload), take<Tick>(payload)};
  const bool names_label = marker.kind == Marker::Kind::kLabel;
  if (marker.kind > Marker::Kind::kLive || (names_label && marker.subject >= header_.labels.size()) ||
      (marker.names_signal() && marker.subject >= header_.signals.size())) {
    fail("a marker refers to something that the header does not have");
  }
  return marker;
}

std::vector<can::CanFrame> TraceReader::decode_frames(std::string_view payload) {
  std::vector<can::CanFrame> frames;
  while (!payload.empty()) {
    if (payload.size() < kFrameHeadBytes) fail("a frame is incomplete");
    can::CanFrame frame{take<std::int64_t>(payload),  take<std::uint32_t>(payload),
                        take<std::uint16_t>(payload), take<std::uint8_t>(payload),
                        take<std::uint8_t>(payload),  {}};
    if (format_ != 1 && __builtin_add_overflow(frame.end_ns, latest_frame_ns_, &frame.end_ns))
      fail("the time of a frame is out of range");
    latest_frame_ns_ = frame.end_ns;
    if (!frame.is_well_formed() || frame.bus >= header_.buses.size())
      fail("it contains a frame that none of its buses could carry");
    if (payload.size() < frame.length) fail("a frame is incomplete");
    std::ranges::copy(payload.substr(0, frame.length), frame.data.begin());
    payload.remove_prefix(frame.length);
    frames.push_back(frame);
  }
  return frames;
}

}  // namespace sils::trace
