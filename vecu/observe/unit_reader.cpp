#include "vecu/observe/unit_reader.hpp"

#include <algorithm>
#include <charconv>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "bus/base/text.hpp"
#include "vecu/observe/instruction_reader.hpp"

namespace sils::observe {
namespace {

std::uint32_t take_number(std::string_view& text) {
  std::uint32_t number = 0;
  text = trim(text);
  text = {std::from_chars(text.data(), text.data() + text.size(), number).ptr, text.data() + text.size()};
  return number;
}

/// Takes the next string. Compilers write a byte that is not ASCII as three octal digits.
std::optional<std::string> take_string(std::string_view& text) {
  std::size_t at = text.find('"');
  if (at == std::string_view::npos) return std::nullopt;
  std::string bytes;
  for (++at; at < text.size() && text[at] != '"'; ++at) {
    unsigned byte = 0;
    const bool is_escape = text[at] == '\\' && at + 1 < text.size();
    const std::string_view digits = is_escape ? text.substr(++at, 3) : "";
    const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), byte, 8).ptr;
    bytes += end != digits.data() ? static_cast<char>(byte) : text[at];
    if (end != digits.data()) at += static_cast<std::size_t>(end - digits.data()) - 1;
  }
  text.remove_prefix(std::min(at + 1, text.size()));
  return bytes;
}

class UnitReader {
 public:
  UnitReader(std::string_view assembly, bool is_32_bit) : assembly_(assembly), is_32_bit_(is_32_bit) {}

  Unit read() {
    bool is_inline = false;
    for (std::size_t at = 0, end = 0; at < assembly_.size(); at = end + 1) {
      end = std::min(assembly_.find('\n', at), assembly_.size());
      const std::string_view whole = trim(assembly_.substr(at, end - at));
      if (whole == "#APP" || whole == "#NO_APP") is_inline = whole == "#APP";
      if (is_inline) continue;
      if (whole.starts_with(".file")) {
        read_file(whole.substr(5));
      } else if (const std::string_view line = code_in_line(assembly_, at); line.ends_with(':')) {
        read_label(line.substr(0, line.size() - 1));
      } else if (line.starts_with('.')) {
        read_directive(line);
      } else if (!line.empty() && !function_.empty()) {
        read_code(line, at);
      }
    }
    for (Symbol& symbol : unit_.symbols)
      symbol.is_private = defined_.contains(symbol.name) && !exported_.contains(symbol.name);
    return std::move(unit_);
  }

 private:
  [[nodiscard]] std::uint32_t next_position() const {
    return static_cast<std::uint32_t>(unit_.instructions.size());
  }

  std::uint32_t find_symbol(std::string_view name) {
    const auto [entry, is_new] = symbols_.try_emplace(name, unit_.symbols.size());
    if (is_new) unit_.symbols.push_back({std::string(name)});
    return entry->second;
  }

  void read_file(std::string_view text) {
    constexpr std::uint32_t kMostFiles = 1U << 16U;
    if (trim(text).starts_with('"')) return;
    const std::uint32_t number = std::min(take_number(text), kMostFiles);
    std::string path = take_string(text).value_or("");
    if (const auto name = take_string(text)) path = name->starts_with('/') ? *name : path + "/" + *name;
    unit_.files.resize(std::max<std::size_t>(unit_.files.size(), number + 1));
    unit_.files[number] = std::move(path);
  }

  void read_label(std::string_view name) {
    if (name == announced_function_) function_ = name;
    if (function_.empty() || name == function_) defined_.insert(name);
    if (!function_.empty()) labels_[name] = next_position();
  }

  void read_directive(std::string_view line) {
    const std::string_view name = line.substr(0, line.find_first_of(" \t"));
    std::string_view rest = trim(line.substr(name.size()));
    const std::string_view first = trim(rest.substr(0, rest.find(',')));
    if (name == ".loc") {
      const std::uint32_t file = take_number(rest);
      if (const std::uint32_t number = take_number(rest); number != 0) place_ = {file, number};
      is_in_prologue_ = false;
    } else if (name == ".type" && rest.ends_with("@function")) {
      announced_function_ = first;
    } else if (name == ".size" && first == function_) {
      end_function();
    } else if (name == ".globl" || name == ".weak") {
      exported_.insert(first);
    } else if (name == ".local") {
      defined_.insert(first);
    }
  }

  void read_code(std::string_view line, std::size_t offset) {
    ReadInstruction read =
        read_instruction(line, is_32_bit_, [this](std::string_view name) { return find_symbol(name); });
    Instruction& instruction = read.instruction;
    if (!has_frame_) {
      if (instruction.operation != Operation::kEnter) return;
      has_frame_ = is_in_prologue_ = true;
      unit_.functions.push_back({find_symbol(function_), next_position()});
    }
    if (instruction.operation == Operation::kNothing) return;
    if (!read.label.empty()) jumps_.emplace_back(next_position(), read.label);
    instruction.is_in_prologue = is_in_prologue_;
    instruction.function = static_cast<std::uint32_t>(unit_.functions.size() - 1);
    std::tie(instruction.file, instruction.line) = place_;
    instruction.text_offset = static_cast<std::uint32_t>(offset);
    unit_.instructions.push_back(instruction);
  }

  void end_function() {
    if (std::exchange(has_frame_, false)) {
      Function& function = unit_.functions.back();
      function.end = next_position();
      for (const auto& [position, label] : jumps_) {
        const auto found = labels_.find(label);
        if (found == labels_.end() || found->second <= function.first || found->second >= function.end)
          continue;
        unit_.instructions[position].destination = found->second;
        unit_.instructions[found->second].starts_block = true;
      }
      for (std::uint32_t position = function.first; position < function.end; ++position) {
        if (position == function.first || unit_.instructions[position - 1].ends_block())
          unit_.instructions[position].starts_block = true;
      }
    }
    function_ = {};
    labels_.clear();
    jumps_.clear();
  }

  std::string_view assembly_;
  bool is_32_bit_;
  Unit unit_;
  std::unordered_map<std::string_view, std::uint32_t> symbols_;
  std::unordered_set<std::string_view> defined_;
  std::unordered_set<std::string_view> exported_;
  std::string_view announced_function_;
  /// The name is empty outside a function.
  std::string_view function_;
  bool has_frame_ = false;
  bool is_in_prologue_ = false;
  std::pair<std::uint32_t, std::uint32_t> place_;
  std::unordered_map<std::string_view, std::uint32_t> labels_;
  std::vector<std::pair<std::uint32_t, std::string_view>> jumps_;
};

}  // namespace

Unit read_unit(std::string_view assembly, bool is_32_bit) { return UnitReader(assembly, is_32_bit).read(); }

std::string_view code_in_line(std::string_view assembly, std::size_t offset) {
  const std::string_view line = assembly.substr(offset, assembly.find('\n', offset) - offset);
  return trim(line.substr(0, line.find('#')));
}

}  // namespace sils::observe
