#include "vecu/flow/graph.hpp"

#include <algorithm>

namespace sils::flow {
namespace {

using Kind = Node::Kind;

/// Returns the bits in which an operand with that value leaves the other operand as it is.
Bits neutral_bits(Kind operation, std::uint64_t value) { return operation == Kind::kAnd ? value : ~value; }

/// Returns the bits of `operand` that a bitwise node passes on, because the code was about other bits.
Bits unchanged_bits(const Graph& graph, const Node& node, NodeId operand, NodeId other,
                    std::uint64_t value_of_other) {
  if (node.kind == Kind::kBitwise) return ~value_of_other;
  while (graph.nodes[operand].kind == Kind::kBits) operand = graph.nodes[operand].data;
  // In `errors |= is_bad` or `ok &= is_good`, the truth value had a part even if it changed nothing.
  const bool is_truth_value = other != 0 && value_of_other == (node.kind == Kind::kAnd ? 1U : 0U);
  return is_truth_value && graph.nodes[operand].kind != Kind::kAnd ? 0
                                                                   : neutral_bits(node.kind, value_of_other);
}

/// Returns the load at `address` whose bits reach the node unchanged.
NodeId find_kept_load(const Graph& graph, NodeId id, std::uint32_t address, Bits bits, int depth) {
  const Node& node = graph.nodes[id];
  const auto through = [&](NodeId operand, Bits unchanged) {
    return depth > 0 && (bits & ~unchanged) == 0 ? find_kept_load(graph, operand, address, bits, depth - 1)
                                                 : 0;
  };
  const auto either = [](NodeId left, NodeId right) { return left != 0 ? left : right; };
  switch (node.kind) {
    case Kind::kLoad: return node.address == address && (bits & ~bits_of_bytes(node.bytes)) == 0 ? id : 0;
    case Kind::kBits: return node.shift == 0 ? through(node.data, node.value) : 0;
    case Kind::kAnd:
    case Kind::kOr:
    case Kind::kBitwise:
      return either(
          through(node.data, unchanged_bits(graph, node, node.data, node.other, node.value_of_other())),
          through(node.other, unchanged_bits(graph, node, node.other, node.data, node.value)));
    default: return 0;
  }
}

}  // namespace

Bits bits_of_bytes(std::uint8_t bytes) {
  Bits bits = 0;
  for (unsigned byte = 0; byte < 8; ++byte)
    bits |= ((bytes >> byte) & 1U) != 0 ? Bits{0xFF} << (8 * byte) : 0;
  return bits;
}

const Graph::Step& Graph::step_of(NodeId node) const {
  return *std::prev(std::ranges::upper_bound(steps, node, {}, &Step::first));
}

NodeId Graph::first_node_of(Tick tick) const {
  const auto found = std::ranges::lower_bound(steps, tick, {}, &Step::tick);
  return found != steps.end() ? found->first : next_id();
}

Tick Graph::start_before(NodeId node) const {
  const NodeId power_up = std::prev(ecus[step_of(node).component].library_and_glue.upper_bound(node))->first;
  return std::max(first_tick, power_up != 0 ? step_of(power_up).tick : 0);
}

NodeId Graph::call_around(NodeId node) const {
  // A decision keeps its call, so that the decisions of a long loop need not be followed.
  const Node& control = nodes[nodes[node].control];
  return control.kind == Kind::kDecision ? control.address : nodes[node].control;
}

bool Graph::is_change(NodeId id, Bits bits) const {
  const Node& node = nodes[id];
  if (node.kind == Kind::kDecision) return node.bytes != 0;
  return node.kind == Kind::kStore && (bits_of_bytes(node.bytes) & bits) != 0;
}

bool Graph::is_copy(NodeId statement) const {
  const Node* source = &nodes[nodes[statement].data];
  while (source->instruction == 0 &&
         (source->kind == Kind::kBits || source->kind == Kind::kBitwise || source->kind == Kind::kComputed))
    source = &nodes[source->data];
  return source->kind == Kind::kLoad || source->kind == Kind::kResult;
}

void Graph::for_each_source(NodeId id, Bits bits,
                            const std::function<void(Edge, NodeId, Bits)>& visit) const {
  const Node& node = nodes[id];
  const auto follow = [&](Edge edge, NodeId source, Bits wanted) {
    wanted &= observe::mask_of(nodes[source].size);
    if (source != 0 && wanted != 0) visit(edge, source, wanted);
  };
  switch (node.kind) {
    case Kind::kLoad:
      bits &= bits_of_bytes(node.bytes);
      follow(Edge::kValue, node.data, shifted(bits, -node.shift));
      if (bits != 0) follow(Edge::kAddress, node.other, kAllBits);
      break;
    case Kind::kBits: follow(Edge::kValue, node.data, shifted(bits & node.value, -node.shift)); break;
    case Kind::kAnd:
    case Kind::kOr: {
      // An operand has no part in a bit that only the other operand, or a constant, decides.
      const Bits of_data = neutral_bits(node.kind, node.value);
      const Bits of_other = neutral_bits(node.kind, node.value_of_other());
      follow(Edge::kValue, node.data, bits & (node.other != 0 ? of_other | ~of_data : of_other));
      follow(Edge::kValue, node.other, bits & (node.data != 0 ? of_data | ~of_other : of_data));
      break;
    }
    case Kind::kComputed: bits = kAllBits; [[fallthrough]];
    case Kind::kBitwise:
      follow(Edge::kValue, node.data, bits);
      follow(Edge::kValue, node.other, bits);
      break;
    case Kind::kDecision:
    case Kind::kCall:
    case Kind::kUnobserved: bits = kAllBits; [[fallthrough]];
    case Kind::kChosen:
    case Kind::kStore:
    case Kind::kResult:
    case Kind::kOutput:
      follow(Edge::kValue, node.data, bits);
      follow(Edge::kAddress, node.other, kAllBits);
      follow(Edge::kControl, node.control, kAllBits);
      break;
    default: break;
  }
}

NodeId Graph::load_kept_by(NodeId store, Bits bits) const {
  constexpr int kMostOperations = 12;
  return find_kept_load(*this, nodes[store].data, nodes[store].address, bits, kMostOperations);
}

}  // namespace sils::flow
