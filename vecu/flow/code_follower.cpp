// This file follows the path of the code: its branches and its calls.
#include "vecu/flow/code_follower.hpp"

namespace sils::flow {
namespace {

std::uint64_t mixed(std::uint64_t hash, std::uint64_t number) {
  hash = (hash ^ number) * 0x9E37'79B9'7F4A'7C15U;
  return hash ^ (hash >> 29U);
}

bool is_block_operation(const Instruction& instruction) {
  return instruction.operation >= Operation::kCopyBlock && instruction.operation <= Operation::kCompareBlocks;
}

}  // namespace

void CodeFollower::power_up(LoadAddresses loaded) {
  if (loaded.library != loaded_.library) branches_.clear();
  loaded_ = loaded;
  frames_.clear();
  latest_ = nullptr;
}

void CodeFollower::follow(const sils_event& event) {
  const std::uint32_t position = program_->position_of(event.subject);
  if (position == 0 || event.size > 8) return;
  const Instruction& instruction = program_->instructions[position];
  if (instruction.operation == Operation::kEnter) {
    enter(position, event);
    return;
  }
  if (latest_ == nullptr || latest_->pointer != event.context) latest_ = &frames_[event.context];
  Frame& frame = *latest_;
  // The log may have lost the start of the call, and a long jump leaves a function without a return.
  if (frame.next == 0 || program_->instructions[frame.next].function != instruction.function)
    frame = {.pointer = event.context, .next = position};
  const bool follows_load = event.kind != SILS_EVENT_LOAD && instruction.loaded() != nullptr;
  const bool follows_mark = event.kind == SILS_EVENT_STORE && is_block_operation(instruction);
  run_until(frame, position, event.offset == 0 && !follows_load && !follows_mark);
  frame.has_begun = true;
  if (event.kind == SILS_EVENT_LOAD) {
    load(frame, event);
  } else if (event.kind == SILS_EVENT_STORE) {
    store(frame, event);
  } else if (instruction.operation == Operation::kCall) {
    begin_call(frame, event.address);
  } else if (is_block_operation(instruction)) {
    frame.stack_pointer = event.address;
    frame.loaded[1] = {instruction.source.symbol != 0 ? arguments_of(frame)
                                                      : read_register(frame, observe::kAx).node};
  } else if (instruction.operation == Operation::kReturn) {
    frame.registers.learn_result(event.value);
    if (frame.caller != nullptr && frame.caller->call == frame.own_call) {
      frame.caller->registers.take_result(frame.registers);
      frame.caller->previous_call = std::exchange(frame.caller->call, 0);
    }
    frame.next = 0;
  }
}

void CodeFollower::enter(std::uint32_t position, const sils_event& event) {
  // Only the return address, the saved frame pointer and some padding lie between the two frames.
  constexpr std::uint32_t kLargestGap = 80;
  const bool is_called = latest_ != nullptr && latest_->call != 0 &&
                         graph_->nodes[latest_->call].address == 0 &&
                         latest_->stack_pointer - event.context <= kLargestGap;
  Frame* caller = is_called && latest_->pointer != event.context ? latest_ : nullptr;
  Frame& frame = *(latest_ = &frames_[event.context]);
  std::vector<std::pair<NodeId, std::uint32_t>> room = std::move(frame.decisions);
  room.clear();
  frame = {.pointer = event.context, .next = position + 1, .caller = caller, .decisions = std::move(room)};
  if (caller != nullptr) {
    frame.registers.take_arguments(caller->registers);
    frame.chain = mixed(caller->chain, caller->next);
    frame.own_call = caller->call;
  } else {
    for (const auto& [address, function] : program_->register_functions) {
      if (function == program_->instructions[position].function)
        trigger_ = std::max(trigger_, memory_->writer_of(address));
    }
    frame.own_call = graph_->add({.kind = Node::Kind::kCall, .data = std::exchange(trigger_, 0)});
  }
  const std::uint32_t function = program_->instructions[position].function;
  graph_->nodes[frame.own_call].address = event.context;
  graph_->nodes[frame.own_call].value = function;
  was_called_.resize(program_->functions.size());
  was_called_[function] = true;
}

void CodeFollower::run_until(Frame& frame, std::uint32_t position, bool is_first_event) {
  const std::uint32_t block = program_->block_starts[position];
  const bool is_ahead =
      position > frame.next || (position == frame.next && !(frame.has_begun && is_first_event));
  if (program_->block_starts[frame.next] != block || !is_ahead) {
    do {
      execute(frame, block);
      ++frame.next;
    } while (frame.next < program_->instructions.size() && !program_->instructions[frame.next].starts_block);
    frame.next = block;
    while (!frame.decisions.empty() && frame.decisions.back().second == block) frame.decisions.pop_back();
  }
  for (; frame.next < position; ++frame.next) execute(frame, block);
}

void CodeFollower::execute(Frame& frame, std::uint32_t next_block) {
  const Instruction& instruction = program_->instructions[frame.next];
  frame.has_begun = false;
  switch (instruction.operation) {
    case Operation::kBranch: decide(frame, next_block); break;
    case Operation::kCall: end_call(frame); break;
    case Operation::kCopyBlock:
    case Operation::kFillBlock:
    case Operation::kCompareBlocks:
      if (instruction.source.symbol != 0) frame.registers.set_result(frame.loaded[1].node, frame.place());
      frame.previous_call = graph_->next_id();
      break;
    case Operation::kCompare:
    case Operation::kTest: compute(frame, 0); break;
    case Operation::kWideMultiply:
    case Operation::kDivide: {
      const NodeId result = compute(frame, 0).node;
      frame.registers.set(observe::kAx, {result}, frame.place());
      if (instruction.source.size > 1) frame.registers.set(observe::kDx, {result}, frame.place());
      break;
    }
    default:
      if (!instruction.writes_target() || instruction.target.kind != Operand::Kind::kRegister) break;
      for (unsigned part = 0; part * 8 < instruction.target.size; ++part)
        frame.registers.write(*graph_, instruction.target, compute(frame, part), frame.place(), part);
  }
}

void CodeFollower::decide(Frame& frame, std::uint32_t next_block) {
  const Instruction& instruction = program_->instructions[frame.next];
  const bool jumps = next_block != frame.next + 1;
  const std::uint32_t join = program_->joins[frame.next];
  const NodeId flags = read_register(frame, observe::kFlags).node;
  const NodeId decision = graph_->add({.kind = Node::Kind::kDecision,
                                       .instruction = frame.next,
                                       .data = flags,
                                       .control = frame.control(),
                                       .address = frame.own_call,
                                       .value = jumps ? 1U : 0U});
  if (!frame.decisions.empty() && frame.decisions.back().second == join) frame.decisions.pop_back();
  frame.decisions.emplace_back(decision, join);
  if (!program_->is_shown(frame.next)) return;
  const auto [entry, is_new] = branches_.try_emplace(mixed(mixed(frame.chain, frame.next), frame.pointer));
  Branch& branch = entry->second;
  graph_->nodes[decision].bytes = std::exchange(branch.has_jumped, jumps) != jumps || is_new ? 1 : 0;
  std::vector<NodeId>*& alike = branch.decisions.at(jumps ? 1 : 0);
  if (alike == nullptr) {
    alike = &graph_->decisions.emplace_back();
    note_skipped_writes({jumps ? frame.next + 1 : instruction.destination, join, frame.pointer},
                        graph_->decisions.size() - 1);
  }
  alike->push_back(decision);
}

void CodeFollower::note_skipped_writes(const SkippedCode& code, std::optional<std::uint32_t> decisions) {
  for (SkippedWrite write : find_skipped_writes(*program_, loaded_, *memory_, code)) {
    write.decisions = decisions;
    // A decision explains an assignment better than a function that was never called.
    if (decisions) has_decision_.insert(write.instruction);
    if (!decisions && (has_decision_.contains(write.instruction) ||
                       was_called_[program_->instructions[write.instruction].function]))
      continue;
    for (std::uint32_t word = write.address / 8; word <= (write.address + write.size - 1) / 8; ++word)
      ecu_->skipped[word].push_back(write);
  }
}

void CodeFollower::begin_call(Frame& frame, std::uint32_t stack_pointer) {
  const NodeId pointer = read(frame, program_->instructions[frame.next].source).node;
  frame.stack_pointer = stack_pointer;
  frame.call = graph_->add(
      {.kind = Node::Kind::kCall, .instruction = frame.next, .data = pointer, .control = frame.control()});
}

/// If the function is observed, its return has already ended the call.
void CodeFollower::end_call(Frame& frame) {
  if (frame.call == 0) return;
  const NodeId arguments = combine(*graph_, arguments_of(frame), 0, frame.next);
  frame.unobserved_result = graph_->add({.kind = Node::Kind::kResult,
                                         .shift = 1,
                                         .instruction = frame.next,
                                         .data = arguments,
                                         .control = frame.control()});
  frame.registers.set_result(frame.unobserved_result, frame.place());
  frame.previous_call = std::exchange(frame.call, 0);
}

NodeId CodeFollower::arguments_of(Frame& frame) {
  constexpr std::uint32_t kMostBytesOnStack = 128;
  NodeId all = 0;
  const auto add = [&](const Flow& flow) {
    if (flow.node != 0 && !flow.is_address) all = combine(*graph_, all, flow.node, 0);
  };
  if (program_->word_size == 8) {
    for (const std::uint8_t number : frame.registers.fresh_arguments()) add(read_register(frame, number));
  }
  for (std::uint32_t offset = 0; offset < kMostBytesOnStack; offset += program_->word_size) {
    const NodeId writer = memory_->writer_of(frame.stack_pointer + offset);
    const Node& store = graph_->nodes[writer];
    if (store.kind != Node::Kind::kStore ||
        program_->instructions[store.instruction].target.reg == observe::kBp ||
        graph_->call_around(writer) != frame.own_call || writer < frame.previous_call)
      break;
    add({writer});
  }
  return all;
}

void CodeFollower::note_uncalled_functions() {
  was_called_.resize(program_->functions.size());
  for (std::size_t function = 0; function < was_called_.size(); ++function) {
    const Program::Function& own = program_->functions[function];
    if (!was_called_[function] && !own.is_hidden)
      note_skipped_writes({own.first, 0, latest_ != nullptr ? latest_->pointer : 0, false}, std::nullopt);
  }
}

void CodeFollower::note_last_instruction() {
  if (latest_ == nullptr || latest_->next == 0) return;
  // A store has its event afterwards, so one that crashes is the first that has none.
  Frame& frame = *latest_;
  const auto instruction = [&]() -> const Instruction& { return program_->instructions[frame.next]; };
  const bool has_stored = graph_->nodes.back().kind == Node::Kind::kStore;
  NodeId operands = 0;
  if (instruction().operation == Operation::kDivide) operands = read(frame, instruction().source).node;
  if (const Operand* loaded = instruction().loaded(); loaded != nullptr && operands == 0 && !has_stored)
    operands = address_of(frame, *loaded).node;
  if (instruction().operation == Operation::kCall || is_block_operation(instruction()))
    operands = combine(*graph_, read(frame, instruction().source).node, arguments_of(frame), 0);
  for (bool is_first = true;
       operands == 0 && !instruction().ends_block() && instruction().operation != Operation::kCall;
       is_first = false) {
    if (instruction().stores() && !(is_first && has_stored)) {
      operands = address_of(frame, instruction().target).node;
      break;
    }
    if (frame.next + 1 == program_->function_of(frame.next).end) break;
    execute(frame, 0);
    ++frame.next;
  }
  ecu_->last_instruction = graph_->add(
      {.kind = Node::Kind::kOutput, .instruction = frame.next, .data = operands, .control = frame.control()});
}

}  // namespace sils::flow
