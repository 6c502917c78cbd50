// The preprocessor of OIL. The standard has only #include, but many tools run that of C.
#include "vecu/oil/tokens.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "bus/os/files.hpp"
#include "vecu/oil/lexer.hpp"

namespace sils::oil {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMebibyte = std::size_t{1} << 20U;
/// This limit holds for all files together, and again for what their macros add.
constexpr std::size_t kMostBytes = 4 * kMebibyte;
constexpr std::size_t kMostIncludes = 1000;
constexpr std::size_t kDeepestInclude = 16;
constexpr std::size_t kDeepestMacro = 16;

/// One #if that has not ended.
struct Branch {
  Origin origin;
  bool is_active = false;
  /// No later #elif or #else can be active.
  bool is_decided = false;
};

std::vector<Token> tokens_in_line(Lexer& lexer) {
  std::vector<Token> tokens;
  while (std::optional<Token> token = lexer.next_in_line()) tokens.push_back(std::move(*token));
  return tokens;
}

class Preprocessor {
 public:
  explicit Preprocessor(const ReadOptions& options) : options_(&options) {}

  Tokens run(const fs::path& file) {
    result_.list.push_back(read(file, {display_path(file), 1, ""}, 0));
    return std::move(result_);
  }

 private:
  /// Returns the end of the file.
  Token read(const fs::path& file, const Origin& wanted_at, std::size_t depth) {
    const std::string text = load(file, wanted_at);
    Lexer lexer(text, result_.shown_files.back(), static_cast<std::uint32_t>(result_.files.size() - 1));
    std::vector<Branch> branches;
    for (;;) {
      const bool is_active = branches.empty() || branches.back().is_active;
      const Token token = is_active ? lexer.next() : lexer.next_directive();
      if (token.kind == Token::Kind::kEnd) {
        if (!branches.empty()) branches.back().origin.fail("this condition has no #endif");
        return token;
      }
      if (token.kind != Token::Kind::kSign || token.text != "#") {
        add(token, token, 0);
        continue;
      }
      const std::string name = lexer.next_in_line().value_or(Token()).text;
      if (is_in_list(name, " if ifdef ifndef elif else endif ")) {
        branch(name, lexer, branches);
      } else if (is_active) {
        obey(name, lexer, file, depth);
      }
      lexer.rest_of_line();
    }
  }

  std::string load(const fs::path& file, const Origin& wanted_at) {
    std::string bytes;
    os::read_in_pieces(file, [&](std::string_view piece) {
      bytes += piece;
      bytes_read_ += piece.size();
      if (bytes_read_ > kMostBytes)
        wanted_at.fail(fmt::format("the OIL files may have at most {} MiB", kMostBytes / kMebibyte));
    });
    result_.files.push_back(file);
    result_.shown_files.push_back(display_path(file));
    // Only comments and strings can have other characters than ASCII, so no encoding needs to be declared.
    const std::string& declared = options_->encoding.name;
    return decode_text(std::move(bytes), result_.shown_files.back(),
                       {declared.empty() ? "ISO-8859-1" : declared})
        .text;
  }

  void add(Token token, const Token& place, std::size_t depth) {
    token.file = place.file;
    token.line = place.line;
    if (depth != 0) bytes_expanded_ += token.text.size() + 1;
    if (bytes_expanded_ > kMostBytes || depth > kDeepestMacro)
      result_.origin(place).fail(fmt::format("the macro {} uses itself, or is too large", place.text));
    const bool is_word = token.kind == Token::Kind::kWord;
    if (const auto macro = macros_.find(token.text); is_word && macro != macros_.end()) {
      for (const Token& part : macro->second) add(part, place, depth + 1);
      return;
    }
    const bool is_value = is_word && !result_.list.empty() && result_.list.back().text == "=";
    if (const auto macro = flag_macros_.find(token.text);
        is_value && macro != flag_macros_.end() && !is_in_list(token.text, " TRUE FALSE "))
      token.text = macro->second;
    result_.list.push_back(std::move(token));
  }

  void obey(const std::string& name, Lexer& lexer, const fs::path& file, std::size_t depth) {
    const Origin origin = lexer.origin();
    if (name == "include" || name == "includeifexists") {
      include(lexer.rest_of_line(), origin, file.parent_path(), name == "include", depth);
    } else if (name == "define" || name == "undef") {
      const std::string macro = macro_name(lexer);
      flag_macros_.erase(macro);
      macros_.erase(macro);
      if (name == "define") macros_[macro] = tokens_in_line(lexer);
    } else if (name == "error") {
      origin.fail("#error " + printable(lexer.rest_of_line()));
    } else if (!is_in_list(name, " pragma warning line ") && !whole_number(name)) {
      origin.fail(fmt::format("#{} is not a known directive", printable(name)));
    }
  }

  void include(std::string name, const Origin& origin, const fs::path& own_folder, bool is_needed,
               std::size_t depth) {
    const bool is_quoted = name.starts_with('"');
    const std::size_t end = name.find(is_quoted ? '"' : '>', 1);
    if ((!is_quoted && !name.starts_with('<')) || end == std::string::npos)
      origin.fail(R"(expected "FILE" or <FILE> after #include)");
    name = name.substr(1, end - 1);
    std::ranges::replace(name, '\\', '/');
    if (depth == kDeepestInclude || ++include_count_ > kMostIncludes) {
      origin.fail(
          fmt::format("a file includes itself, or there are more than {} includes or {} levels of them",
                      kMostIncludes, kDeepestInclude));
    }
    std::vector<fs::path> folders = options_->include_folders;
    folders.insert(is_quoted ? folders.begin() : folders.end(), own_folder);
    for (const fs::path& folder : folders) {
      const fs::path file = (folder / name).lexically_normal();
      if (std::error_code error; !fs::is_regular_file(file, error)) continue;
      if (options_->check_access) options_->check_access(file, origin);
      read(file, origin, depth + 1);
      return;
    }
    // The generator of TOPPERS writes implementation.oil itself.
    if (is_quoted && is_needed && name != "implementation.oil") {
      origin.fail(fmt::format(R"(no file "{}" is beside this one, or in the component's "include" folders)",
                              printable(name)));
    }
    if (is_needed) result_.missing_files.insert(printable(name));
  }

  static std::string macro_name(Lexer& lexer) {
    Token name = lexer.next_in_line().value_or(Token());
    if (name.kind != Token::Kind::kWord) lexer.origin().fail("expected the name of a macro");
    return std::move(name.text);
  }

  [[nodiscard]] bool is_defined(const std::string& name) const {
    return macros_.contains(name) || flag_macros_.contains(name);
  }

  /// Returns nothing if the word is neither a number, nor a macro for one, nor an unknown name.
  [[nodiscard]] std::optional<std::uint64_t> value_of(const std::string& word) const {
    if (const auto macro = macros_.find(word); macro != macros_.end())
      return macro->second.size() == 1 ? whole_number(macro->second.front().text) : std::nullopt;
    if (const auto macro = flag_macros_.find(word); macro != flag_macros_.end())
      return whole_number(macro->second);
    return is_name(word) ? 0 : whole_number(word);
  }

  [[nodiscard]] std::optional<bool> evaluate(std::span<const std::string> words) const {
    if (words.size() == 2 && words[0] == "defined") return is_defined(words[1]);
    const bool compares = words.size() == 4 && (words[1] == "=" || words[1] == "!") && words[2] == "=";
    if (words.size() != 1 && !compares) return std::nullopt;
    const std::optional<std::uint64_t> left = value_of(words[0]);
    const std::optional<std::uint64_t> right = compares ? value_of(words[3]) : 0;
    if (!left || !right) return std::nullopt;
    return (left == right) == (compares && words[1] == "=");
  }

  [[nodiscard]] bool holds(const std::string& directive, Lexer& lexer) const {
    if (directive.ends_with("def")) return is_defined(macro_name(lexer)) == (directive == "ifdef");
    std::vector<std::string> words;
    for (Token& token : tokens_in_line(lexer)) {
      if (token.text != "(" && token.text != ")") words.push_back(std::move(token.text));
    }
    const bool is_negated = words.size() > 1 && words.size() < 4 && words.front() == "!";
    const std::optional<bool> result = evaluate(std::span(words).subspan(is_negated ? 1 : 0));
    if (!result) {
      lexer.origin().fail(
          "a condition must be X, defined(X), X == Y or X != Y, and the first two may follow a !");
    }
    return *result != is_negated;
  }

  void branch(const std::string& directive, Lexer& lexer, std::vector<Branch>& branches) const {
    if (directive.starts_with("if")) {
      const bool is_left_out = !branches.empty() && !branches.back().is_active;
      branches.push_back({lexer.origin(), false, is_left_out});
    }
    if (branches.empty()) lexer.origin().fail(fmt::format("this #{} has no #if", directive));
    if (directive == "endif") {
      branches.pop_back();
      return;
    }
    Branch& last = branches.back();
    last.is_active = !last.is_decided && (directive == "else" || holds(directive, lexer));
    last.is_decided = last.is_decided || last.is_active;
  }

  const ReadOptions* options_;
  std::map<std::string, std::string> flag_macros_ = options_->macros;
  std::map<std::string, std::vector<Token>> macros_;
  std::size_t bytes_read_ = 0;
  std::size_t bytes_expanded_ = 0;
  std::size_t include_count_ = 0;
  Tokens result_;
};

}  // namespace

Tokens read_tokens(const fs::path& file, const ReadOptions& options) {
  return Preprocessor(options).run(file);
}

}  // namespace sils::oil
