#pragma once

#include <deque>
#include <functional>
#include <map>

#include "bus/trace/trace_file.hpp"

namespace sils::trace {

/// Reads a trace with a column for every signal of every message on its buses. Signals that the run did not
/// record are decoded from the frames.
class DecodedTrace {
 public:
  /// Throws as `TraceReader` does.
  explicit DecodedTrace(std::filesystem::path file);

  [[nodiscard]] const TraceHeader& header() const { return header_; }
  /// Streams the whole trace and returns its digest. It may be called again.
  std::string read_into(TraceSink& sink) const;
  /// Returns a function that works like `TraceReader::read_part`. The sink and this object must outlive it.
  [[nodiscard]] std::function<bool()> start_reading(TraceSink& sink) const;

 private:
  struct Column {
    SignalId id = 0;
    std::uint32_t signal = 0;
  };
  struct Message {
    const can::DbcMessage* described = nullptr;
    std::vector<Column> columns;
  };
  class FrameDecoder;

  void require_unchanged(const TraceReader& reader) const;

  std::filesystem::path file_;
  TraceHeader header_;
  std::size_t recorded_width_;
  /// The key is the bus and the frame's key.
  std::map<std::pair<std::size_t, std::uint32_t>, Message> messages_;
};

}  // namespace sils::trace
