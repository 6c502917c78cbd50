#include "bus/formula/parser.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>

#include "bus/base/input_error.hpp"
#include "bus/base/text.hpp"

namespace sils::formula {
namespace {

using Op = Formula::Operation;

struct Spelling {
  std::string_view text;
  Op operation;
  int precedence = 0;
};

constexpr int kSignPrecedence = 11;
constexpr Spelling kOldPower = {"^", Op::kPower, kSignPrecedence + 1};

// An operator comes before the shorter ones with which it starts.
constexpr auto kInfixOperators = std::to_array<Spelling>({{"||", Op::kOr, 1},
                                                          {"&&", Op::kAnd, 2},
                                                          {"|", Op::kBitOr, 3},
                                                          {"^", Op::kBitXor, 4},
                                                          {"&", Op::kBitAnd, 5},
                                                          {"==", Op::kEqual, 6},
                                                          {"!=", Op::kUnequal, 6},
                                                          {"<<", Op::kShiftLeft, 8},
                                                          {">>", Op::kShiftRight, 8},
                                                          {"<=", Op::kLessOrEqual, 7},
                                                          {">=", Op::kGreaterOrEqual, 7},
                                                          {"<", Op::kLess, 7},
                                                          {">", Op::kGreater, 7},
                                                          {"+", Op::kAdd, 9},
                                                          {"-", Op::kSubtract, 9},
                                                          {"*", Op::kMultiply, 10},
                                                          {"/", Op::kDivide, 10},
                                                          {"%", Op::kRemainder, 10}});

constexpr auto kPrefixOperators =
    std::to_array<Spelling>({{"-", Op::kNegate}, {"!", Op::kNot}, {"~", Op::kBitNot}});

constexpr auto kFormulaFunctions = std::to_array<Spelling>(
    {{"abs", Op::kAbs},     {"sqrt", Op::kSqrt},   {"exp", Op::kExp},    {"ln", Op::kLn},
     {"log", Op::kLn},      {"log10", Op::kLog10}, {"sin", Op::kSin},    {"cos", Op::kCos},
     {"tan", Op::kTan},     {"asin", Op::kAsin},   {"acos", Op::kAcos},  {"atan", Op::kAtan},
     {"arcsin", Op::kAsin}, {"arccos", Op::kAcos}, {"arcos", Op::kAcos}, {"arctan", Op::kAtan},
     {"sinh", Op::kSinh},   {"cosh", Op::kCosh},   {"tanh", Op::kTanh},  {"pow", Op::kPower}});

class FormulaParser {
 public:
  FormulaParser(const std::string& text, const Dialect& dialect)
      : text_(text), lower_(boost::to_lower_copy(text, std::locale::classic())), dialect_(&dialect) {}

  Formula parse() && {
    if (text_.size() > kLongestFormula) fail(fmt::format("it has more than {} characters", kLongestFormula));
    expression(0);
    if (!rest().empty()) fail_expected("an operator");
    return std::move(formula_);
  }

 private:
  static constexpr std::size_t kLongestFormula = 4096;

  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(fmt::format(R"(the formula "{:.100}": {})", printable(text_), cause));
  }
  [[noreturn]] void fail_expected(std::string_view what) const {
    fail(fmt::format("expected {} at character {}", what, at_ + 1));
  }

  std::string_view rest() {
    at_ = std::min(lower_.find_first_not_of(" \t\r\n", at_), lower_.size());
    return std::string_view(lower_).substr(at_);
  }

  bool accept(std::string_view text) {
    if (!rest().starts_with(text)) return false;
    at_ += text.size();
    return true;
  }

  void expect(std::string_view text) {
    if (!accept(text)) fail_expected(fmt::format(R"("{}")", text));
  }

  /// Version 1.6 gave these the meaning that they have in C.
  void refuse_if_old(std::string_view text) const {
    if (dialect_->asap2_version < 160 && is_in_list(text, " ^ & | ~ log "))
      fail(fmt::format(R"("{}" needs ASAP2_VERSION 1 60 or later, because its meaning has changed)", text));
  }

  void expression(int lowest_precedence) {
    // Each level leaves at most one operand waiting, so this also limits the stack of `evaluate`.
    if (++depth_ >= Formula::kMostOperands) fail("it is nested too deeply");
    operand();
    while (true) {
      const std::string_view ahead = rest();
      const auto* infix = std::ranges::find_if(
          kInfixOperators, [&](const Spelling& each) { return ahead.starts_with(each.text); });
      if (infix == kInfixOperators.end()) break;
      if (infix->text == kOldPower.text && dialect_->asap2_version != 0 && dialect_->asap2_version < 160) {
        infix = &kOldPower;
      } else {
        refuse_if_old(infix->text);
      }
      if (infix->precedence < lowest_precedence) break;
      at_ += infix->text.size();
      expression(infix->precedence + (infix == &kOldPower ? 0 : 1));
      formula_.steps.push_back({infix->operation});
    }
    --depth_;
  }

  void operand() {
    for (const Spelling& prefix : kPrefixOperators) {
      if (!accept(prefix.text)) continue;
      refuse_if_old(prefix.text);
      expression(kSignPrecedence);
      formula_.steps.push_back({prefix.operation});
      return;
    }
    if (accept("+")) {
      expression(kSignPrecedence);
    } else if (accept("(")) {
      expression(0);
      expect(")");
    } else if (!rest().empty() && std::isalpha(static_cast<unsigned char>(rest().front())) != 0) {
      named_operand();
    } else {
      constant();
    }
  }

  void constant() {
    const bool is_hexadecimal = accept("0x");
    const std::string_view digits = rest();
    double number = 0;
    const auto [end, error] =
        std::from_chars(digits.begin(), digits.end(), number,
                        is_hexadecimal ? std::chars_format::hex : std::chars_format::general);
    if (error != std::errc()) fail_expected("a number or X1");
    at_ += static_cast<std::size_t>(end - digits.begin());
    formula_.steps.push_back({Op::kConstant, number});
  }

  void named_operand() {
    const std::string_view word =
        rest().substr(0, rest().find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_"));
    at_ += word.size();
    if (word == "x" || word == "x1") {
      formula_.steps.push_back({Op::kInput});
      return;
    }
    if (word == "sysc") {
      system_constant();
      return;
    }
    const auto* function = std::ranges::find(kFormulaFunctions, word, &Spelling::text);
    if (function == kFormulaFunctions.end()) {
      fail(fmt::format(R"("{:.60}" is neither X1 nor a known function)",
                       text_.substr(at_ - word.size(), word.size())));
    }
    refuse_if_old(word);
    expect("(");
    expression(0);
    if (function->operation == Op::kPower) {
      expect(",");
      expression(0);
    }
    expect(")");
    formula_.steps.push_back({function->operation});
  }

  void system_constant() {
    expect("(");
    const std::size_t length = rest().substr(0, rest().find(')')).size();
    const std::string name(trim(text_.substr(at_, length)));
    at_ += length;
    expect(")");
    const std::optional<double> number = dialect_->system_constant(name);
    if (!number) fail(fmt::format("there is no SYSTEM_CONSTANT {:.60} that is a number", printable(name)));
    formula_.steps.push_back({Op::kConstant, *number});
  }

  std::string_view text_;
  std::string lower_;
  const Dialect* dialect_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
  Formula formula_;
};

}  // namespace

Formula parse(const std::string& text, const Dialect& dialect) {
  return FormulaParser(text, dialect).parse();
}

}  // namespace sils::formula
