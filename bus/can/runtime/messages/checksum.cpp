#include "bus/can/runtime/messages/checksum.hpp"

#include <boost/crc.hpp>

namespace sils::can {
namespace {

template <class Operation>
struct ByteFold {
  void process_byte(std::uint8_t byte) { state = Operation()(state, unsigned{byte}); }
  [[nodiscard]] unsigned checksum() const { return state; }

  unsigned state = 0;
};

template <class Algorithm>
std::uint64_t checksum_by(const ChecksumPlan& plan, const BitField& field, const CanFrame& frame) {
  using ChecksumKind = ChecksumPlan::Kind;
  const bool fills_a_byte = field.bit_count == 8 && field.start_bit % 8 == (field.is_big_endian ? 7 : 0);
  const std::size_t own_bytes = fills_a_byte || plan.kind >= ChecksumKind::kE2e1 ? field.bit_count / 8U : 0;
  Payload data = frame.data;
  if (own_bytes == 0) field.write(data, 0);
  Algorithm algorithm;
  const auto add_selected_byte = [&] {
    if (!plan.bytes_by_counter.empty()) {
      algorithm.process_byte(plan.bytes_by_counter[static_cast<std::size_t>(plan.counter.read(data)) %
                                                   plan.bytes_by_counter.size()]);
    }
  };
  if (plan.kind == ChecksumKind::kE2e1) add_selected_byte();
  for (const std::uint8_t byte : plan.prefix) algorithm.process_byte(byte);
  for (std::size_t index = 0; index < frame.length; ++index) {
    if (index - (field.start_bit / 8U) >= own_bytes) algorithm.process_byte(data[index]);
  }
  for (const std::uint8_t byte : plan.suffix) algorithm.process_byte(byte);
  if (plan.kind == ChecksumKind::kE2e2) add_selected_byte();
  return algorithm.checksum() & field.all_ones();
}

}  // namespace

std::uint64_t compute_checksum(const ChecksumPlan& plan, const BitField& field, const CanFrame& frame) {
  using ChecksumKind = ChecksumPlan::Kind;
  using boost::crc_optimal;
  switch (plan.kind) {
    case ChecksumKind::kSum: return checksum_by<ByteFold<std::plus<>>>(plan, field, frame);
    case ChecksumKind::kXor: return checksum_by<ByteFold<std::bit_xor<>>>(plan, field, frame);
    case ChecksumKind::kCrc8SaeJ1850:
      return checksum_by<crc_optimal<8, 0x1D, 0xFF, 0xFF>>(plan, field, frame);
    case ChecksumKind::kE2e1: return checksum_by<crc_optimal<8, 0x1D, 0, 0>>(plan, field, frame);
    case ChecksumKind::kE2e2: return checksum_by<crc_optimal<8, 0x2F, 0xFF, 0xFF>>(plan, field, frame);
    case ChecksumKind::kE2e4:
      return checksum_by<crc_optimal<32, 0xF4AC'FB13, 0xFFFF'FFFF, 0xFFFF'FFFF, true, true>>(plan, field,
                                                                                             frame);
    case ChecksumKind::kE2e5: break;
  }
  return checksum_by<crc_optimal<16, 0x1021, 0xFFFF, 0>>(plan, field, frame);
}

}  // namespace sils::can
