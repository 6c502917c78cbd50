#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "bus/os/files.hpp"
#include "bus/trace/change_chunk.hpp"
#include "bus/trace/trace.hpp"

/// The `.trace` format, which docs/traces.md specifies.
namespace sils::trace {

class TraceWriter final : public TraceSink {
 public:
  TraceWriter(const std::filesystem::path& file, const TraceHeader& header);

  void add_marker(const Marker& marker) override;
  void add_samples(const SampleBlock& samples) override;
  void add_frames(std::span<const can::CanFrame> frames) override;
  /// The file does not appear before this call.
  void finish();

 private:
  static constexpr std::size_t kUsualFrameBytes = std::size_t{1} << 19U;

  /// Writes the waiting frames, and then the waiting samples.
  void write_chunk();
  void write_record(char kind, const std::string& content);

  os::AtomicFile file_;
  TracedSignals signals_;
  TraceDigest digest_;
  ChangeFinder finder_;
  ChangeChunk chunk_;
  std::string frames_;
  std::int64_t latest_frame_ns_ = 0;
};

/// Throws `InputError` for a file that is not a trace, is cut short or does not match its digest.
class TraceReader {
 public:
  explicit TraceReader(const std::filesystem::path& file);

  [[nodiscard]] const TraceHeader& header() const { return header_; }
  /// Streams the whole trace, once, and returns its digest.
  std::string read_into(TraceSink& sink);
  /// Streams the next part of the trace. Returns false at the end. Every block of samples is held.
  bool read_part(TraceSink& sink);

 private:
  struct Record {
    char kind = 0;
    std::string payload;
  };

  [[noreturn]] void fail(std::string_view cause) const;
  std::string read_bytes(std::size_t size);
  Record read_record();
  [[nodiscard]] Marker decode_marker(std::string_view payload) const;
  std::vector<can::CanFrame> decode_frames(std::string_view payload);
  std::uint32_t read_format();
  TraceHeader read_header();
  void read_chunk(std::string_view payload, TraceSink& sink);
  /// Format 1 stores its samples in this way.
  void read_masked_samples(std::string_view payload, TraceSink& sink);
  void hold_sample_until(Tick end, TraceSink& sink);

  std::string shown_name_;
  os::Descriptor descriptor_;
  std::uint32_t format_;
  TraceHeader header_;
  TraceDigest digest_;
  std::vector<Value> sample_;
  std::vector<SignalId> changed_;
  Tick sample_count_ = 0;
  std::int64_t latest_frame_ns_ = 0;
};

}  // namespace sils::trace
