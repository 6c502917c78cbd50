#include "vecu/flow/register_file.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace sils::flow {
namespace {

using namespace observe;  // NOLINT(*-using-namespace): it has the names of the registers

constexpr std::array<std::uint8_t, 14> kArgumentRegisters = {
    kDi,           kSi,           kDx,           kCx,           kR8,           kR9,           kFirstSse,
    kFirstSse + 1, kFirstSse + 2, kFirstSse + 3, kFirstSse + 4, kFirstSse + 5, kFirstSse + 6, kFirstSse + 7};
constexpr std::array<std::uint8_t, 5> kResultRegisters = {kAx, kDx, kFirstSse, kFirstSse + 1, kX87};

std::uint8_t number_of(const observe::Operand& operand, unsigned part) {
  return part != 0 && operand.size == 16 ? static_cast<std::uint8_t>(operand.reg - kFirstSse + kFirstUpperSse)
                                         : operand.reg;
}

}  // namespace

NodeId select_bits(Graph& graph, NodeId node, Bits bits, int shift) {
  const Bits own = shifted(mask_of(graph.nodes[node].size), shift);
  if (node == 0 || (own & bits) == 0) return 0;
  if (shift == 0 && (own & ~bits) == 0) return node;
  return graph.add({.kind = Node::Kind::kBits,
                    .size = static_cast<std::uint8_t>((std::bit_width(own & bits) + 7) / 8),
                    .shift = static_cast<std::int8_t>(shift),
                    .data = node,
                    .value = own & bits});
}

NodeId combine(Graph& graph, NodeId left, NodeId right, std::uint32_t instruction) {
  if (left == 0 && right == 0) return 0;
  return graph.add({.kind = Node::Kind::kComputed, .instruction = instruction, .data = left, .other = right});
}

Flow RegisterFile::read(Graph& graph, const observe::Operand& operand, Place place, unsigned part) {
  Register& own = registers_.at(number_of(operand, part));
  own.is_fresh = false;
  if (std::exchange(own.is_result, false)) {
    own.flow.node = graph.add({.kind = Node::Kind::kResult,
                               .bytes = static_cast<std::uint8_t>(own.flow.value ? 1 : 0),
                               .instruction = own.written_at.instruction,
                               .data = own.flow.node,
                               .control = own.written_at.control,
                               .value = own.flow.value.value_or(0)});
    own.written_at = place;
  } else if (own.written_at.control > place.control) {
    // The ways of that decision have met again, as after `a && b` or `a ? b : c`.
    own.flow.node =
        graph.add({.kind = Node::Kind::kChosen, .data = own.flow.node, .control = own.written_at.control});
    own.flow.is_address = false;
    own.written_at.control = place.control;
  }
  Flow flow = own.flow;
  flow.node = select_bits(graph, flow.node, mask_of(operand.size), -operand.first_bit);
  if (flow.value) flow.value = shifted(*flow.value, -operand.first_bit) & mask_of(operand.size);
  return flow;
}

void RegisterFile::write(Graph& graph, const observe::Operand& operand, Flow flow, Place place,
                         unsigned part) {
  const std::uint8_t number = number_of(operand, part);
  const Bits own = mask_of(operand.size) << operand.first_bit;
  flow.node = select_bits(graph, flow.node, own, operand.first_bit);
  if (number < kFirstSse && operand.size < 4) {
    const Flow old = registers_.at(number).flow;
    const NodeId rest = select_bits(graph, old.node, ~own);
    if (rest != 0) flow.node = graph.add({.kind = Node::Kind::kBitwise, .data = flow.node, .other = rest});
    // Code reads the other bits only if it has set them.
    if (flow.value) flow.value = (old.value.value_or(0) & ~own) | (*flow.value << operand.first_bit);
  }
  set(number, flow, place);
}

std::vector<std::uint8_t> RegisterFile::fresh_arguments() const {
  std::vector<std::uint8_t> fresh;
  std::ranges::copy_if(kArgumentRegisters, std::back_inserter(fresh),
                       [this](std::uint8_t number) { return registers_.at(number).is_fresh; });
  return fresh;
}

void RegisterFile::take_arguments(const RegisterFile& caller) {
  for (const std::uint8_t number : kArgumentRegisters) registers_.at(number) = caller.registers_.at(number);
  registers_[kAx] = caller.registers_[kAx];
}

void RegisterFile::take_result(const RegisterFile& callee) {
  for (const std::uint8_t number : kArgumentRegisters) registers_.at(number) = {};
  for (const std::uint8_t number : kResultRegisters) {
    registers_.at(number) = callee.registers_.at(number);
    registers_.at(number).is_result = true;
    registers_.at(number).is_fresh = false;
  }
}

void RegisterFile::set_result(NodeId result, Place place) {
  for (const std::uint8_t number : kArgumentRegisters) registers_.at(number) = {};
  for (const std::uint8_t number : kResultRegisters) registers_.at(number) = {{result}, place};
}

}  // namespace sils::flow
