#include "vecu/observe/probes.hpp"

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "vecu/observe/instruction_reader.hpp"
#include "vecu/observe/unit_reader.hpp"
#include "vecu/platform/observer/event_log.h"

namespace sils::observe {
namespace {

/// Returns the probe that comes before an instruction which is not about one operand in memory.
std::optional<sils_probe_kind> own_probe_of(const Instruction& instruction) {
  const bool is_call = instruction.source.symbol != 0;
  switch (instruction.operation) {
    case Operation::kCopyBlock: return is_call ? SILS_PROBE_COPY_CALL : SILS_PROBE_COPY_STRING;
    case Operation::kFillBlock: return is_call ? SILS_PROBE_FILL_CALL : SILS_PROBE_FILL_STRING;
    case Operation::kCompareBlocks: return SILS_PROBE_COMPARE_CALL;
    case Operation::kCall:
    case Operation::kReturn:
    case Operation::kLap: return SILS_PROBE_MARK;
    // The log then ends at a division that crashes.
    case Operation::kDivide:
      return instruction.loaded() == nullptr ? std::optional(SILS_PROBE_MARK) : std::nullopt;
    default: return std::nullopt;
  }
}

class ProbeWriter {
 public:
  ProbeWriter(std::string_view assembly, const Unit& unit, std::uint32_t number, bool is_32_bit)
      : assembly_(assembly), unit_(&unit), number_(number), is_32_bit_(is_32_bit) {}

  std::string write() {
    for (std::uint32_t position = 1; position < unit_->instructions.size(); ++position)
      add_instruction(position);
    copy_until(assembly_.size());
    for (std::uint32_t symbol = 1; symbol < unit_->symbols.size(); ++symbol) {
      if (unit_->symbols[symbol].is_private) {
        text_ +=
            fmt::format("\n.set {}, {}", linked_name(*unit_, number_, symbol), unit_->symbols[symbol].name);
      }
    }
    return text_ + "\n.hidden sils_observe\n";
  }

 private:
  void copy_until(std::size_t end) {
    text_ += assembly_.substr(copied_, end - copied_);
    copied_ = end;
  }

  /// The log shows the path through a function if each block has a probe.
  [[nodiscard]] bool starts_block_without_probe(std::uint32_t position) const {
    const std::vector<Instruction>& all = unit_->instructions;
    if (!all[position].starts_block || all[position].operation == Operation::kEnter) return false;
    do {
      if (all[position].loaded() != nullptr || all[position].stores() || own_probe_of(all[position]))
        return false;
      ++position;
    } while (position < all.size() && !all[position].starts_block);
    return true;
  }

  void add_instruction(std::uint32_t position) {
    const Instruction& instruction = unit_->instructions[position];
    const std::string_view line = code_in_line(assembly_, instruction.text_offset);
    const std::string_view address =
        instruction.loaded() != nullptr || instruction.stores()
            ? read_instruction(line, is_32_bit_, [](std::string_view /*name*/) { return 0U; }).address
            : "";
    const std::string_view stack = is_32_bit_ ? "(%esp)" : "(%rsp)";
    copy_until(instruction.text_offset);
    if (starts_block_without_probe(position)) add_probe(position, SILS_PROBE_MARK, 0, stack);
    if (const Operand* loaded = instruction.loaded())
      add_probe(position, SILS_PROBE_LOAD, loaded->size, address);
    if (const auto kind = own_probe_of(instruction))
      add_probe(position, *kind, instruction.target.size, stack);
    copy_until(std::min(assembly_.find('\n', copied_), assembly_.size() - 1) + 1);
    if (instruction.operation == Operation::kEnter) add_probe(position, SILS_PROBE_MARK, 0, stack);
    if (instruction.stores()) {
      add_probe(position, SILS_PROBE_STORE, instruction.target.size,
                instruction.target.scale == 0 ? stack : address);
    }
  }

  void add_probe(std::uint32_t position, sils_probe_kind kind, unsigned size, std::string_view address) {
    const char* ax = is_32_bit_ ? "%eax" : "%rax";
    // The push has moved the stack pointer.
    const bool is_on_stack = contains(address, "(%rsp") || contains(address, "(%esp");
    const std::string moved =
        is_on_stack ? fmt::format("{}{}", is_32_bit_ ? 4 : 8, address.starts_with('(') ? "" : "+") : "";
    text_ += fmt::format("push {0}; lea {1}{2}, {0}; push ${3}; push ${4}; call sils_observe; pop {0}\n", ax,
                         moved, address, (number_ << kPositionBits) | position, (size << 8U) | kind);
  }

  std::string_view assembly_;
  const Unit* unit_;
  std::uint32_t number_;
  bool is_32_bit_;
  std::string text_;
  std::size_t copied_ = 0;
};

}  // namespace

std::optional<std::string> add_probes(std::string_view assembly, std::uint32_t unit, bool is_32_bit) {
  const Unit code = read_unit(assembly, is_32_bit);
  if (code.instructions.size() >> kPositionBits != 0 || unit >> (31 - kPositionBits) != 0)
    return std::nullopt;
  return ProbeWriter(assembly, code, unit, is_32_bit).write();
}

std::string linked_name(const Unit& unit, std::uint32_t unit_number, std::uint32_t symbol) {
  const Symbol& own = unit.symbols[symbol];
  return own.is_private ? fmt::format("sils_private_{}_{}", unit_number, symbol) : own.name;
}

}  // namespace sils::observe
