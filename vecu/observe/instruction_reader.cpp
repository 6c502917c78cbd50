#include "vecu/observe/instruction_reader.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <unordered_map>
#include <utility>

#include "bus/base/text.hpp"
#include "vecu/observe/mnemonics.hpp"

namespace sils::observe {
namespace {

using Kind = Operand::Kind;

Operand register_operand(unsigned number, unsigned size, unsigned first_bit = 0) {
  return {.kind = Kind::kRegister,
          .size = static_cast<std::uint8_t>(size),
          .reg = static_cast<std::uint8_t>(number),
          .first_bit = static_cast<std::uint8_t>(first_bit)};
}

std::unordered_map<std::string, Operand> list_registers() {
  std::unordered_map<std::string, Operand> all;
  constexpr std::array<const char*, 8> kOld = {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"};
  for (unsigned number = 0; number < kOld.size(); ++number) {
    const std::string name = kOld.at(number);
    all["%r" + name] = register_operand(number, 8);
    all["%e" + name] = register_operand(number, 4);
    all["%" + name] = register_operand(number, 2);
    all["%" + name.substr(0, number < 4 ? 1 : 2) + "l"] = register_operand(number, 1);
    if (number < 4) all["%" + name.substr(0, 1) + "h"] = register_operand(number, 1, 8);
    for (const auto& [suffix, size] : {std::pair("", 8U), {"d", 4U}, {"w", 2U}, {"b", 1U}})
      all["%r" + std::to_string(number + 8) + suffix] = register_operand(number + 8, size);
  }
  for (unsigned number = 0; number < 16; ++number)
    all["%xmm" + std::to_string(number)] = register_operand(kFirstSse + number, 16);
  return all;
}

/// Returns no operand for a register that holds no data, such as rip.
Operand find_register(std::string_view name) {
  static const std::unordered_map<std::string, Operand> registers = list_registers();
  if (name.starts_with("%st")) return register_operand(kX87, 8);
  const auto found = registers.find(std::string(trim(name)));
  return found != registers.end() ? found->second : Operand();
}

/// Reads a sum such as "8+table@GOTOFF".
void read_sum(std::string_view text, Operand& operand, const SymbolFinder& find_symbol) {
  while (!text.empty()) {
    const bool is_negative = text.starts_with('-');
    if (is_negative || text.starts_with('+')) text.remove_prefix(1);
    const std::string_view term = text.substr(0, text.find_first_of("+-"));
    text.remove_prefix(term.size());
    std::uint64_t number = 0;
    const bool is_hexadecimal = term.starts_with("0x");
    const char* end = term.data() + term.size();
    if (std::from_chars(term.data() + (is_hexadecimal ? 2 : 0), end, number, is_hexadecimal ? 16 : 10).ptr !=
        end) {
      if (operand.symbol == 0) operand.symbol = find_symbol(term.substr(0, term.find('@')));
    } else {
      operand.number = static_cast<std::int64_t>(static_cast<std::uint64_t>(operand.number) +
                                                 (is_negative ? -number : number));
    }
  }
}

std::vector<std::string_view> split_operands(std::string_view text) {
  std::vector<std::string_view> parts;
  for (int depth = 0; !text.empty();) {
    const auto* end = std::ranges::find_if(text, [&](char letter) {
      depth += static_cast<int>(letter == '(') - static_cast<int>(letter == ')');
      return letter == ',' && depth == 0;
    });
    parts.push_back(trim({text.begin(), end}));
    text = {std::min(end + 1, text.end()), text.end()};
  }
  return parts;
}

Operand read_memory(std::string_view text, const SymbolFinder& find_symbol) {
  Operand operand{Kind::kMemory};
  const std::size_t open = std::min({text.rfind("(%"), text.rfind("(,"), text.size()});
  read_sum(text.substr(0, open), operand, find_symbol);
  if (open == text.size()) return operand;
  const std::vector<std::string_view> parts = split_operands(text.substr(open + 1, text.size() - open - 2));
  // In 32-bit code, such a base holds the address from which the symbol's offset counts.
  if (!contains(text, "@GOT")) operand.reg = find_register(parts.at(0)).reg;
  if (parts.size() > 1) operand.index = find_register(parts[1]).reg;
  if (parts.size() > 2) operand.scale = static_cast<std::uint8_t>(parts[2].front() - '0');
  return operand;
}

Operand read_operand(std::string_view text, const SymbolFinder& find_symbol) {
  if (text.starts_with('%')) return find_register(text);
  if (!text.starts_with('$')) return read_memory(text, find_symbol);
  Operand operand{Kind::kImmediate};
  read_sum(text.substr(1), operand, find_symbol);
  return operand;
}

Operation kind_of_call(std::string_view callee) {
  if (callee == "sils_lap") return Operation::kLap;
  if (is_in_list(callee, " memcpy memmove __tsan_memcpy __tsan_memmove ")) return Operation::kCopyBlock;
  if (is_in_list(callee, " memset __tsan_memset ")) return Operation::kFillBlock;
  if (callee == "memcmp") return Operation::kCompareBlocks;
  const bool is_hook = callee.starts_with("__tsan_") && !callee.starts_with("__tsan_atomic");
  // The linker recognises the call for a thread's variable by the instructions around it.
  const bool is_unseen = callee.starts_with("__x86.get_pc_thunk") || callee.starts_with(".L") ||
                         callee.ends_with("__tls_get_addr") ||
                         is_in_list(callee, " sils_work sils_enter_loop ");
  return is_hook || is_unseen ? Operation::kNothing : Operation::kCall;
}

class LineReader {
 public:
  LineReader(std::string_view line, bool is_32_bit, const SymbolFinder& find_symbol)
      : word_(is_32_bit ? 4 : 8), find_symbol_(&find_symbol) {
    for (mnemonic_ = take_word(line); is_in_list(mnemonic_, " rep rep; lock notrack data16 ");
         mnemonic_ = take_word(line))
      repeats_ = repeats_ || mnemonic_.starts_with("rep");
    texts_ = split_operands(line);
  }

  ReadInstruction read() {
    if (mnemonic_.starts_with('j')) {
      own().operation = mnemonic_.starts_with("jmp") ? Operation::kJump : Operation::kBranch;
      result_.label = texts_.empty() ? "" : texts_.front();
    } else if (mnemonic_.starts_with("call") && !texts_.empty()) {
      read_call(texts_.front());
    } else if (repeats_ && (mnemonic_.starts_with("movs") || mnemonic_.starts_with("stos"))) {
      own().operation = mnemonic_.starts_with("movs") ? Operation::kCopyBlock : Operation::kFillBlock;
      own().target.size = size_of_suffix(mnemonic_.back());
    } else if (mnemonic_.starts_with("leave") || (mnemonic_.starts_with("pop") && !texts_.empty() &&
                                                  find_register(texts_.front()).reg == kBp)) {
      own().operation = Operation::kReturn;
    } else {
      read_by_table();
    }
    return result_;
  }

 private:
  static std::string_view take_word(std::string_view& line) {
    const std::string_view word = line.substr(0, line.find_first_of(" \t"));
    line = trim(line.substr(word.size()));
    return word;
  }

  Instruction& own() { return result_.instruction; }

  Operand operand(std::string_view text) {
    const Operand read = read_operand(text, *find_symbol_);
    if (read.is_memory()) result_.address = text;
    return read;
  }

  void read_call(std::string_view text) {
    if (text.starts_with('*') && !contains(text, "@GOT")) {
      own().operation = Operation::kCall;
      own().source = operand(text.substr(1));
      own().source.size = word_;
      return;
    }
    text.remove_prefix(text.starts_with('*') ? 1 : 0);
    const std::string_view callee = text.substr(0, text.find('@'));
    own().operation = kind_of_call(callee);
    own().source = {.kind = Kind::kImmediate, .symbol = (*find_symbol_)(callee)};
  }

  void read_by_table() {
    const Mnemonic known = find_mnemonic(mnemonic_);
    if (known.operation == Operation::kNothing) return;
    Instruction& read = own();
    read = {known.operation, known.sets_flags, known.uses_flags};
    if (!texts_.empty()) read.target = operand(texts_.back());
    if (texts_.size() > 1) read.source = operand(texts_[texts_.size() - 2]);
    add_implicit_operands(known);
    set_sizes(known);
    simplify();
  }

  void add_implicit_operands(const Mnemonic& known) {
    Instruction& read = own();
    switch (known.form) {
      case Mnemonic::Form::kPlain: break;
      case Mnemonic::Form::kWithConstant:
        if (texts_.size() < 2) read.source = {.kind = Kind::kImmediate, .number = known.constant};
        break;
      case Mnemonic::Form::kPush:
        read.source = std::exchange(read.target, {.kind = Kind::kMemory, .reg = kSp, .scale = 0});
        break;
      case Mnemonic::Form::kToX87: read.source = std::exchange(read.target, register_operand(kX87, 8)); break;
      case Mnemonic::Form::kFromX87: read.source = register_operand(kX87, 8); break;
      case Mnemonic::Form::kWidensAx:
      case Mnemonic::Form::kFillsDx:
        read.source = register_operand(kAx, known.source_size);
        read.target = register_operand(known.form == Mnemonic::Form::kFillsDx ? kDx : kAx, known.target_size);
        break;
      case Mnemonic::Form::kMultiply:
        if (texts_.size() == 3) read.operation = Operation::kConvert;
        if (texts_.size() != 1) break;
        read.operation = Operation::kWideMultiply;
        [[fallthrough]];
      case Mnemonic::Form::kSourceOnly: read.source = std::exchange(read.target, {}); break;
    }
  }

  void set_sizes(const Mnemonic& known) {
    const auto set = [this](Operand& own, const Operand& other, std::uint8_t stated) {
      if (own.kind == Kind::kRegister && own.size != 16) return;
      if (stated != 0) {
        own.size = stated;
      } else if (own.kind != Kind::kRegister) {
        own.size = other.kind == Kind::kRegister ? other.size : word_;
      }
    };
    set(own().source, own().target, known.source_size);
    set(own().target, own().source, known.target_size);
  }

  void simplify() {
    Instruction& read = own();
    const bool is_same = read.source.kind == Kind::kRegister && read.target.kind == Kind::kRegister &&
                         read.source.reg == read.target.reg && read.source.first_bit == read.target.first_bit;
    if (is_same && (read.operation == Operation::kXor || read.operation == Operation::kSubtract)) {
      read.operation = Operation::kMove;
      read.source = {Kind::kImmediate, read.target.size};
    }
    // The loader has put the symbol's address there.
    const bool is_in_got = contains(result_.address, "@GOTPCREL") || contains(result_.address, "@GOT(");
    if (is_in_got && read.operation == Operation::kMove && read.target.kind == Kind::kRegister)
      read.operation = Operation::kAddress;
    if (contains(result_.address, "@tls") || contains(result_.address, "@TLS")) read = {};
    if (read.target.kind != Kind::kRegister || (read.target.reg != kSp && read.target.reg != kBp)) return;
    const bool enters =
        read.operation == Operation::kMove && read.source.reg == kSp && read.target.reg == kBp;
    read = {enters ? Operation::kEnter : Operation::kNothing};
  }

  std::uint8_t word_;
  const SymbolFinder* find_symbol_;
  std::string_view mnemonic_;
  std::vector<std::string_view> texts_;
  bool repeats_ = false;
  ReadInstruction result_;
};

}  // namespace

ReadInstruction read_instruction(std::string_view line, bool is_32_bit, const SymbolFinder& find_symbol) {
  return LineReader(line, is_32_bit, find_symbol).read();
}

}  // namespace sils::observe
