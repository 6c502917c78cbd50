#include "vecu/flow/skipped_writes.hpp"

#include <deque>
#include <set>

#include "vecu/flow/arithmetic.hpp"

namespace sils::flow {
namespace {

/// The frames of the functions that would be called are made up, in the unused stack below the real frame.
constexpr std::uint32_t kMadeUpFrameSize = 0x2000;
constexpr std::uint32_t kRoomOfRealFrame = 0x10000;
constexpr std::uint32_t kDeepestCall = 8;
constexpr std::size_t kMostInstructions = 20'000;

struct Guess {
  std::optional<std::uint64_t> value;
  /// The value comes from the code alone, so it is the same at any time.
  bool is_constant = false;
};

/// What is known on one way through the code.
struct Way {
  std::uint32_t position = 0;
  std::uint32_t depth = 0;
  std::uint32_t frame_pointer = 0;
  std::uint32_t calls = 0;
  /// In hidden code, this is the last call that users can see.
  std::uint32_t shown_call = 0;
  std::array<Guess, observe::kFirstSse> registers;
  std::map<std::uint32_t, Guess> written;
  /// These have the offsets of arguments from the stack pointer, and the arguments that were pushed.
  std::map<std::uint32_t, Guess> placed;
  std::vector<Guess> pushed;
};

class Explorer {
 public:
  Explorer(const Program& program, LoadAddresses loaded, ShadowMemory& memory, const SkippedCode& code)
      : program_(&program),
        loaded_(loaded),
        memory_(&memory),
        end_(code.end),
        made_up_stack_(code.frame_pointer - kRoomOfRealFrame) {
    ways_.push_back(
        {.position = code.first, .frame_pointer = code.has_own_frame ? code.frame_pointer : make_up_frame()});
  }

  /// A way with fewer decisions comes first, so each assignment is found at its smallest depth.
  std::vector<SkippedWrite> explore() {
    while (!ways_.empty() && budget_ != 0) {
      Way way = std::move(ways_.front());
      ways_.pop_front();
      while (budget_ != 0 && is_new_ground(way) && execute(way)) --budget_;
    }
    return std::move(found_);
  }

 private:
  std::uint32_t make_up_frame() { return made_up_stack_ - (++frames_ * kMadeUpFrameSize); }

  bool is_new_ground(const Way& way) {
    if (way.position == 0 || way.position >= program_->instructions.size()) return false;
    if (way.calls == 0 && way.position == end_) return false;
    const Instruction& next = program_->instructions[way.position];
    if (next.operation == Operation::kEnter && visited_.contains({way.frame_pointer, 0})) return false;
    visited_.emplace(way.frame_pointer, 0);
    return !next.starts_block || visited_.emplace(way.frame_pointer, way.position).second;
  }

  /// Returns false at the end of the way.
  bool execute(Way& way) {
    const std::uint32_t position = way.position++;
    const Instruction& instruction = program_->instructions[position];
    switch (instruction.operation) {
      case Operation::kReturn: return false;
      case Operation::kJump: way.position = instruction.destination; break;
      case Operation::kBranch:
        ++way.depth;
        ways_.push_back(way);
        ways_.push_back(way);
        ways_.back().position = instruction.destination;
        return false;
      case Operation::kCopyBlock:
      case Operation::kFillBlock: write_block(way, position); [[fallthrough]];
      case Operation::kCompareBlocks:
      case Operation::kCall: call(way, position); break;
      case Operation::kWideMultiply:
      case Operation::kDivide: way.registers[observe::kAx] = way.registers[observe::kDx] = {}; break;
      default:
        if (instruction.writes_target()) compute(way, position);
    }
    return true;
  }

  static Guess register_value(const Way& way, std::uint8_t number) {
    if (number == observe::kBp) return {way.frame_pointer};
    return number < way.registers.size() ? way.registers.at(number) : Guess();
  }

  /// An index that is not known counts as 0.
  [[nodiscard]] std::optional<std::uint32_t> address_of(const Way& way, const Operand& operand) const {
    const auto base = operand.reg != observe::kNoRegister ? register_value(way, operand.reg).value : 0;
    const auto symbol = operand.symbol != 0 ? loaded_.of(program_->symbols[operand.symbol]) : 0;
    const auto index = register_value(way, operand.index).value;
    if (!symbol || (!base && !index)) return std::nullopt;
    return base.value_or(0) + *symbol + (index.value_or(0) * operand.scale) +
           static_cast<std::uint64_t>(operand.number);
  }

  Guess read(const Way& way, const Operand& operand) {
    Guess guess{static_cast<std::uint64_t>(operand.number), true};
    if (operand.kind == Operand::Kind::kRegister) guess = register_value(way, operand.reg);
    if (operand.is_memory()) {
      const std::optional<std::uint32_t> address = address_of(way, operand);
      if (!address) return {};
      const auto written = way.written.find(*address);
      guess =
          written != way.written.end() ? written->second : Guess{memory_->value_at(*address, operand.size)};
    }
    if (guess.value) guess.value = (*guess.value >> operand.first_bit) & observe::mask_of(operand.size);
    return guess;
  }

  void compute(Way& way, std::uint32_t position) {
    const Instruction& instruction = program_->instructions[position];
    const Operand& target = instruction.target;
    Guess source = read(way, instruction.source);
    if (instruction.operation == Operation::kAddress) source = {address_of(way, instruction.source)};
    const Guess old = instruction.reads_target() ? read(way, target) : Guess{0, true};
    const Guess result{result_of(instruction, old.value, source.value),
                       source.is_constant && old.is_constant};
    if (!target.is_memory()) {
      if (target.reg < way.registers.size())
        way.registers.at(target.reg) = target.first_bit == 0 ? result : Guess();
    } else if (target.reg == observe::kSp && target.scale == 0) {
      way.pushed.push_back(result);
    } else if (target.reg == observe::kSp) {
      way.placed[static_cast<std::uint32_t>(target.number)] = result;
    } else if (const std::optional<std::uint32_t> address = address_of(way, target)) {
      way.written[*address] = result;
      const auto acting = program_->register_functions.find(*address);
      if (acting != program_->register_functions.end()) enter(way, acting->second, position);
      add(way, position,
          {.address = *address,
           .size = target.size,
           .value = result.is_constant ? result.value : std::nullopt});
    }
  }

  void add(const Way& way, std::uint32_t position, SkippedWrite write) {
    if (made_up_stack_ - write.address < (frames_ + 1) * kMadeUpFrameSize) return;
    write.instruction = program_->is_shown(position) ? position : way.shown_call;
    write.depth = way.depth;
    found_.push_back(write);
  }

  /// Returns the arguments on the stack, by their offsets.
  [[nodiscard]] std::map<std::uint32_t, Guess> stack_arguments(const Way& way) const {
    std::map<std::uint32_t, Guess> arguments = way.placed;
    for (std::uint32_t index = 0; index < way.pushed.size(); ++index)
      arguments[index * program_->word_size] = way.pushed[way.pushed.size() - 1 - index];
    return arguments;
  }

  void write_block(const Way& way, std::uint32_t position) {
    constexpr std::uint64_t kMostBytes = 4096;
    const Instruction& instruction = program_->instructions[position];
    const bool is_call = instruction.source.symbol != 0;
    std::map<std::uint32_t, Guess> stack = stack_arguments(way);
    const bool is_on_stack = is_call && program_->word_size == 4;
    const auto start = (is_on_stack ? stack[0] : way.registers[observe::kDi]).value;
    const auto count = (is_on_stack ? stack[8] : way.registers[is_call ? observe::kDx : observe::kCx]).value;
    const std::uint64_t size =
        std::min(count.value_or(1) * (is_call ? 1 : instruction.target.size), kMostBytes);
    for (std::uint64_t done = 0; start && done < size; done += 8) {
      add(way, position,
          {.address = static_cast<std::uint32_t>(*start + done),
           .size = static_cast<std::uint8_t>(std::min<std::uint64_t>(8, size - done))});
    }
  }

  void enter(const Way& way, std::uint32_t function, std::uint32_t position) {
    if (way.calls == kDeepestCall) return;
    Way inner{.position = program_->functions[function].first,
              .depth = way.depth,
              .frame_pointer = make_up_frame(),
              .calls = way.calls + 1,
              .shown_call = program_->is_shown(position) ? position : way.shown_call,
              .registers = way.registers,
              .written = way.written};
    for (const auto& [offset, argument] : stack_arguments(way))
      inner.written[inner.frame_pointer + (2U * program_->word_size) + offset] = argument;
    ways_.push_front(std::move(inner));
  }

  void call(Way& way, std::uint32_t position) {
    const Program::Symbol& callee = program_->symbols[program_->instructions[position].source.symbol];
    for (const SignalId signal : callee.signals)
      add(way, position, {.address = address_of_signal(signal), .size = 8});
    for (const std::uint32_t bus : callee.buses)
      add(way, position, {.address = address_of_bus(bus), .size = 8});
    if (callee.function) enter(way, *callee.function, position);
    way.placed.clear();
    way.pushed.clear();
    for (const int number : {0, 1, 2, 6, 7, 8, 9}) way.registers.at(static_cast<std::size_t>(number)) = {};
  }

  const Program* program_;
  LoadAddresses loaded_;
  ShadowMemory* memory_;
  std::uint32_t end_;
  std::uint32_t made_up_stack_;
  std::deque<Way> ways_;
  /// Each entry has a frame pointer and the start of a block.
  std::set<std::pair<std::uint32_t, std::uint32_t>> visited_;
  std::uint32_t frames_ = 0;
  std::size_t budget_ = kMostInstructions;
  std::vector<SkippedWrite> found_;
};

}  // namespace

std::vector<SkippedWrite> find_skipped_writes(const Program& program, LoadAddresses loaded,
                                              ShadowMemory& memory, const SkippedCode& code) {
  return Explorer(program, loaded, memory, code).explore();
}

}  // namespace sils::flow
