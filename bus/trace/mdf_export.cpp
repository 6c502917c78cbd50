// The MDF file has one data group with a time channel, a channel for each signal, and an event for each
// marker.

#include <fmt/format.h>

#include "bus/base/input_error.hpp"
#include "bus/mdf/format.hpp"
#include "bus/trace/bytes.hpp"
#include "bus/trace/decoded_trace.hpp"
#include "bus/trace/export.hpp"

namespace sils::trace {
namespace {

using std::uint16_t;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

using mdf::kBlockHeadBytes;
using mdf::kIdentificationBytes;
using mdf::Link;

std::string fields(const auto&... numbers) {
  std::string bytes;
  append_bytes(bytes, numbers...);
  return bytes;
}

std::string zeros(std::size_t count) {
  std::string bytes(count, '\0');
  return bytes;
}

std::string block_head(std::string_view id, uint64_t link_count, uint64_t data_bytes) {
  return std::string(id) +
         fields(uint32_t{0}, uint64_t{kBlockHeadBytes + (8 * link_count) + data_bytes}, link_count);
}

std::string block(std::string_view id, const std::vector<Link>& links, std::string data) {
  data += zeros((8 - (data.size() % 8)) % 8);
  std::string bytes = block_head(id, links.size(), data.size());
  for (const Link link : links) append_bytes(bytes, link);
  return bytes + data;
}

/// The start time stays 0, so that one trace always gives the same file.
std::string header_block(Link data_group, Link history, Link events, Link comment) {
  return block("##HD", {data_group, history, 0, 0, events, comment}, zeros(32));
}

uint32_t record_bytes(const TraceHeader& header) {
  uint32_t bytes = sizeof(double);
  for (const Signal& signal : header.signals) bytes += size_in_bytes(signal.type);
  return bytes;
}

struct Contents final : TraceSink {
  void add_marker(const Marker& marker) override { markers.push_back(marker); }
  void add_samples(const SampleBlock& samples) override {
    sample_count = static_cast<uint64_t>(samples.end());
  }

  std::vector<Marker> markers;
  uint64_t sample_count = 0;
};

/// The part of the file before the records. A block links only to earlier blocks, so lists are built
/// backwards.
class Description {
 public:
  Description(const TraceHeader& header, const Contents& contents) : header_(&header) {
    bytes_ = "MDF     4.10    sils    " + fields(uint32_t{0}, uint16_t{410});
    bytes_.resize(kIdentificationBytes + header_block(0, 0, 0, 0).size());
    const Link history = add_history();
    const Link events = add_events(contents.markers);
    const Link comment =
        add_text(fmt::format("case {} of target {}, on rig {}", header.case_id, header.target, header.rig));
    const Link group = add(
        block("##CG", {0, add_channels(), add_text(header.rig), 0, 0, 0},
              fields(uint64_t{0}, contents.sample_count, uint64_t{0}, record_bytes(header), uint32_t{0})));
    const auto data_group_for = [&](Link data) { return block("##DG", {0, group, data, 0}, zeros(8)); };
    const Link data_group = add(data_group_for(bytes_.size() + data_group_for(0).size()));
    bytes_ += block_head("##DT", 0, contents.sample_count * record_bytes(header));
    const std::string start = header_block(data_group, history, events, comment);
    bytes_.replace(kIdentificationBytes, start.size(), start);
  }

  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  Link add(const std::string& block_bytes) {
    bytes_ += block_bytes;
    return bytes_.size() - block_bytes.size();
  }

  Link add_text(const std::string& text) { return text.empty() ? 0 : add(block("##TX", {}, text + '\0')); }

  Link add_history() {
    const std::string tool =
        "<FHcomment><TX>Exported from a trace</TX><tool_id>sils</tool_id><tool_vendor>sils</tool_vendor>"
        "<tool_version>" SILS_VERSION "</tool_version></FHcomment>";
    return add(block("##FH", {0, add(block("##MD", {}, tool + '\0'))}, zeros(16)));
  }

  [[nodiscard]] std::string name_of(const Marker& marker) const {
    switch (marker.kind) {
      case Marker::Kind::kLabel: return header_->labels[marker.subject];
      case Marker::Kind::kForce: return "force " + header_->signals[marker.subject].name;
      case Marker::Kind::kRelease: return "release " + header_->signals[marker.subject].name;
      case Marker::Kind::kStale: return "stale " + header_->signals[marker.subject].name;
      case Marker::Kind::kLive: return "live " + header_->signals[marker.subject].name;
      default: return marker.kind == Marker::Kind::kStart ? "start" : "end";
    }
  }

  Link add_events(const std::vector<Marker>& markers) {
    constexpr uint8_t kMarkerEvent = 6;
    constexpr uint8_t kPoint = 0;
    constexpr uint8_t kCausedByScript = 3;
    Link next = 0;
    for (std::size_t index = markers.size(); index-- > 0;) {
      const Marker& marker = markers[index];
      next = add(block("##EV", {next, 0, 0, add_text(name_of(marker)), 0},
                       fields(kMarkerEvent, mdf::SyncType::kTime, kPoint, kCausedByScript) + zeros(12) +
                           fields(marker.tick, header_->time.seconds(1))));
    }
    return next;
  }

  Link add_enum_texts(const Signal& signal) {
    if (signal.enumeration.empty() || signal.enumeration.size() >= UINT16_MAX) return 0;
    const auto conversion = [](mdf::ConversionType type, std::size_t texts, std::size_t values) {
      return fields(type, uint8_t{0}, uint16_t{0}, static_cast<uint16_t>(texts),
                    static_cast<uint16_t>(values), 0.0, 0.0);
    };
    std::vector<Link> links(4);
    std::string data = conversion(mdf::ConversionType::kValueToText, signal.enumeration.size() + 1,
                                  signal.enumeration.size());
    for (const EnumEntry& entry : signal.enumeration) {
      links.push_back(add_text(entry.name));
      append_bytes(data, static_cast<double>(entry.value));
    }
    // A value without a name shows as its number.
    links.push_back(
        add(block("##CC", {0, 0, 0, 0}, conversion(mdf::ConversionType::kLinear, 0, 2) + fields(0.0, 1.0))));
    return add(block("##CC", links, data));
  }

  Link add_channel(const Signal& signal, uint32_t byte_offset, Link next) {
    auto data_type = is_signed(signal.type) ? mdf::DataType::kSigned : mdf::DataType::kUnsigned;
    if (is_float(signal.type)) data_type = mdf::DataType::kFloat;
    const uint32_t bits = signal.type == Type::kBool ? 1 : 8 * size_in_bytes(signal.type);
    const std::string role =
        byte_offset == 0 ? fields(mdf::ChannelType::kMaster, mdf::SyncType::kTime) : zeros(2);
    return add(block("##CN",
                     {next, 0, add_text(signal.name), 0, add_enum_texts(signal), 0, add_text(signal.unit),
                      add_text(signal.description)},
                     role + fields(data_type, uint8_t{0}, byte_offset, bits) + zeros(60)));
  }

  Link add_channels() {
    Link next = 0;
    uint32_t byte_offset = record_bytes(*header_);
    for (std::size_t index = header_->signals.size(); index-- > 0;) {
      byte_offset -= size_in_bytes(header_->signals[index].type);
      next = add_channel(header_->signals[index], byte_offset, next);
    }
    return add_channel({.name = "time", .unit = "s"}, 0, next);
  }

  const TraceHeader* header_;
  std::string bytes_;
};

class RecordWriter final : public TraceSink {
 public:
  RecordWriter(os::AtomicFile& file, const TraceHeader& header) : file_(&file), header_(&header) {}

  void add_marker(const Marker& /*marker*/) override {}

  void add_samples(const SampleBlock& samples) override {
    for (Tick tick = samples.first; tick < samples.end(); ++tick) {
      std::string record = fields(header_->time.seconds(tick));
      for (std::size_t signal = 0; signal < samples.width; ++signal) {
        const Type type = header_->signals[signal].type;
        const Value value = samples.row(tick)[signal];
        record += type == Type::kF32 ? fields(static_cast<float>(to_double(value, type)))
                                     : fields(value).substr(0, size_in_bytes(type));
      }
      file_->write(record);
    }
  }

 private:
  os::AtomicFile* file_;
  const TraceHeader* header_;
};

}  // namespace

/// Reads the trace twice, since the file states its size before its records.
void export_mdf(const std::filesystem::path& trace, const std::filesystem::path& output) {
  Contents contents;
  const DecodedTrace reader(trace);
  const std::string digest = reader.read_into(contents);
  os::AtomicFile file(output);
  file.write(Description(reader.header(), contents).bytes());
  RecordWriter records(file, reader.header());
  if (reader.read_into(records) != digest)
    Origin{display_path(trace), 0, ""}.fail("the file changed while it was being read");
  file.commit();
}

}  // namespace sils::trace
