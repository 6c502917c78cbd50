#pragma once

#include <array>

#include "vecu/flow/shadow_memory.hpp"

namespace sils::flow {

/// The registers of one call of a function.
class RegisterFile {
 public:
  /// The instruction that runs, and the decision or the call that made it run.
  struct Place {
    std::uint32_t instruction = 0;
    NodeId control = 0;
  };

  /// `part` is 1 for the upper half of an SSE register.
  Flow read(Graph& graph, const observe::Operand& operand, Place place, unsigned part = 0);
  void write(Graph& graph, const observe::Operand& operand, Flow flow, Place place, unsigned part = 0);
  void set(std::uint8_t number, const Flow& flow, Place place) {
    registers_.at(number) = {flow, place, true};
  }

  /// Returns the registers for arguments that were written and not read again.
  [[nodiscard]] std::vector<std::uint8_t> fresh_arguments() const;
  void take_arguments(const RegisterFile& caller);
  void learn_result(std::uint64_t value) { registers_[observe::kAx].flow.value = value; }
  void take_result(const RegisterFile& callee);
  /// Call this after a function that is not observed.
  void set_result(NodeId result, Place place);

 private:
  struct Register {
    Flow flow;
    Place written_at;
    bool is_fresh = false;
    /// A function has returned the value, which nothing has read since.
    bool is_result = false;
  };

  std::array<Register, observe::kNoRegister + 1> registers_;
};

/// Returns a node with those bits of `node`, after they are shifted left.
NodeId select_bits(Graph& graph, NodeId node, Bits bits, int shift = 0);
/// Returns a node that depends on all bits of both.
NodeId combine(Graph& graph, NodeId left, NodeId right, std::uint32_t instruction);

}  // namespace sils::flow
