#include "vecu/flow/shadow_memory.hpp"

#include <algorithm>

namespace sils::flow {
namespace {

std::uint8_t byte_of(std::uint64_t value, unsigned byte) {
  return static_cast<std::uint8_t>(value >> (8 * byte));
}

}  // namespace

void ShadowMemory::explain_new_values(const Access& access, NodeId unobserved_writer) {
  std::array<NodeId, 2> initial_and_changed{};
  for (std::uint8_t byte = 0; byte < access.size; ++byte) {
    Cell& cell = cell_at(access.address + byte);
    if (cell.node != 0 && cell.value == byte_of(access.value, byte)) continue;
    const bool is_initial = cell.node == 0 && unobserved_writer == 0;
    NodeId& node = initial_and_changed.at(is_initial ? 0 : 1);
    if (node == 0) {
      node = graph_->add({.kind = is_initial ? Node::Kind::kInitial : Node::Kind::kUnobserved,
                          .size = access.size,
                          .data = unobserved_writer,
                          .address = access.address,
                          .value = access.value});
    }
    cell = {node, byte, byte_of(access.value, byte)};
  }
}

Flow ShadowMemory::load(const Access& access, const Reader& reader) {
  explain_new_values(access, reader.unobserved_writer);
  Flow flow{0, access.value, cell_at(access.address).is_address};
  for (int byte = 0; byte < access.size;) {
    const Cell first = cell_at(access.address + static_cast<unsigned>(byte));
    const int distance = byte - first.byte;
    unsigned bytes = 0;
    for (; byte < access.size; ++byte) {
      const Cell& cell = cell_at(access.address + static_cast<unsigned>(byte));
      if (cell.node != first.node || byte - cell.byte != distance) break;
      bytes |= 1U << static_cast<unsigned>(byte);
    }
    const NodeId part = graph_->add({Node::Kind::kLoad, access.size, static_cast<std::int8_t>(8 * distance),
                                     static_cast<std::uint8_t>(bytes), reader.instruction, first.node,
                                     reader.address, 0, access.address, access.value});
    flow.node =
        flow.node == 0
            ? part
            : graph_->add(
                  {.kind = Node::Kind::kBitwise, .size = access.size, .data = flow.node, .other = part});
  }
  return flow;
}

std::uint8_t ShadowMemory::store(const Access& access, NodeId node, bool is_address) {
  unsigned changed = 0;
  for (std::uint8_t byte = 0; byte < access.size; ++byte) {
    Cell& cell = cell_at(access.address + byte);
    if (cell.value != byte_of(access.value, byte)) changed |= 1U << byte;
    cell = {node, byte, byte_of(access.value, byte), is_address};
  }
  return static_cast<std::uint8_t>(changed);
}

std::optional<std::uint64_t> ShadowMemory::value_at(std::uint32_t address, std::uint8_t size) {
  std::uint64_t value = 0;
  for (unsigned byte = std::min<unsigned>(size, 8); byte-- > 0;) {
    const Cell& cell = cell_at(address + byte);
    if (cell.node == 0) return std::nullopt;
    value = (value << 8U) | cell.value;
  }
  return value;
}

void ShadowMemory::clear_except(std::span<const std::pair<std::uint32_t, std::uint32_t>> kept) {
  for (auto& [number, page] : pages_) {
    for (std::uint32_t byte = 0; byte < kPageSize; ++byte) {
      const std::uint32_t address = (number * kPageSize) + byte;
      if (std::ranges::none_of(kept, [&](const auto& range) { return address - range.first < range.second; }))
        page[byte] = {};
    }
  }
}

}  // namespace sils::flow
