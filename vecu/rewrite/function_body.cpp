#include "vecu/rewrite/function_body.hpp"

#include <set>

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "vecu/platform/link.h"

namespace sils::rewrite {
namespace {

using Reached = OutlineItem::Reached;

constexpr std::string_view kNotCallees =
    " sizeof __typeof__ typeof _Alignof __attribute__ __extension__ return ";

/// Only the statements that always run are counted, so a real processor needs at least as long.
std::uint32_t cycles_for(std::uint32_t statements) { return 4 + (2 * statements); }

class BodyRewriter {
 public:
  BodyRewriter(const FunctionSource& function, std::string identity, Tokens& tokens,
               AssemblyRewriter& assembly)
      : tokens_(&tokens),
        assembly_(&assembly),
        outline_{std::string(tokens[function.name])},
        identity_(std::move(identity)) {
    // The compiler may put the loops of such a function into the frame of its caller.
    constexpr unsigned kDepthOfInlineCode = 64;
    for (At at = function.first; at < function.name; ++at) {
      if (tokens.is_one_of(at, " inline __inline __inline__ ")) first_depth_ = kDepthOfInlineCode;
    }
    if (function.is_in_class) first_depth_ = kDepthOfInlineCode;
  }

  FunctionOutline rewrite(At body) {
    const std::uint32_t statements = block(body, {});
    // The inner block keeps the declarations first, as C90 demands.
    tokens_->insert_before(body, fmt::format("{{ sils_work({}); ", cycles_for(statements)));
    tokens_->insert_after(tokens_->last_of(body), " }");
    return std::move(outline_);
  }

 private:
  struct Loop {
    Loop* outer = nullptr;
    std::uint32_t number = 0;
    unsigned depth = 0;
    bool has_exit = false;
    bool has_no_condition = false;
    /// If the body always comes to a loop without a condition, what is before that loop is start-up.
    std::optional<std::uint32_t> inner_loop;
  };
  struct Context {
    Loop* loop = nullptr;
    bool is_conditional = false;
    /// A break belongs to a switch here, and not to the loop.
    bool is_in_switch = false;
  };
  struct Statement {
    At limit = 0;
    /// This counts the statement, or those of a block. An empty statement does not count.
    std::uint32_t count = 1;
  };

  static Context sometimes(Context context) {
    context.is_conditional = true;
    return context;
  }

  std::uint32_t block(At brace, Context context) {
    std::uint32_t count = 0;
    const At limit = tokens_->last_of(brace);
    for (At at = brace + 1; at < limit;) {
      const Statement read = statement(at, limit, context);
      count += read.count;
      at = std::max(read.limit, at + 1);
    }
    return count;
  }

  Statement statement(At at, At limit, Context context) {
    const Tokens& tokens = *tokens_;
    at = skip_labels(at, limit);
    if (at >= limit) return {limit, 0};
    if (tokens[at] == ";") return {at + 1, 0};
    if (tokens[at] == "{") return {tokens.after(at), block(at, context)};
    if (tokens[at] == "if") return if_statement(at, limit, context);
    if (tokens[at] == "do") return do_loop(at, limit, context);
    if (tokens[at + 1] == "{" && tokens[at] == "try") return statement(at + 1, limit, context);
    if (tokens[at + 1] == "(" && tokens.is_one_of(at, " for while ")) return loop(at, limit, context);
    if (tokens[at + 1] == "(" && tokens.is_one_of(at, " switch catch ") &&
        tokens[tokens.after(at + 1)] != ";") {
      expression(at + 1, tokens.after(at + 1), context);
      context.is_in_switch = context.is_in_switch || tokens[at] == "switch";
      return {statement(tokens.after(at + 1), limit, sometimes(context)).limit};
    }
    const At semicolon = tokens.find(";", at, limit);
    simple_statement(at, semicolon, context);
    return {std::min(semicolon + 1, limit)};
  }

  At skip_labels(At at, At limit) {
    const Tokens& tokens = *tokens_;
    while (at < limit) {
      if (tokens[at] == "case") {
        at = tokens.find(":", at, limit) + 1;
      } else if (tokens.is_name(at) && tokens[at + 1] == ":") {
        labels_.insert(tokens[at]);
        at += 2;
      } else if (tokens[at] == "__extension__" || (tokens[at] == "[" && tokens[at + 1] == "[")) {
        at = tokens.after(at);
      } else {
        break;
      }
    }
    return at;
  }

  Statement if_statement(At at, At limit, Context context) {
    const Tokens& tokens = *tokens_;
    // A long chain of else-if must not need a deep stack.
    for (;; context = sometimes(context)) {
      const At condition = tokens.find("(", at, limit);
      expression(condition, std::min(tokens.after(condition), limit), context);
      at = statement(tokens.after(condition), limit, sometimes(context)).limit;
      if (at >= limit || tokens[at] != "else") return {at};
      if (tokens[++at] != "if") return {statement(at, limit, sometimes(context)).limit};
    }
  }

  void simple_statement(At first, At semicolon, Context context) {
    Tokens& tokens = *tokens_;
    if (tokens.is_one_of(first, kAsmKeywords)) {
      assembly_->rewrite(first, semicolon, outline_.name);
      return;
    }
    // A variable cannot live in a register of another processor.
    for (At at = first; at < semicolon && tokens[first] == "register"; at = tokens.after(at)) {
      if (tokens.is_one_of(at, kAsmKeywords)) tokens.erase(at, tokens.after(at + 1));
    }
    expression(first, semicolon, context);
    if (tokens[first] == "break" && context.loop != nullptr && !context.is_in_switch)
      context.loop->has_exit = true;
    if (!tokens.is_one_of(first, " return goto ")) return;
    for (Loop* loop = context.loop; loop != nullptr; loop = loop->outer) loop->has_exit = true;
    if (tokens[first] == "goto" && (labels_.contains(tokens[first + 1]) || tokens[first + 1] == "*")) {
      goto_loop(first, semicolon, context);
    } else {
      may_have_returned_ = true;
    }
  }

  /// Finds the calls, and the bodies of statement expressions and lambdas.
  void expression(At first, At limit, Context context) {
    const Tokens& tokens = *tokens_;
    for (At at = first; at < limit; ++at) {
      if (tokens.is_one_of(at, " ? & | "))
        context.is_conditional = context.is_conditional || tokens[at] == "?" || tokens[at + 1] == tokens[at];
      if (tokens[at] == "{" && tokens.is_one_of(at - 1, " ( ) ] mutable noexcept const ")) {
        if (has_statements(at)) {
          block(at, sometimes(context));
          at = tokens.last_of(at);
        }
      } else if (tokens[at + 1] == "(" && tokens.is_name(at) && !tokens.is_one_of(at, kNotCallees) &&
                 context.loop == nullptr) {
        outline_.items.push_back({.callee = std::string(tokens[at]), .reached = reached(context)});
      }
    }
  }

  [[nodiscard]] bool has_statements(At brace) const {
    const At limit = tokens_->last_of(brace);
    return tokens_->find(";", brace + 1, limit) != limit || tokens_->is_one_of(brace + 1, " for while if ");
  }

  [[nodiscard]] Reached reached(Context context) const {
    if (context.is_conditional) return Reached::kSometimes;
    return may_have_returned_ ? Reached::kUnlessReturned : Reached::kAlways;
  }

  /// Returns the value of a condition that is a plain constant, with or without casts.
  [[nodiscard]] std::optional<bool> constant_value(At first, At limit) const {
    const Tokens& tokens = *tokens_;
    std::string value;
    for (At at = first; at < limit; ++at) {
      const bool is_cast =
          tokens.is_name(at) && !value.ends_with('=') && tokens[at + 1] != "(" &&
          (tokens.is_name(at + 1) || (tokens[at + 1] == ")" && at + 2 < limit && tokens[at + 2] != ")" &&
                                      !tokens.is_one_of(at + 2, " = ! ")));
      if (!is_cast && !tokens.is_one_of(at, " ( ) ")) value += tokens[at];
    }
    if (is_in_list(value, " true TRUE ")) return true;
    if (is_in_list(value, " false FALSE ")) return false;
    std::erase_if(value, [](char letter) { return contains("uUlL", std::string(1, letter)); });
    if (first == limit || is_in_list(value, " 1 !0 1==1 0==0 1!=0 0!=1 ")) return true;
    return is_in_list(value, " 0 1==0 0==1 0!=0 ") ? std::optional(false) : std::nullopt;
  }

  Loop start_loop(Context context) {
    return {context.loop, loop_number(identity_, ++loop_count_),
            context.loop != nullptr ? context.loop->depth + 1 : first_depth_};
  }

  static std::string lap(const Loop& loop, const OutlineItem& item) {
    const unsigned flag = item.is_endless ? unsigned{SILS_ENDLESS_LOOP} : 0;
    return fmt::format("sils_lap({}, {}U)", cycles_for(item.statements),
                       loop.number + flag + std::min<unsigned>(loop.depth, SILS_DEPTHS - 1));
  }

  /// The lap ends before the condition is read again, so that the code sees what changed while it waited.
  Statement loop(At keyword, At limit, Context context) {
    Tokens& tokens = *tokens_;
    const At open = keyword + 1;
    const At close = tokens.last_of(open);
    const bool is_while = tokens[keyword] == "while";
    const At condition = is_while ? open + 1 : tokens.find(";", open + 1, close) + 1;
    const At condition_end = is_while ? close : tokens.find(";", condition, close);
    Loop own = start_loop(context);
    expression(open, close, {&own});
    const Statement body = statement(close + 1, limit, {&own});
    const bool is_over_range = !is_while && condition_end >= close;
    if (is_over_range) return {body.limit};
    own.has_no_condition = constant_value(condition, condition_end) == true;
    const OutlineItem item{.is_endless = own.has_no_condition && !own.has_exit, .statements = body.count};
    if (is_while) {
      tokens.replace(keyword, open + 1, "for (; ");
      tokens.insert_before(close, "; " + lap(own, item));
    } else {
      tokens.insert_before(close, (condition_end + 1 == close ? "" : ", ") + lap(own, item));
    }
    const bool has_first_clause = !is_while && condition != open + 2;
    const bool is_counting = has_first_clause && condition != condition_end && condition_end + 1 != close;
    // The first clause is still a part of the start-up.
    if (!is_counting) mark({has_first_clause ? close + 1 : keyword, body.limit - 1}, own, item, context);
    return {body.limit};
  }

  Statement do_loop(At keyword, At limit, Context context) {
    Tokens& tokens = *tokens_;
    const At early_condition = tokens.after(keyword + 1) + 1;
    const bool is_no_loop = tokens[keyword + 1] == "{" && tokens[early_condition] == "(" &&
                            constant_value(early_condition + 1, tokens.last_of(early_condition)) == false;
    if (is_no_loop) {
      context.is_in_switch = true;
      context.is_conditional =
          context.is_conditional || mentions(keyword, early_condition, " break continue ");
      return {std::min(tokens.after(early_condition) + 1, limit), block(keyword + 1, context)};
    }
    Loop own = start_loop(context);
    const Statement body = statement(keyword + 1, limit, {&own});
    const At condition = body.limit + 1;
    if (condition >= limit || tokens[body.limit] != "while") return {body.limit};
    expression(condition, tokens.after(condition), {&own});
    own.has_no_condition = constant_value(condition + 1, tokens.last_of(condition)) == true;
    const OutlineItem item{.is_endless = own.has_no_condition && !own.has_exit, .statements = body.count};
    tokens.insert_after(keyword, fmt::format(" {{ {}; ", lap(own, item)));
    tokens.insert_before(body.limit, "} ");
    const At semicolon = std::min(tokens.after(condition), limit - 1);
    mark({keyword, semicolon}, own, item, context);
    return {semicolon + 1};
  }

  void goto_loop(At keyword, At semicolon, Context context) {
    const Loop own = start_loop(context);
    tokens_->insert_after(semicolon, " }");
    tokens_->insert_before(keyword, fmt::format("{{ {}; ", lap(own, {.statements = 1})));
    if (!context.is_conditional)
      mark({keyword, semicolon}, own, {.is_endless = true, .statements = 1}, context);
  }

  [[nodiscard]] bool mentions(At first, At limit, std::string_view words) const {
    while (first < limit && !tokens_->is_one_of(first, words)) ++first;
    return first < limit;
  }

  /// Lets the worker know when the code enters a loop that could be the main loop.
  void mark(std::pair<At, At> first_and_last, const Loop& loop, OutlineItem item, Context context) {
    const auto [first, last] = first_and_last;
    if (loop.depth > first_depth_ + 1 || tokens_->follows_pragma(first)) return;
    tokens_->insert_before(first, fmt::format("{{ sils_enter_loop({}U); ", loop.number));
    tokens_->insert_after(last, " }");
    if (loop.outer != nullptr) {
      if (loop.has_no_condition && !context.is_conditional && item.statements != 0)
        loop.outer->inner_loop = loop.number;
      return;
    }
    item.loop = loop.inner_loop.value_or(loop.number);
    item.reached = reached(context);
    item.has_branches = mentions(first + 1, last, " if switch for ? ");
    outline_.items.push_back(std::move(item));
  }

  Tokens* tokens_;
  AssemblyRewriter* assembly_;
  FunctionOutline outline_;
  std::string identity_;
  unsigned first_depth_ = 0;
  std::set<std::string_view> labels_;
  std::size_t loop_count_ = 0;
  bool may_have_returned_ = false;
};

}  // namespace

FunctionOutline add_time_hooks(const FunctionSource& function, const std::string& identity, Tokens& tokens,
                               AssemblyRewriter& assembly) {
  return BodyRewriter(function, identity, tokens, assembly).rewrite(function.body.value_or(function.name));
}

}  // namespace sils::rewrite
