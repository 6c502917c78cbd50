#include "vecu/rewrite/declarations.hpp"

namespace sils::rewrite {
namespace {

constexpr std::string_view kAttributeKeywords = " __attribute__ __attribute ";
/// The brackets after these words are not a list of parameters.
constexpr std::string_view kNotFunctions =
    " __attribute__ __attribute __declspec alignas _Alignas _Atomic asm __asm __asm__ decltype typeof "
    "__typeof "
    "__typeof__ static_assert _Static_assert explicit requires ";

class FunctionFinder {
 public:
  explicit FunctionFinder(const Tokens& tokens) : tokens_(&tokens) {}

  void read_scope(At at, At limit, bool is_class) {
    while (at < limit) at = read_declaration(at, limit, is_class);
  }

  std::vector<FunctionSource> functions;

 private:
  struct Declaration {
    At first = 0;
    std::optional<At> name;
    bool has_initializer = false;
    /// A colon after the parameters starts the member initialisers of a constructor.
    bool has_colon = false;
    std::string_view scope_keyword;
  };

  /// Returns the start of the next declaration.
  At read_declaration(At first, At limit, bool is_class) {
    const Tokens& tokens = *tokens_;
    if (tokens.is_one_of(first, " public protected private ") && tokens[first + 1] == ":") return first + 2;
    // The parameters of an old-style definition are declared between its name and its body.
    if (tokens[first] == "{" && !functions.empty() && !functions.back().body) {
      functions.back().body = first;
      return tokens.after(first);
    }
    Declaration seen{first};
    At at = first;
    for (; at < limit && tokens[at] != ";"; at = read_token(at, limit, seen)) {
      if (tokens[at] != "{" || seen.has_initializer) continue;
      if (seen.name && !(seen.has_colon && (tokens.is_name(at - 1) || tokens[at - 1] == ">"))) {
        functions.push_back({first, *seen.name, at, is_class});
        return tokens.after(at);
      }
      const bool is_open_scope = seen.scope_keyword == "namespace" || tokens.is_string(at - 1);
      if (seen.name || (!is_open_scope && (seen.scope_keyword.empty() || seen.scope_keyword == "enum")))
        continue;
      read_scope(at + 1, tokens.last_of(at), !is_open_scope);
      if (is_open_scope) return tokens.after(at);
    }
    if (seen.name && !seen.has_initializer) functions.push_back({first, *seen.name, std::nullopt, is_class});
    return at + 1;
  }

  /// Returns the next token to read.
  At read_token(At at, At limit, Declaration& seen) const {
    const Tokens& tokens = *tokens_;
    if (tokens[at] == "template" && tokens[at + 1] == "<") return skip_angle_brackets(at + 1, limit);
    if (tokens[at] == "operator" && !seen.name && tokens[at + 1] != ";") {
      seen.name = at;
      return std::min(tokens.find("(", at + 1, limit), tokens.find(";", at + 1, limit));
    }
    if (seen.scope_keyword.empty() && tokens.is_one_of(at, " namespace class struct union enum "))
      seen.scope_keyword = tokens[at];
    seen.has_initializer = seen.has_initializer || tokens[at] == "=";
    seen.has_colon = seen.has_colon || (seen.name && tokens[at] == ":");
    if (tokens[at] == "(" && !seen.name && !seen.has_initializer && at != seen.first)
      seen.name = name_before(at);
    return tokens.after(at);
  }

  [[nodiscard]] std::optional<At> name_before(At bracket) const {
    const Tokens& tokens = *tokens_;
    if (tokens.is_one_of(bracket - 1, kNotFunctions)) return std::nullopt;
    // The name of a function that returns a pointer to a function is inside the first brackets.
    if (tokens[bracket + 1] == "*") {
      const At parameters = tokens.find("(", bracket + 1, tokens.last_of(bracket));
      return parameters != tokens.last_of(bracket) ? std::optional(parameters - 1) : std::nullopt;
    }
    const bool is_name_in_brackets = tokens[bracket + 2] == ")" && tokens[bracket + 3] == "(";
    if (is_name_in_brackets) return bracket + 1;
    return tokens[bracket - 1] != ")" ? std::optional(bracket - 1) : std::nullopt;
  }

  [[nodiscard]] At skip_angle_brackets(At at, At limit) const {
    for (int depth = 0; at < limit; at = tokens_->after(at)) {
      if ((*tokens_)[at] == "<") ++depth;
      if ((*tokens_)[at] == ">" && --depth == 0) return at + 1;
    }
    return limit;
  }

  const Tokens* tokens_;
};

}  // namespace

std::vector<FunctionSource> find_functions(const Tokens& tokens) {
  FunctionFinder finder(tokens);
  finder.read_scope(0, tokens.end(), false);
  return std::move(finder.functions);
}

void remove_definition(const FunctionSource& function, Tokens& tokens) {
  const At limit = function.body.value_or(tokens.find(";", function.first, tokens.end()));
  const At before_name = function.name - (tokens[function.name - 1] == "~" ? 2 : 1);
  // A member cannot be declared again outside its class.
  if (function.body && tokens[before_name] == "::") {
    tokens.erase(function.first, tokens.after(*function.body));
    return;
  }
  for (At at = function.first; at < function.name; at = tokens.after(at)) {
    if (tokens.is_one_of(at, " inline __inline __inline__ ") ||
        (tokens[at] == "static" && !function.is_in_class))
      tokens.erase(at, at + 1);
  }
  remove_attributes(" always_inline __always_inline__ gnu_inline __gnu_inline__ weak __weak__ used __used__ ",
                    function.first, limit, tokens);
  const bool is_old_style = function.body && tokens[*function.body - 1] == ";";
  if (is_old_style) {
    tokens.replace(function.name + 1, tokens.after(limit), "();");
    return;
  }
  if (function.body)
    tokens.replace(tokens.find(":", function.name, limit), tokens.after(*function.body), ";");
}

void remove_attributes(std::string_view names, At first, At limit, Tokens& tokens) {
  for (At keyword = first; keyword < limit; ++keyword) {
    if (!tokens.is_one_of(keyword, kAttributeKeywords) || tokens[keyword + 2] != "(") continue;
    for (At at = keyword + 3; at < tokens.last_of(keyword + 2); at = tokens.after(at)) {
      if (tokens.is_one_of(at, names))
        tokens.erase(at, tokens[at + 1] == "(" ? tokens.after(at + 1) : at + 1);
    }
  }
}

}  // namespace sils::rewrite
