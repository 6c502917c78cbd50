#include "harness/run/why/cause_list.hpp"

#include <fmt/format.h>

namespace sils::run {

using flow::Node;
using flow::NodeId;

std::size_t CauseList::add_source(Cause cause, const Link& link) {
  std::string key = fmt::format("{} {} {} {} {} {}", static_cast<int>(cause.kind), cause.component,
                                cause.line.file.native(), cause.line.number, cause.value.name, cause.note);
  if (cause.kind == Cause::Kind::kFrame || cause.kind == Cause::Kind::kDecision)
    key += fmt::format("{}", fmt::join(names_of(cause.operands), " "));
  if (cause.kind == Cause::Kind::kDecision) key += std::to_string(run_->graph().nodes[cause.order].value);
  // A few changes of one input can each have a part, but a ramp has thousands.
  constexpr std::size_t kMostChanges = 4;
  if (cause.kind == Cause::Kind::kInput) {
    std::set<Tick>& changes = changes_of_inputs_[key];
    if (changes.size() < kMostChanges) changes.insert(cause.tick);
    key += std::to_string(changes.contains(cause.tick) ? cause.tick : *changes.begin());
  }
  const auto [entry, is_new] = by_text_.try_emplace(std::move(key), causes_->size());
  if (!is_new) {
    if (!link.is_remote) (*causes_)[entry->second].is_remote = false;
    return entry->second;
  }
  if (cause.order == 0) cause.order = run_->graph().first_node_of(cause.tick);
  cause.effect = link.effect;
  cause.is_remote = link.is_remote;
  causes_->push_back(std::move(cause));
  return entry->second;
}

std::optional<std::size_t> CauseList::add_node(NodeId node, flow::Bits bits, NodeId reader,
                                               const Link& link) {
  const flow::Graph& graph = run_->graph();
  const Node& own = graph.nodes[node];
  if (own.kind < Node::Kind::kStore) return std::nullopt;
  const flow::Graph::Step& step = graph.step_of(node);
  const bool has_address = own.kind == Node::Kind::kStore || own.kind >= Node::Kind::kInitial;
  const auto [entry, is_new] = by_node_.try_emplace(
      {step.component, own.kind, own.instruction, shown_instruction(node), has_address ? own.address : 0,
       has_address ? bits : static_cast<flow::Bits>(own.kind == Node::Kind::kDecision && own.value != 0)});
  if (!is_new && entry->second && !link.is_remote) (*causes_)[*entry->second].is_remote = false;
  if (!is_new) return entry->second;
  for (Cause& cause : describe(node, bits, reader)) {
    cause.component = run_->components()[step.component].spec->name;
    cause.tick = own.kind == Node::Kind::kInitial ? graph.start_before(node) : step.tick;
    cause.order = own.kind == Node::Kind::kInitial ? 1 : node;
    cause.is_copy = cause.kind < Cause::Kind::kCall && graph.is_copy(node);
    entry->second = add_source(std::move(cause), link);
  }
  return entry->second;
}

std::uint32_t CauseList::initialiser_of(NodeId store) const {
  const std::vector<Node>& nodes = run_->graph().nodes;
  const std::vector<flow::Instruction>& code = run_->program_of(store).instructions;
  const std::uint32_t own = nodes[store].instruction;
  NodeId data = nodes[store].data;
  while (nodes[data].kind == Node::Kind::kBits) data = nodes[data].data;
  if (nodes[data].kind == Node::Kind::kChosen) data = nodes[data].control;
  const std::uint32_t other =
      nodes[data].kind <= Node::Kind::kDecision && nodes[data].kind != Node::Kind::kStore
          ? nodes[data].instruction
          : 0;
  const bool is_later = code[other].function == code[own].function && code[other].file == code[own].file &&
                        code[other].line > code[own].line;
  return is_later ? other : own;
}

std::uint32_t CauseList::shown_instruction(NodeId node) const {
  const flow::Graph& graph = run_->graph();
  const flow::Program& program = run_->program_of(node);
  const Node& own = graph.nodes[node];
  if (own.kind == Node::Kind::kUnobserved) return own.data != 0 ? shown_instruction(own.data) : 0;
  if (own.kind >= Node::Kind::kInitial && own.kind != Node::Kind::kOutput) return 0;
  // The caller has given a parameter its value.
  const bool is_parameter =
      own.kind == Node::Kind::kStore && program.instructions[own.instruction].is_in_prologue;
  if (program.is_shown(own.instruction) && !is_parameter)
    return own.kind == Node::Kind::kStore ? initialiser_of(node) : own.instruction;
  for (NodeId call = graph.call_around(node); call != 0; call = graph.call_around(call)) {
    if (program.is_shown(graph.nodes[call].instruction)) return graph.nodes[call].instruction;
  }
  return program.is_shown(own.instruction) ? own.instruction : 0;
}

std::vector<Cause> CauseList::describe_variables(NodeId node, flow::Bits bits, NodeId reader) {
  const Node& own = run_->graph().nodes[node];
  std::vector<Cause> causes;
  while (bits != 0) {
    const CodeNames::Place place =
        names_.place_of(node, bits, own.kind == Node::Kind::kStore ? node : reader);
    bits &= ~place.bits & (bits - 1);
    // Some of the bits may be the padding of a struct.
    if (place.part && place.part->type.kind() == debug::CType::Kind::kRecord &&
        (bits != 0 || !causes.empty()))
      continue;
    if (auto cause = own.kind == Node::Kind::kStore ? describe_store(node, place)
                                                    : describe_outside_write(node, place))
      causes.push_back(std::move(*cause));
  }
  return causes;
}

std::vector<Cause> CauseList::describe(NodeId node, flow::Bits bits, NodeId reader) {
  const Node& own = run_->graph().nodes[node];
  const flow::Program& program = run_->program_of(node);
  const auto line = [&] { return names_.line_of(run_->graph().step_of(node).component, own.instruction); };
  if (own.kind == Node::Kind::kStore || (own.kind >= Node::Kind::kInitial && own.kind <= Node::Kind::kTime))
    return describe_variables(node, bits, reader);
  if (!program.is_shown(own.instruction)) return {};
  if (own.kind == Node::Kind::kDecision)
    return {{.kind = Cause::Kind::kDecision, .line = line(), .operands = names_.operands_of(node)}};
  if (own.kind == Node::Kind::kResult) {
    return {{.kind = own.shift != 0 ? Cause::Kind::kCall : Cause::Kind::kReturn,
             .line = line(),
             .value = own.shift != 0 ? NamedValue() : names_.result_of(node)}};
  }
  if (own.kind == Node::Kind::kOutput) {
    return {{.kind = Cause::Kind::kCall,
             .line = line(),
             .operands = names_.operands_of(node),
             .note = "the run stopped here"}};
  }
  // A call of the user's own function is only the way to the statements in it.
  if (own.address != 0 && !program.functions.at(own.value).is_hidden) return {};
  return {{.kind = Cause::Kind::kCall, .line = line()}};
}

std::optional<Cause> CauseList::describe_store(NodeId node, const CodeNames::Place& place) {
  const flow::Program& program = run_->program_of(node);
  const std::uint32_t position = run_->graph().nodes[node].instruction;
  const flow::Instruction& instruction = program.instructions[position];
  const SourceLine line = names_.line_of(run_->graph().step_of(node).component, shown_instruction(node));
  if (line.number == 0) return std::nullopt;
  if (!place.value.name.empty())
    return Cause{.kind = Cause::Kind::kWrite, .line = line, .value = place.value};
  // The compiler has its own places in a frame, and a pack has its own variables.
  if (!program.is_shown(position) || instruction.target.reg == observe::kBp) return std::nullopt;
  return Cause{.kind = instruction.target.reg == observe::kSp ? Cause::Kind::kCall : Cause::Kind::kWrite,
               .line = line};
}

std::optional<Cause> CauseList::describe_outside_write(NodeId node, const CodeNames::Place& place) {
  const flow::Graph& graph = run_->graph();
  const std::uint32_t component = graph.step_of(node).component;
  Cause cause{.kind = Cause::Kind::kOther, .value = place.value};
  const Node::Kind kind = graph.nodes[node].kind;
  if (kind == Node::Kind::kTime)
    return Cause{.kind = Cause::Kind::kInput, .value = {"time"}, .note = "the simulated time"};
  if (place.value.name.empty()) return std::nullopt;
  if (kind == Node::Kind::kSet) {
    cause.kind = Cause::Kind::kInput;
    cause.note = "set by the case";
  } else if (kind == Node::Kind::kParameter) {
    cause.kind = Cause::Kind::kParameter;
    cause.note = "a parameter or a calibration value of the target or the case";
  } else if (kind == Node::Kind::kUnobserved) {
    cause.line = names_.line_of(component, shown_instruction(node));
    if (cause.line.number != 0) cause.kind = Cause::Kind::kWrite;
    if (cause.line.number == 0)
      cause.note = place.part ? "written by code that is not observed" : "given by the rules of the register";
  } else if (graph.first_tick != 0 && !names_.has_initial_value(node, place)) {
    cause.note = "it had this value when the log began";
  } else if (place.part && place.part->is_local) {
    cause.line = names_.declaration_of(component, *place.part);
    cause.note = "never written";
  } else {
    if (!place.value.number) return std::nullopt;
    cause.kind = Cause::Kind::kInitial;
    cause.note = graph.first_tick == 0 ? "its initial value" : "equal to its initial value";
    if (place.part) cause.line = names_.declaration_of(component, *place.part);
  }
  return cause;
}

std::size_t CauseList::add_skipped(const Obstacle& obstacle, const Sources::Unchanged& place,
                                   const Link& link) {
  const NodeId decision = obstacle.example;
  Cause cause{.kind = Cause::Kind::kSkipped,
              .component = run_->components()[place.component].spec->name,
              .tick = run_->graph().step_of(decision != 0 ? decision : place.before).tick,
              .line = names_.line_of(place.component, obstacle.write->instruction),
              .value = {place.name},
              .order = decision != 0 ? decision + 1 : place.before};
  if (decision == 0) cause.note = cause.line.function + "() was never called";
  const std::size_t skipped = add_source(cause, link);
  const auto [depth, is_new] = depths_.try_emplace(skipped, obstacle.write->depth);
  // At another time, the code may have come nearer to the assignment.
  if (decision == 0 || (!is_new && obstacle.write->depth >= depth->second)) return skipped;
  depth->second = obstacle.write->depth;
  const std::optional<std::size_t> condition =
      add_node(decision, flow::kAllBits, decision, {skipped, 0, (*causes_)[skipped].is_remote});
  (*causes_)[skipped].condition = condition;
  if (condition) (*causes_)[skipped].tick = (*causes_)[*condition].tick;
  return skipped;
}

}  // namespace sils::run
