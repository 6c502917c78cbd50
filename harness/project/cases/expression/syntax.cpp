#include "harness/project/cases/expression/syntax.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include <fmt/format.h>

#include "bus/base/csv_table.hpp"
#include "bus/base/text.hpp"

namespace sils::project {
namespace {

constexpr std::size_t kLongestExpression = 10'000;
constexpr int kDeepestExpression = 100;

/// These are C's levels of precedence, from the weakest.
enum Level : std::uint8_t { kOr, kAnd, kBitOr, kBitAnd, kEquality, kOrder, kShift, kSum, kProduct, kUnary };

struct Infix {
  std::string_view written;
  Level level;
  std::string_view symbol = written;
};

/// An operator comes before the shorter ones that it starts with.
constexpr std::array<Infix, 20> kInfixes = {
    {{"||", kOr},    {"or", kOr, "||"}, {"&&", kAnd},      {"and", kAnd, "&&"},    {"|", kBitOr},
     {"&", kBitAnd}, {"==", kEquality}, {"!=", kEquality}, {"=", kEquality, "=="}, {"<<", kShift},
     {">>", kShift}, {"<=", kOrder},    {">=", kOrder},    {"<", kOrder},          {">", kOrder},
     {"+", kSum},    {"-", kSum},       {"*", kProduct},   {"/", kProduct},        {"%", kProduct}}};

/// People paste these from other languages and from documents.
constexpr std::array<std::pair<std::string_view, std::string_view>, 16> kForeignSymbols = {
    {{"~=", R"(write "!=")"},
     {"<>", R"(write "!=")"},
     {"≠", R"(write "!=")"},
     {"≤", R"(write "<=")"},
     {"≥", R"(write ">=")"},
     {"=<", R"(write "<=")"},
     {"=>", R"(write ">=", or if a implies b, use "always" with "while": "a" and "that": "b")"},
     {"==>", R"(if a implies b, use "always" with "while": "a" and "that": "b")"},
     {"−", R"(write "-")"},
     {"×", R"(write "*")"},
     {"**", "write a power as a product"},
     {"^", "write a power as a product, and an exclusive or as a != b"},
     {"\u00a0", "write a plain space"},
     {"\u3000", "write a plain space"},
     {"~", R"(write "!")"},
     {"$", R"(a value comes only from the case's "table" or "draws", and not from another value)"}}};

const std::pair<std::string_view, std::string_view>* foreign_symbol_at(std::string_view text) {
  const auto* found =
      std::ranges::find_if(kForeignSymbols, [&](const auto& entry) { return text.starts_with(entry.first); });
  return found != kForeignSymbols.end() ? found : nullptr;
}

bool starts_with_digit(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text.front())) != 0;
}

bool starts_with_name_letter(std::string_view text) {
  if (text.empty()) return false;
  const auto letter = static_cast<unsigned char>(text.front());
  return letter >= 0x80 ? foreign_symbol_at(text) == nullptr : std::isalnum(letter) != 0 || letter == '_';
}

bool starts_with_token(std::string_view text, std::string_view token) {
  return text.starts_with(token) &&
         !(starts_with_name_letter(token) && starts_with_name_letter(text.substr(token.size())));
}

/// Returns the length of a name with the C path after it, such as `ecu.file.c::a[2]->b` or `ecu.*p`.
std::size_t length_of_path(std::string_view text) {
  std::size_t end = 0;
  while (end < text.size()) {
    const std::string_view rest = text.substr(end);
    const bool dereferences = rest.front() == '*' && (end == 0 || contains(".*", text.substr(end - 1, 1)));
    const std::size_t index_end = rest.front() == '[' ? rest.find_first_not_of("0123456789", 1) : 0;
    if (starts_with_name_letter(rest) || rest.front() == '.' || dereferences) {
      ++end;
    } else if (rest.starts_with("->") || rest.starts_with("::")) {
      end += 2;
    } else if (index_end > 1 && index_end < rest.size() && rest[index_end] == ']') {
      end += index_end + 1;
    } else {
      break;
    }
  }
  return end;
}

class ExpressionParser {
 public:
  ExpressionParser(const ExpressionText& source, const Vocabulary& vocabulary)
      : source_(&source), vocabulary_(&vocabulary) {}

  Syntax parse() {
    if (source_->text.size() > kLongestExpression)
      source_->origin.fail(fmt::format("a condition can be at most {} bytes long", kLongestExpression));
    Syntax whole = parse_choice();
    if (!rest().empty()) fail_expected("an operator or the end of the condition");
    return whole;
  }

 private:
  std::string_view rest() {
    position_ = std::min(source_->text.find_first_not_of(" \t\r\n", position_), source_->text.size());
    return source_->text.substr(position_);
  }

  [[noreturn]] void fail(std::size_t offset, std::string_view cause) const {
    source_->origin_at(offset).fail(cause);
  }

  [[noreturn]] void fail_expected(std::string_view what) {
    const std::string_view next = rest();
    if (const auto* foreign = foreign_symbol_at(next))
      fail(position_, fmt::format(R"(a condition cannot contain "{}"; {})", foreign->first, foreign->second));
    fail(position_, next.empty() ? fmt::format("expected {}, but the condition ends here", what)
                                 : fmt::format(R"(expected {}, found "{:.20}")", what, next));
  }

  bool accept(std::string_view token) {
    const bool is_next = starts_with_token(rest(), token);
    if (is_next) position_ += token.size();
    return is_next;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail_expected(fmt::format("\"{}\"", token));
  }

  Syntax take(Syntax::Kind kind, std::size_t length, std::string_view text) {
    position_ += length;
    return {.kind = kind, .offset = position_ - length, .length = length, .text = std::string(text)};
  }

  void require_shallow(int depth, std::size_t offset) const {
    if (depth > kDeepestExpression) {
      fail(offset, fmt::format("a condition can have at most {} levels of operators and parentheses",
                               kDeepestExpression));
    }
  }

  void add_child(Syntax& parent, Syntax child) const {
    parent.depth = std::max(parent.depth, child.depth + 1);
    require_shallow(parent.depth, parent.offset);
    parent.of.push_back(std::move(child));
  }

  Syntax nested(const auto& parse) {
    require_shallow(++nesting_, position_);
    Syntax inner = parse();
    --nesting_;
    return inner;
  }

  Syntax parse_choice() {
    return nested([this] {
      Syntax condition = parse_from(kOr);
      if (!rest().starts_with('?')) return condition;
      Syntax choice = take(Syntax::Kind::kOperator, 1, "?");
      add_child(choice, std::move(condition));
      add_child(choice, parse_choice());
      expect(":");
      add_child(choice, parse_choice());
      return choice;
    });
  }

  const Infix* next_infix() {
    const std::string_view next = rest();
    const auto* found = std::ranges::find_if(
        kInfixes, [&](const Infix& infix) { return starts_with_token(next, infix.written); });
    return found != kInfixes.end() && foreign_symbol_at(next) == nullptr ? found : nullptr;
  }

  /// Reads the operators of that level and of stronger levels.
  Syntax parse_from(int weakest) {
    Syntax left = parse_unary();
    for (const Infix* infix = next_infix(); infix != nullptr && infix->level >= weakest;
         infix = next_infix()) {
      Syntax joined = take(Syntax::Kind::kOperator, infix->written.size(), infix->symbol);
      const std::size_t enum_length = joined.is_comparison() ? length_of_enum_name(left) : 0;
      Syntax right = enum_length != 0 ? take(Syntax::Kind::kName, enum_length, rest().substr(0, enum_length))
                                      : parse_from(infix->level + 1);
      reject_trap(joined, left);
      reject_trap(joined, right);
      if (joined.is_logical() && left.is(joined.text)) {
        joined = std::move(left);
        joined.is_enclosed = false;
      } else {
        add_child(joined, std::move(left));
      }
      add_child(joined, std::move(right));
      left = std::move(joined);
    }
    return left;
  }

  /// C accepts these forms, but they never mean what their author wanted.
  void reject_trap(const Syntax& outer, const Syntax& inner) const {
    if (inner.is_enclosed || !inner.is_comparison()) return;
    if (outer.is_comparison()) {
      fail(std::max(outer.offset, inner.offset),
           "comparisons cannot be chained; write a < b && b < c, or add parentheses");
    }
    if (outer.is("&") || outer.is("|")) {
      fail(outer.offset,
           fmt::format(R"("{0}" works on bits; write "{0}{0}", or add parentheses as in (a {0} 4) != 0)",
                       outer.text));
    }
  }

  /// An enum name such as "Not available" needs no quotes if it is the whole right side of a comparison.
  std::size_t length_of_enum_name(const Syntax& left) {
    const std::string_view next = rest();
    std::size_t longest = 0;
    for (const std::string& name : vocabulary_->enum_names_of(left)) {
      if (!next.starts_with(name) || parse_decimal(name, '.') || name == "true" || name == "false") continue;
      const std::string_view after = next.substr(name.size());
      const auto follows = [&](std::string_view token) { return starts_with_token(trim(after), token); };
      if (!starts_with_name_letter(after) &&
          (trim(after).empty() || std::ranges::any_of(std::array{")", "&&", "||", "and", "or"}, follows)))
        longest = std::max(longest, name.size());
    }
    return longest;
  }

  Syntax parse_unary() {
    const std::string_view next = rest();
    const bool is_not = starts_with_token(next, "not");
    if (!is_not && next.find_first_of("!-+") != 0) return parse_primary();
    Syntax prefix = take(Syntax::Kind::kOperator, is_not ? 3 : 1, is_not ? "!" : next.substr(0, 1));
    // As in plain English, "not" applies to the whole comparison after it.
    Syntax operand = nested([&] { return parse_from(is_not ? kBitOr : kUnary); });
    if (prefix.is("+")) return operand;
    add_child(prefix, std::move(operand));
    return prefix;
  }

  Syntax parse_primary() {
    if (accept("(")) {
      Syntax inner = parse_choice();
      expect(")");
      inner.is_enclosed = true;
      return inner;
    }
    const std::string_view next = rest();
    if (next.find_first_of("`'\"") == 0) return parse_quoted(next);
    if (const std::size_t length = length_of_unusual_name(next))
      return take(Syntax::Kind::kName, length, next.substr(0, length));
    if (starts_with_digit(next.substr(next.starts_with('.') ? 1 : 0))) return parse_number(next);
    const bool is_name =
        starts_with_name_letter(next.substr(std::min(next.find_first_not_of('*'), next.size())));
    if (!is_name || foreign_symbol_at(next) != nullptr || starts_with_token(next, "and") ||
        starts_with_token(next, "or"))
      fail_expected("a name or a number");
    const std::size_t length = length_of_path(next);
    Syntax name = take(Syntax::Kind::kName, length, next.substr(0, length));
    if (name.text == "true" || name.text == "false") {
      name.kind = Syntax::Kind::kNumber;
      name.number = name.text == "true" ? 1 : 0;
    } else if (accept("(")) {
      name.kind = Syntax::Kind::kCall;
      add_child(name, parse_choice());
      while (accept(",")) add_child(name, parse_choice());
      expect(")");
    }
    return name;
  }

  /// A signal may be named "door-open" or "4wd", and a variable "ecu.my-file.c::count".
  [[nodiscard]] std::size_t length_of_unusual_name(std::string_view text) const {
    const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n<>=!&|(),"));
    const std::size_t usual = length_of_path(text);
    const std::size_t scope = word.find("::");
    if (scope != std::string_view::npos && scope > usual &&
        word.substr(0, scope).find_first_of("+*%?") == std::string_view::npos)
      return scope + length_of_path(text.substr(scope));
    const bool is_unusual =
        word.size() > usual || (starts_with_digit(word) && !parse_decimal(std::string(word), '.'));
    return is_unusual && vocabulary_->is_signal(std::string(word)) ? word.size() : 0;
  }

  Syntax parse_quoted(std::string_view text) {
    const std::size_t end = text.find(text.front(), 1);
    if (end == std::string_view::npos)
      fail(position_, fmt::format("the closing {} is missing", text.front()));
    return take(text.front() == '`' ? Syntax::Kind::kSignalName : Syntax::Kind::kEnumName, end + 1,
                text.substr(1, end - 1));
  }

  Syntax parse_number(std::string_view text) {
    const bool has_base = text.starts_with("0x") || text.starts_with("0X") || text.starts_with("0b");
    std::size_t end = 0;
    while (
        starts_with_name_letter(text.substr(end)) || text.substr(end).starts_with('.') ||
        (!has_base && text.substr(end).find_first_of("+-") == 0 && contains("eE", text.substr(end - 1, 1))))
      ++end;
    Syntax number = take(Syntax::Kind::kNumber, end, text.substr(0, end));
    std::optional<Number> value = has_base ? std::nullopt : parse_decimal(number.text, '.');
    std::uint64_t bits = 0;
    const char* last = text.data() + end;
    if (has_base && std::from_chars(text.data() + 2, last, bits, text[1] == 'b' ? 2 : 16) ==
                        std::from_chars_result{last, std::errc()})
      value = static_cast<Number>(bits);
    if (!value) {
      fail(number.offset,
           fmt::format(R"(expected a number without a unit or a suffix, found "{:.40}")", number.text));
    }
    if (!has_base && text.starts_with('0') && starts_with_digit(text.substr(1)))
      fail(number.offset, "in C, a number that starts with 0 is octal; leave out the 0, or write 0x or 0b");
    number.number = *value;
    return number;
  }

  const ExpressionText* source_;
  const Vocabulary* vocabulary_;
  std::size_t position_ = 0;
  int nesting_ = 0;
};

}  // namespace

bool Syntax::is_comparison() const {
  return kind == Kind::kOperator && is_in_list(text, " == != < <= > >= ");
}

Origin ExpressionText::origin_at(std::size_t offset) const {
  const auto starts_character = [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; };
  const auto column = std::ranges::count_if(text.substr(0, offset), starts_character) + 1;
  return {origin.file, origin.line,
          fmt::format("{}{}column {}", origin.path, origin.path.empty() ? "" : ": ", column)};
}

bool mentions_member(std::string_view text, const std::string& component) {
  const std::string start = component + ".";
  for (std::size_t at = text.find(start); at != std::string_view::npos; at = text.find(start, at + 1)) {
    const auto before = static_cast<unsigned char>(at == 0 ? ' ' : text[at - 1]);
    if (std::isalnum(before) == 0 && before != '_') return true;
  }
  return false;
}

Syntax parse_expression(const ExpressionText& source, const Vocabulary& vocabulary) {
  return ExpressionParser(source, vocabulary).parse();
}

}  // namespace sils::project
