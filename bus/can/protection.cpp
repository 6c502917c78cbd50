#include "bus/can/protection.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bus/can/frame_json.hpp"
#include "bus/signal/signal_json.hpp"

namespace sils::can {
namespace {

std::uint32_t read_integer_signal(const JsonNode& name, const BusSpec& spec, std::uint32_t message) {
  const std::uint32_t signal = spec.require_signal(message, name.string(), name.origin());
  const MessagePlan& plan = spec.plan.messages[message];
  if (is_float(plan.layouts[signal].conversion.raw_type)) name.fail_expected("an integer signal");
  if (spec.fills_in(message, signal)) name.fail("this signal is already the message's counter or checksum");
  if (std::ranges::count(plan.layouts, signal, &SignalLayout::multiplexor) != 0) {
    name.fail(
        "a multiplexor cannot be a counter or a checksum; if nothing writes the multiplexor, the multiplex "
        "groups with written signals are sent in turn");
  }
  return signal;
}

/// Returns a field of whole bytes.
BitField bytes_at(unsigned first_byte, unsigned count, bool is_big_endian) {
  return {static_cast<std::uint16_t>((8 * first_byte) + (is_big_endian ? 7 : 0)),
          static_cast<std::uint8_t>(8 * count), is_big_endian};
}

/// A field within one byte has the same bits in both byte orders.
bool is_same_field(const BitField& one, const BitField& other) {
  const auto lowest_bit = [](const BitField& field) {
    return field.start_bit - (field.is_big_endian ? field.bit_count - 1 : 0);
  };
  if (one.bit_count != other.bit_count) return false;
  return one.is_big_endian == other.is_big_endian
             ? one.start_bit == other.start_bit
             : one.bytes_needed() == (one.start_bit / 8U) + 1 && lowest_bit(one) == lowest_bit(other);
}

/// Reads the keys of one profile of the AUTOSAR E2E Protocol Specification.
class E2eReader {
 public:
  E2eReader(const JsonNode& node, BusSpec& spec, std::uint32_t message, ChecksumPlan& checksum)
      : node_(&node),
        message_(&spec.plan.messages[message]),
        checksum_(&checksum),
        crc_byte_(message_->layouts[checksum.signal].field.start_bit / 8U) {}

  void read_profile_1() {
    constexpr std::array<std::string_view, 4> kModes = {"both", "alt", "low", "nibble"};
    node_->allow_keys({"signal", "kind", "data_id", "data_id_mode"});
    require_crc(1, false);
    // Only this profile lets the counter be anywhere.
    const BitField usual{8, 4};
    const bool is_listed =
        message_->counter && message_->layouts[message_->counter->signal].field.bit_count == 4;
    set_counter(is_listed ? message_->layouts[message_->counter->signal].field : usual, 14, 0);
    const JsonNode* given = node_->find("data_id_mode");
    const std::string_view mode = kModes.at(given != nullptr ? given->choice(kModes, "data ID mode") : 0);
    const std::uint64_t id = data_id(mode == "nibble" ? 0xFFF : 0xFFFF);
    const auto low = static_cast<std::uint8_t>(id);
    const auto high = static_cast<std::uint8_t>(id >> 8U);
    if (mode == "both") checksum_->prefix = {low, high};
    if (mode == "alt") checksum_->bytes_by_counter = {low, high};
    if (mode == "low") checksum_->prefix = {low};
    if (mode != "nibble") return;
    checksum_->prefix = {low, 0};
    add_constant({12, 4}, high);
  }

  void read_profile_2() {
    node_->allow_keys({"signal", "kind", "data_id"});
    require_crc(1, false);
    set_counter({static_cast<std::uint16_t>(8 * (crc_byte_ + 1)), 4}, 15, 1);
    checksum_->bytes_by_counter = read_bytes(node_->at("data_id"));
    if (checksum_->bytes_by_counter.size() != 16)
      node_->at("data_id").fail_expected("the 16 bytes of the DataIDList");
  }

  void read_profile_4() {
    constexpr unsigned kBytesBeforeCrc = 8;
    node_->allow_keys({"signal", "kind", "data_id"});
    require_crc(4, true);
    if (crc_byte_ < kBytesBeforeCrc) {
      node_->at("signal").fail(
          "in this profile, the length, the counter and the data ID take the 8 bytes before the CRC");
    }
    const unsigned header = crc_byte_ - kBytesBeforeCrc;
    set_counter(bytes_at(header + 2, 2, true), 0xFFFF, 0);
    add_constant(bytes_at(header, 2, true), message_->length);
    add_constant(bytes_at(header + 4, 4, true), data_id(0xFFFF'FFFF));
  }

  void read_profile_5() {
    node_->allow_keys({"signal", "kind", "data_id"});
    require_crc(2, false);
    set_counter(bytes_at(crc_byte_ + 2, 1, false), 0xFF, 0);
    const std::uint64_t id = data_id(0xFFFF);
    checksum_->suffix = {static_cast<std::uint8_t>(id), static_cast<std::uint8_t>(id >> 8U)};
  }

 private:
  [[nodiscard]] std::uint64_t data_id(std::int64_t most) const {
    return read_hexadecimal(node_->at("data_id"), most, "0x123");
  }

  void require_crc(unsigned bytes, bool is_big_endian) const {
    if (is_same_field(message_->layouts[checksum_->signal].field, bytes_at(crc_byte_, bytes, is_big_endian)))
      return;
    const char* order = is_big_endian ? " in Motorola byte order" : " in Intel byte order";
    node_->at("signal").fail(fmt::format("the CRC of this profile has {} bits{}, and starts at a whole byte",
                                         8 * bytes, bytes == 1 ? "" : order));
  }

  void set_counter(const BitField& field, std::uint64_t max, std::uint64_t first) {
    const auto fits = [&](std::uint32_t signal) {
      return !message_->layouts[signal].multiplexor && is_same_field(message_->layouts[signal].field, field);
    };
    const auto signal = std::ranges::find_if(message_->usable, fits);
    if (signal == message_->usable.end() || (message_->counter && !fits(message_->counter->signal))) {
      node_->fail(fmt::format("this profile has its counter at {}|{}@{}, but {}", field.start_bit,
                              field.bit_count, field.is_big_endian ? 0 : 1,
                              message_->counter ? R"(the signal under "counters" is elsewhere)"
                                                : "the message has no such signal"));
    }
    message_->counter = {message_->counter ? message_->counter->signal : *signal, max, first};
    checksum_->counter = field;
  }

  void add_constant(const BitField& field, std::uint64_t bits) {
    checksum_->constants.push_back({field, bits});
  }

  const JsonNode* node_;
  MessagePlan* message_;
  ChecksumPlan* checksum_;
  unsigned crc_byte_;
};

}  // namespace

CounterPlan read_counter(const JsonNode& node, const BusSpec& spec, std::uint32_t message) {
  const bool is_object = node.is(JsonNode::Kind::kObject);
  if (is_object) node.allow_keys({"signal", "max"});
  CounterPlan counter{read_integer_signal(is_object ? node.at("signal") : node, spec, message), 0};
  const SignalLayout& layout = spec.plan.messages[message].layouts[counter.signal];
  counter.max = layout.field.all_ones();
  if (const JsonNode* max = is_object ? node.find("max") : nullptr) {
    const auto highest = static_cast<std::int64_t>(std::min<std::uint64_t>(counter.max, kLongestTimeNs));
    counter.max = static_cast<std::uint64_t>(max->integer(1, highest));
  } else if (const auto& declared = spec.dbc->messages[message].signals[counter.signal].declaration.max;
             declared && layout.conversion.scaling.is_identity() &&
             layout.conversion.raw_type == Type::kU64 && *declared >= 1) {
    counter.max = std::min(counter.max, static_cast<std::uint64_t>(*declared));
  }
  counter.first = std::min(layout.start_bits, counter.max);
  return counter;
}

void read_checksum(const JsonNode& node, BusSpec& spec, std::uint32_t message) {
  using ChecksumKind = ChecksumPlan::Kind;
  constexpr std::array<std::string_view, 7> kKinds = {
      "sum", "xor", "crc8_sae_j1850", "e2e_profile_1", "e2e_profile_2", "e2e_profile_4", "e2e_profile_5"};
  MessagePlan& plan = spec.plan.messages[message];
  ChecksumPlan checksum{static_cast<ChecksumKind>(node.at("kind").choice(kKinds, "checksum")),
                        read_integer_signal(node.at("signal"), spec, message)};
  E2eReader e2e(node, spec, message, checksum);
  switch (checksum.kind) {
    case ChecksumKind::kE2e1: e2e.read_profile_1(); break;
    case ChecksumKind::kE2e2: e2e.read_profile_2(); break;
    case ChecksumKind::kE2e4: e2e.read_profile_4(); break;
    case ChecksumKind::kE2e5: e2e.read_profile_5(); break;
    default:
      node.allow_keys({"signal", "kind", "prefix"});
      if (const JsonNode* prefix = node.find("prefix")) checksum.prefix = read_bytes(*prefix);
  }
  const unsigned bits = plan.layouts[checksum.signal].field.bit_count;
  if (checksum.kind == ChecksumKind::kCrc8SaeJ1850 && bits != 8)
    node.at("signal").fail(fmt::format("a CRC-8 needs 8 bits, and this signal has {}", bits));
  if (plan.transport_bytes > plan.length) node.fail("a checksum can cover at most 64 bytes");
  plan.checksum = std::move(checksum);
}

}  // namespace sils::can
