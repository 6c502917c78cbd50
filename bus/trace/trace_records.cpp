#include "bus/trace/trace_records.hpp"

#include <nlohmann/json.hpp>
#include <zstd.h>

#include "bus/base/json_output.hpp"
#include "bus/signal/signal_json.hpp"

namespace sils::trace {
namespace {

constexpr std::size_t kCheckDigits = 8;

std::string check_digits_of(std::string_view bytes) {
  Hasher hasher;
  hasher.add_bytes(bytes.data(), bytes.size());
  return hasher.hex().substr(0, kCheckDigits);
}

}  // namespace

std::string compress_record(std::string_view content) {
  std::string frame(ZSTD_compressBound(content.size()), '\0');
  const std::size_t size =
      ZSTD_compress(frame.data(), frame.size(), content.data(), content.size(), ZSTD_CLEVEL_DEFAULT);
  if (ZSTD_isError(size) != 0) throw std::runtime_error(ZSTD_getErrorName(size));
  frame.resize(size);
  return check_digits_of(frame) + frame;
}

std::optional<std::string> decompress_record(std::string_view record) {
  const std::string_view frame = record.substr(std::min(record.size(), kCheckDigits));
  const std::uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > kLargestRecordBytes || !record.starts_with(check_digits_of(frame))) return std::nullopt;
  std::string content(size, '\0');
  if (ZSTD_decompress(content.data(), size, frame.data(), frame.size()) != size) return std::nullopt;
  return content;
}

std::string encode_header(const TraceHeader& header) {
  Json signals = Json::array();
  for (const Signal& signal : header.signals) {
    signals.push_back({{"name", signal.name}, {"declaration", declaration_json(signal)}});
  }
  Json buses = Json::array();
  for (const TraceBus& bus : header.buses) buses.push_back({{"name", bus.name}, {"dbc", bus.dbc->text}});
  return dump_json({{"target", header.target},
                    {"rig", header.rig},
                    {"case_id", header.case_id},
                    {"step_ns", header.time.step_ns},
                    {"signals", signals},
                    {"labels", header.labels},
                    {"buses", buses}});
}

TraceHeader decode_header(std::string_view text, const std::string& shown_name) {
  const JsonDocument document = parse_json(std::string(text), shown_name + " (header)");
  const JsonNode& root = *document;
  TraceHeader header;
  header.target = root.string_at("target");
  header.rig = root.string_at("rig");
  header.case_id = root.string_at("case_id");
  header.time.step_ns = root.at("step_ns").integer(1, kLongestTimeNs);
  for (const JsonNode& signal : root.at("signals").items()) {
    header.signals.push_back(read_signal(signal.at("declaration"), signal.at("name").string()));
  }
  for (const JsonNode& label : root.at("labels").items()) header.labels.push_back(label.string());
  for (const JsonNode& bus : root.items_at("buses")) {
    const JsonNode& dbc = bus.at("dbc");
    header.buses.push_back({bus.at("name").string(),
                            std::make_shared<can::Dbc>(can::parse_dbc(dbc.string(), dbc.origin().file))});
  }
  return header;
}

}  // namespace sils::trace
