#include "vecu/rewrite/assembly.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>

#include "bus/base/text.hpp"

namespace sils::rewrite {
namespace {

std::vector<std::string> split_at(const std::string& text, const char* separators) {
  std::vector<std::string> parts;
  boost::algorithm::split(parts, text,
                          [&](char letter) { return contains(separators, std::string(1, letter)); });
  for (std::string& part : parts) part = trim(part);
  std::erase(parts, "");
  return parts;
}

/// These lines do nothing that the code can see.
bool has_no_effect(const std::string& instruction) {
  const std::string first =
      boost::algorithm::to_lower_copy(instruction.substr(0, instruction.find_first_of(" \t")));
  return first.empty() || is_in_list(first, " nop .syntax .align .p2align .thumb .global .globl ") ||
         first.starts_with('@') || first.starts_with('#');
}

std::string variable_of(std::size_t operand) { return fmt::format("sils_operand_{}", operand); }

/// Reads %0, %w0 or %[name]. The result is past the operands if the word is none of them.
std::size_t operand_in(std::string_view word, const std::vector<std::string>& names) {
  std::size_t number = names.size();
  if (!word.starts_with('%')) return number;
  const std::string_view digits = word.substr(std::min(word.find_first_of("0123456789"), word.size()));
  if (const std::size_t name = word.find('['); name != std::string_view::npos)
    return static_cast<std::size_t>(std::ranges::find(names, word.substr(name + 1)) - names.begin());
  std::from_chars(digits.begin(), digits.end(), number);
  return number;
}

bool is_number(const std::string& word) {
  std::size_t length = 0;
  if (std::isdigit(static_cast<unsigned char>(word.front())) == 0 || word.size() > 10) return false;
  static_cast<void>(std::stoull(word, &length, 0));
  return length == word.size();
}

}  // namespace

bool AssemblyRewriter::Operand::is_in_memory() const {
  return constraint.find_first_of("mQ") != std::string::npos && !contains(constraint, "r");
}

bool AssemblyRewriter::Operand::is_output() const {
  return constraint.find_first_of("=+") != std::string::npos && !is_in_memory();
}

void AssemblyRewriter::rewrite(At keyword, At semicolon, std::string_view function) {
  Tokens& tokens = *tokens_;
  const At bracket = tokens.find("(", keyword, semicolon);
  if (bracket == semicolon) return;
  std::string text;
  At at = bracket + 1;
  for (; tokens.is_string(at); ++at) text += unquote(tokens[at]);
  std::vector<std::string> instructions = split_at(text, "\n;");
  for (std::string& instruction : instructions) {
    const std::size_t label_end = instruction.find_first_of(": \t");
    if (label_end != std::string::npos && instruction[label_end] == ':')
      instruction = trim(instruction.substr(label_end + 1));
  }
  std::erase_if(instructions, has_no_effect);
  const std::vector<Operand> operands = read_operands(at, tokens.last_of(bracket));
  std::string code = "{ ";
  std::string results;
  for (std::size_t index = 0; index < operands.size(); ++index) {
    const Operand& operand = operands[index];
    const bool is_read = !operand.is_output() || contains(operand.constraint, "+");
    // An input with a number as its constraint is the first value of that output.
    const auto tied = std::ranges::find(operands, std::to_string(index), &Operand::constraint);
    std::string value = is_read ? operand.expression : "0";
    if (tied != operands.end()) value = tied->expression;
    code += fmt::format("unsigned long {} __attribute__((unused)) = (unsigned long){}({}); ",
                        variable_of(index), operand.is_in_memory() ? "&" : "",
                        operand.constraint.find_first_of("0123456789") == 0 ? "0" : value);
    if (operand.is_output())
      results += fmt::format("({0}) = (__typeof__({0})){1}; ", operand.expression, variable_of(index));
  }
  // A barrier for the compiler stays one, and its operands keep their types.
  if (instructions.empty() && trim(text).empty()) return;
  const LineMarkers::Place place = tokens.place_of(keyword);
  for (const std::string& instruction : instructions) {
    code += call_for(instruction, operands,
                     {"", instruction, std::string(function), std::string(place.file),
                      static_cast<std::uint32_t>(place.line)});
  }
  tokens.replace(keyword, semicolon + 1, code + results + "}");
}

std::vector<AssemblyRewriter::Operand> AssemblyRewriter::read_operands(At first, At limit) const {
  const Tokens& tokens = *tokens_;
  std::vector<Operand> operands;
  for (At at = first; at < limit; at = tokens.after(at)) {
    if (!tokens.is_string(at) || tokens[at + 1] != "(") continue;
    At start = at;
    while (tokens.is_string(start - 1)) --start;
    Operand& operand = operands.emplace_back();
    if (tokens[start - 1] == "]") operand.name = tokens[start - 2];
    for (; start <= at; ++start) operand.constraint += unquote(tokens[start]);
    operand.expression = tokens.text(at + 2, tokens.last_of(at + 1));
  }
  return operands;
}

std::string AssemblyRewriter::call_for(const std::string& instruction, const std::vector<Operand>& operands,
                                       AssemblyUse use) {
  std::vector<std::string> names(operands.size());
  std::ranges::transform(operands, names.begin(), &Operand::name);
  std::string result;
  std::vector<std::string> arguments;
  use.symbol = "asm";
  const std::vector<std::string> words = split_at(instruction, " \t,]#");
  for (const std::string& word : words) {
    const std::size_t operand =
        operand_in(std::string_view(word).substr(word.starts_with('[') ? 1 : 0), names);
    const bool is_first = &word == &words.front() + 1;
    if (operand < operands.size() && is_first && operands[operand].is_output()) {
      result = variable_of(operand) + " = ";
      if (contains(operands[operand].constraint, "+")) arguments.push_back(variable_of(operand));
    } else if (operand < operands.size() || is_number(word)) {
      arguments.push_back(operand < operands.size() ? variable_of(operand) : word + "UL");
    } else {
      std::string part = boost::algorithm::to_lower_copy(word);
      std::erase_if(part, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; });
      if (!part.empty()) use.symbol += "_" + part;
    }
  }
  const std::string name = declare(use.symbol, !result.empty(), arguments.size());
  uses_.push_back(std::move(use));
  return fmt::format("{}{}({}); ", result, name, fmt::join(arguments, ", "));
}

std::string AssemblyRewriter::declare(const std::string& symbol, bool has_result,
                                      std::size_t argument_count) {
  const auto [entry, is_new] =
      declared_.try_emplace(fmt::format("{} {} {}", symbol, has_result, argument_count));
  if (!is_new) return entry->second;
  const bool is_taken =
      std::ranges::any_of(declared_, [&](const auto& other) { return other.second == symbol; });
  entry->second = is_taken ? fmt::format("{}_form_{}", symbol, declared_.size()) : symbol;
  const std::vector<std::string> parameters(std::max<std::size_t>(argument_count, 1),
                                            argument_count == 0 ? "void" : "unsigned long");
  declarations_ +=
      fmt::format("{} {}({}){}; ", has_result ? "unsigned long" : "void", entry->second,
                  fmt::join(parameters, ", "), is_taken ? fmt::format(R"( __asm__("{}"))", symbol) : "");
  return entry->second;
}

}  // namespace sils::rewrite
