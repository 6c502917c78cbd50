// This file follows the values of the code through its operands.
#include "vecu/flow/arithmetic.hpp"
#include "vecu/flow/code_follower.hpp"

namespace sils::flow {
namespace {

/// Shifts a value of `size` bytes to the right. All higher bits depend on its sign.
NodeId with_copies_of_sign(Graph& graph, NodeId node, unsigned size, int distance) {
  const NodeId moved = select_bits(graph, node, kAllBits, -distance);
  const NodeId sign = combine(graph, select_bits(graph, node, sign_bit_of(size)), 0, 0);
  if (sign == 0) return moved;
  const NodeId copies = select_bits(graph, sign, ~shifted(observe::mask_of(size), -distance));
  return graph.add({.kind = Node::Kind::kBitwise, .data = moved, .other = copies});
}

/// Returns the bits that may be set.
Bits possible_bits(const Graph& graph, const Flow& flow) {
  const Node& node = graph.nodes[flow.node];
  if (flow.node == 0) return flow.value.value_or(kAllBits);
  return node.kind == Node::Kind::kBits ? node.value : observe::mask_of(node.size);
}

}  // namespace

Flow CodeFollower::read(Frame& frame, const Operand& operand, unsigned part) {
  switch (operand.kind) {
    case Operand::Kind::kRegister:
      if (operand.reg == observe::kBp || operand.reg == observe::kSp) return {.is_address = true};
      return frame.registers.read(*graph_, operand, frame.place(), part);
    case Operand::Kind::kMemory: return frame.loaded.at(part);
    case Operand::Kind::kImmediate:
      if (operand.symbol != 0) return {.is_address = true};
      return {0, static_cast<std::uint64_t>(operand.number)};
    case Operand::Kind::kNone: break;
  }
  return {};
}

/// The instruction `lea` also serves for plain arithmetic.
Flow CodeFollower::address_of(Frame& frame, const Operand& operand) {
  Flow address{0, static_cast<std::uint64_t>(operand.number), operand.symbol != 0};
  if (operand.symbol != 0) address.value.reset();
  if (operand.index == observe::kNoRegister &&
      (operand.reg == observe::kBp || operand.reg == observe::kNoRegister))
    return {.is_address = true};
  for (const auto& [number, scale] :
       {std::pair(operand.reg, std::uint8_t{1}), {operand.index, operand.scale}}) {
    if (number == observe::kNoRegister) continue;
    const Flow part = read_register(frame, number);
    address.value =
        address.value && part.value ? std::optional(*address.value + (*part.value * scale)) : std::nullopt;
    address.is_address = address.is_address || part.is_address;
    if (!part.is_address && part.node != 0)
      address.node = combine(*graph_, address.node, part.node, frame.next);
  }
  address.is_address = address.is_address && address.node == 0;
  return address;
}

NodeId CodeFollower::node_of_result(const Frame& frame, const Flow& target, const Flow& source) {
  const Instruction& instruction = program_->instructions[frame.next];
  const std::uint8_t size = std::min<std::uint8_t>(instruction.target.size, 8);
  const bool is_or = instruction.operation == Operation::kOr;
  const auto bitwise = [&](Node::Kind kind, std::uint64_t left, std::uint64_t right) {
    if (target.node == 0 && source.node == 0) return NodeId{0};
    return graph_->add({kind, size, 0, 0, frame.next, target.node, source.node,
                        static_cast<std::uint32_t>(right >> 32U), static_cast<std::uint32_t>(right), left});
  };
  const int distance = source.node == 0 && source.value ? static_cast<int>(*source.value % 64) : -1;
  switch (instruction.operation) {
    case Operation::kMove:
    case Operation::kAddress: return source.node;
    case Operation::kTest:
    case Operation::kAnd:
    case Operation::kOr:
      if (target.value && source.value)
        return bitwise(is_or ? Node::Kind::kOr : Node::Kind::kAnd, *target.value, *source.value);
      if (!is_or) return bitwise(Node::Kind::kBitwise, kAllBits, kAllBits);
      [[fallthrough]];
    case Operation::kXor:
      return bitwise(Node::Kind::kBitwise, possible_bits(*graph_, target), possible_bits(*graph_, source));
    case Operation::kFromFlags: return select_bits(*graph_, target.node, 1);
    case Operation::kShiftLeft:
      if (distance >= 0) return select_bits(*graph_, target.node, observe::mask_of(size), distance);
      break;
    case Operation::kShiftRight:
      if (distance >= 0) return select_bits(*graph_, target.node, kAllBits, -distance);
      break;
    case Operation::kShiftRightWithSign:
      if (distance >= 0) return with_copies_of_sign(*graph_, target.node, size, distance);
      break;
    case Operation::kSignExtend: return with_copies_of_sign(*graph_, source.node, instruction.source.size, 0);
    default: break;
  }
  const auto part_of = [&](const Flow& flow) {
    return flow.is_address && instruction.operation == Operation::kAdd ? 0 : flow.node;
  };
  return combine(*graph_, part_of(target), part_of(source), frame.next);
}

Flow CodeFollower::compute(Frame& frame, unsigned part) {
  const Instruction& instruction = program_->instructions[frame.next];
  const Operation operation = instruction.operation;
  const Flow source = operation == Operation::kAddress ? address_of(frame, instruction.source)
                                                       : read(frame, instruction.source, part);
  Flow target = instruction.reads_target() ? read(frame, instruction.target, part) : Flow();
  if (operation == Operation::kWideMultiply || operation == Operation::kDivide)
    target = read_register(frame, observe::kAx);
  if (operation == Operation::kDivide)
    target.node = combine(*graph_, target.node, read_register(frame, observe::kDx).node, 0);
  if (instruction.uses_flags)
    target = {combine(*graph_, target.node, read_register(frame, observe::kFlags).node, 0)};
  Flow result{node_of_result(frame, target, source), result_of(instruction, target.value, source.value)};
  const bool moves = operation == Operation::kMove || operation == Operation::kAddress;
  result.is_address =
      moves ? source.is_address
            : operation == Operation::kAdd && result.node == 0 && (source.is_address || target.is_address);
  if (instruction.sets_flags) frame.registers.set(observe::kFlags, {result.node}, frame.place());
  return result;
}

void CodeFollower::load(Frame& frame, const sils_event& event) {
  // A function that is not observed is taken to write only to the stack of its caller.
  constexpr std::uint32_t kLargestFrame = 1U << 16U;
  const Instruction& instruction = program_->instructions[frame.next];
  const Operand* operand = instruction.loaded();
  const bool is_on_stack = frame.pointer - event.address < kLargestFrame;
  const bool is_compared = instruction.operation == Operation::kCompareBlocks;
  const NodeId address = operand != nullptr ? address_of(frame, *operand).node : frame.loaded[1].node;
  const Flow flow =
      memory_->load({event.address, event.size, event.value},
                    {frame.next, is_compared ? 0 : address, is_on_stack ? frame.unobserved_result : 0});
  frame.loaded.at(operand != nullptr && event.offset != 0 ? 1 : 0) = flow;
  if (is_compared) frame.loaded[1] = {combine(*graph_, frame.loaded[1].node, flow.node, frame.next)};
}

void CodeFollower::store(Frame& frame, const sils_event& event) {
  const Instruction& instruction = program_->instructions[frame.next];
  Flow flow = frame.loaded.at(instruction.operation == Operation::kCopyBlock ? 0 : 1);
  NodeId address = 0;
  if (instruction.stores()) {
    flow = compute(frame, event.offset != 0 ? 1 : 0);
    address = address_of(frame, instruction.target).node;
  }
  const NodeId node = graph_->add({Node::Kind::kStore, event.size, 0, 0, frame.next, flow.node, address,
                                   frame.control(), event.address, event.value});
  graph_->nodes[node].bytes = memory_->store({event.address, event.size, event.value}, node, flow.is_address);
}

}  // namespace sils::flow
