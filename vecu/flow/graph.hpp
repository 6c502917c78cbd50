#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "bus/can/frame.hpp"
#include "bus/signal/signal.hpp"
#include "vecu/observe/instruction.hpp"

namespace sils::flow {

/// Nodes are numbered in order of time. 0 stands for a constant, which depends on nothing.
using NodeId = std::uint32_t;
/// This selects bits of a node's value.
using Bits = std::uint64_t;
inline constexpr Bits kAllBits = ~Bits{0};

/// A value of at most 8 bytes, or an event that other nodes depend on.
struct Node {
  enum class Kind : std::uint8_t {
    kNone,
    /// Some `bytes` of the value come from `data`, which is shifted. The address depends on `other`.
    kLoad,
    /// The bits of `data` are shifted, and then selected by `value`.
    kBits,
    /// Each bit depends on that bit of `data` and `other`. For the first two, `value` is the value of `data`.
    /// For an instruction of the third kind, it has the bits in which `data` can change `other`.
    kAnd,
    kOr,
    kBitwise,
    /// Each bit depends on all bits of `data` and `other`.
    kComputed,
    /// The value is that of `data`, and the decision `control` has chosen it.
    kChosen,
    /// `bytes` has a bit for each byte that has changed.
    kStore,
    /// `value` says whether the code jumped, and `bytes` whether it did otherwise the time before.
    kDecision,
    /// `address` is the frame pointer of the function, and `value` its position. `data` is a trigger or a
    /// pointer.
    kCall,
    /// A function returns `data`. `bytes` says that `value` is known, and `shift` that the function is not
    /// observed.
    kResult,
    /// The code did not write the following values. `instruction` is then the subject of the event.
    kInitial,
    kUnobserved,
    kParameter,
    kSet,
    kTime,
    kInput,
    /// `other` is a position in `Graph::arrivals`, and `shift` is the position of a part in the payload.
    kFrame,
    kPayload,
    /// The worker has read `data`, in a call `control` or at the end of a step.
    kOutput
  };

  Kind kind = Kind::kNone;
  std::uint8_t size = 8;
  /// `data` is shifted left by this many bits, or right if the number is negative.
  std::int8_t shift = 0;
  std::uint8_t bytes = 0;
  std::uint32_t instruction = 0;
  NodeId data = 0;
  NodeId other = 0;
  /// This decision or call made the instruction run.
  NodeId control = 0;
  std::uint32_t address = 0;
  std::uint64_t value = 0;

  /// These three kinds keep the same for `other` in two members that they do not need.
  [[nodiscard]] std::uint64_t value_of_other() const { return (std::uint64_t{control} << 32U) | address; }
};

/// An assignment that was on the way which a decision did not take.
struct SkippedWrite {
  /// For an assignment in hidden code, this is the call that leads to it.
  std::uint32_t instruction = 0;
  std::uint32_t address = 0;
  std::uint8_t size = 0;
  /// This is known if the assignment writes a constant.
  std::optional<std::uint64_t> value;
  /// This many further decisions stood before the assignment.
  std::uint32_t depth = 0;
  /// This is a position in `Graph::decisions`. A function that was never called has none.
  std::optional<std::uint32_t> decisions;
};

/// What a stub writes has a made-up address, at which nothing is ever mapped.
inline std::uint32_t address_of_signal(SignalId signal) { return 8 * (64 + (signal % 8000)); }
inline std::uint32_t address_of_bus(std::uint32_t bus) { return 8 * (bus % 64); }

/// The dependences in an observed run, of all its ECUs.
struct Graph {
  /// The nodes from `first` on belong to this tick of this component.
  struct Step {
    NodeId first = 0;
    std::uint32_t component = 0;
    Tick tick = 0;
  };
  struct Ecu {
    /// The library has this address from that node on.
    std::map<NodeId, std::pair<std::uint32_t, std::uint32_t>> library_and_glue;
    std::vector<NodeId> power_downs;
    /// The lists have nodes of the kind `kOutput`. The keys are signals, and positions of exposed variables.
    std::map<SignalId, std::vector<NodeId>> outputs;
    std::map<std::uint32_t, std::vector<NodeId>> samples;
    /// The keys are addresses divided by 8.
    std::unordered_map<std::uint32_t, std::vector<SkippedWrite>> skipped;
    /// The log ends at this instruction, whose operands are these nodes.
    NodeId last_instruction = 0;
  };
  struct SentFrame {
    can::CanFrame frame;
    /// These nodes are of the kind `kOutput`. There is a part for each 8 bytes of the payload.
    NodeId node = 0;
    std::vector<NodeId> parts;
  };

  NodeId add(const Node& node) {
    nodes.push_back(node);
    return static_cast<NodeId>(nodes.size() - 1);
  }
  [[nodiscard]] NodeId next_id() const { return static_cast<NodeId>(nodes.size()); }
  [[nodiscard]] const Step& step_of(NodeId node) const;
  /// Returns the first node of a tick that is not earlier than `tick`.
  [[nodiscard]] NodeId first_node_of(Tick tick) const;
  /// Returns the tick of the latest power-up of the node's ECU, or else that at which the log begins.
  [[nodiscard]] Tick start_before(NodeId node) const;
  /// Returns the call in which a node with a `control` was made, or 0.
  [[nodiscard]] NodeId call_around(NodeId node) const;

  /// Returns true for a store that changed one of the bits, and for a decision that went another way than
  /// before.
  [[nodiscard]] bool is_change(NodeId id, Bits bits) const;
  /// Returns true for a store or a result that only passes on what it has read.
  [[nodiscard]] bool is_copy(NodeId statement) const;

  enum class Edge : std::uint8_t { kValue, kAddress, kControl };
  /// Calls `visit` with all that those bits of a node depend on directly, inside its ECU.
  void for_each_source(NodeId id, Bits bits, const std::function<void(Edge, NodeId, Bits)>& visit) const;
  /// Returns the load of the old value if a store has only written those bits back, and otherwise 0.
  [[nodiscard]] NodeId load_kept_by(NodeId store, Bits bits) const;

  std::vector<Node> nodes{1};
  std::vector<Step> steps{1};
  /// The index is the position in the rig.
  std::vector<Ecu> ecus;
  std::vector<can::CanFrame> arrivals;
  std::vector<SentFrame> sent_frames;
  /// Each list has the times at which one branch went one way, with the same calls around it.
  std::deque<std::vector<NodeId>> decisions;
  /// The log has nothing before this tick.
  Tick first_tick = 0;
};

inline Bits shifted(Bits bits, int left) {
  if (left <= -64 || left >= 64) return 0;
  return left >= 0 ? bits << static_cast<unsigned>(left) : bits >> static_cast<unsigned>(-left);
}

/// Turns each bit of `bytes` into 8 bits.
Bits bits_of_bytes(std::uint8_t bytes);

}  // namespace sils::flow
