#pragma once

#include <unordered_map>
#include <unordered_set>

#include "vecu/flow/register_file.hpp"
#include "vecu/flow/skipped_writes.hpp"
#include "vecu/platform/observer/event_log.h"

namespace sils::flow {

/// Follows the instructions of one ECU from each event of its code to the next, and adds their nodes. Each
/// call of a function is known by its frame pointer, so threads and handlers need no special rule.
class CodeFollower {
 public:
  /// The arguments must outlive this object.
  CodeFollower(const Program& program, Graph& graph, Graph::Ecu& ecu, ShadowMemory& memory)
      : program_(&program), graph_(&graph), ecu_(&ecu), memory_(&memory) {}

  void power_up(LoadAddresses loaded);
  void follow(const sils_event& event);
  /// The next function that the worker calls runs because of this node.
  void add_trigger(NodeId trigger) { trigger_ = combine(*graph_, trigger_, trigger, 0); }
  void forget_triggers() { trigger_ = 0; }
  /// Returns the call with which the glue has just entered the worker, or 0.
  [[nodiscard]] NodeId control_of_call() const {
    return latest_ != nullptr && latest_->next != 0 && !program_->is_shown(latest_->next) ? latest_->call : 0;
  }
  /// Call these after the last event.
  void note_last_instruction();
  void note_uncalled_functions();

 private:
  struct Frame {
    std::uint32_t pointer = 0;
    /// This instruction runs next. It has begun if it has had an event.
    std::uint32_t next = 0;
    bool has_begun = false;
    /// This stands for the calls through which the function was reached.
    std::uint64_t chain = 0;
    NodeId own_call = 0;
    Frame* caller = nullptr;
    /// The function is making this call, with this stack pointer.
    NodeId call = 0;
    std::uint32_t stack_pointer = 0;
    NodeId previous_call = 0;
    /// This is the result of the latest call of a function that is not observed.
    NodeId unobserved_result = 0;
    /// Each decision has the instruction at which it ends.
    std::vector<std::pair<NodeId, std::uint32_t>> decisions;
    RegisterFile registers;
    /// These are the parts of the operand that the next instruction has loaded. For an operation on a block,
    /// the second stands for its arguments.
    std::array<Flow, 2> loaded;

    [[nodiscard]] NodeId control() const { return decisions.empty() ? own_call : decisions.back().first; }
    [[nodiscard]] RegisterFile::Place place() const { return {next, control()}; }
  };
  struct Branch {
    std::array<std::vector<NodeId>*, 2> decisions{};
    bool has_jumped = false;
  };

  void enter(std::uint32_t position, const sils_event& event);
  void run_until(Frame& frame, std::uint32_t position, bool is_first_event);
  void execute(Frame& frame, std::uint32_t next_block);
  void decide(Frame& frame, std::uint32_t next_block);
  void note_skipped_writes(const SkippedCode& code, std::optional<std::uint32_t> decisions);
  void begin_call(Frame& frame, std::uint32_t stack_pointer);
  void end_call(Frame& frame);
  NodeId arguments_of(Frame& frame);
  void load(Frame& frame, const sils_event& event);
  void store(Frame& frame, const sils_event& event);

  Flow read(Frame& frame, const Operand& operand, unsigned part = 0);
  Flow read_register(Frame& frame, std::uint8_t number) {
    return read(frame, {.kind = Operand::Kind::kRegister, .size = 8, .reg = number});
  }
  Flow address_of(Frame& frame, const Operand& operand);
  /// Returns what the next instruction gives its target, and sets the flags.
  Flow compute(Frame& frame, unsigned part);
  NodeId node_of_result(const Frame& frame, const Flow& target, const Flow& source);

  const Program* program_;
  Graph* graph_;
  Graph::Ecu* ecu_;
  ShadowMemory* memory_;
  LoadAddresses loaded_;
  std::unordered_map<std::uint32_t, Frame> frames_;
  Frame* latest_ = nullptr;
  NodeId trigger_ = 0;
  std::unordered_map<std::uint64_t, Branch> branches_;
  std::vector<bool> was_called_;
  std::unordered_set<std::uint32_t> has_decision_;
};

}  // namespace sils::flow
