#include "vecu/oil/parser.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "vecu/oil/lexer.hpp"

namespace sils::oil {
namespace {

constexpr std::size_t kDeepestBlock = 32;
constexpr std::size_t kMostNodes = 100'000;
/// Each definition is held against each object of its kind. This bounds that work.
constexpr std::size_t kMostDefaultSteps = 5'000'000;

/// In the IMPLEMENTATION section, a node is a definition: its key is the attribute's, and its value is the
/// default. Its children are the values that the attribute can have, and their children are definitions
/// again.
class Parser {
 public:
  explicit Parser(const Tokens& tokens) : tokens_(&tokens) {}

  Node run() {
    root_.origin = {tokens_->shown_files.front(), 0, ""};
    while (peek().kind != Token::Kind::kEnd) read_section();
    for (Node& object : root_.children) add_defaults(object, definitions_[object.key]);
    return std::move(root_);
  }

 private:
  [[nodiscard]] const Token& peek() const { return tokens_->list[position_]; }
  [[nodiscard]] bool is_at(std::string_view sign) const {
    return peek().kind == Token::Kind::kSign && peek().text == sign;
  }

  bool take(std::string_view sign) {
    const bool is_there = is_at(sign);
    if (is_there) ++position_;
    return is_there;
  }

  [[noreturn]] void fail_expected(std::string_view what) const {
    const std::string found = peek().kind == Token::Kind::kEnd
                                  ? "the end of the file"
                                  : '"' + printable(peek().text.substr(0, 40)) + '"';
    tokens_->origin(peek()).fail(fmt::format("expected {}, but found {}", what, found));
  }

  void expect(std::string_view sign) {
    if (!take(sign)) fail_expected(fmt::format(R"("{}")", sign));
  }

  const std::string& take_name(std::string_view what) {
    if (peek().kind != Token::Kind::kWord || !is_name(peek().text)) fail_expected(what);
    return tokens_->list[position_++].text;
  }

  const std::string& take_value() {
    if (peek().kind != Token::Kind::kWord && peek().kind != Token::Kind::kString) fail_expected("a value");
    return tokens_->list[position_++].text;
  }

  void skip_description() {
    if (!take(":")) return;
    if (peek().kind != Token::Kind::kString) fail_expected("a description in quotes");
    while (peek().kind == Token::Kind::kString) ++position_;
  }

  /// FreeOSEK writes no semicolon after a block.
  void end_statement(bool has_block) {
    skip_description();
    if (take(";") || has_block) return;
    const Token& last = tokens_->list[position_ - 1];
    tokens_->origin(last).fail(fmt::format(R"(expected ";" after "{}")", printable(last.text.substr(0, 40))));
  }

  /// Returns false if no block starts here.
  bool read_block(const auto& read_item) {
    const Token& start = peek();
    if (!take("{")) return false;
    if (++depth_ > kDeepestBlock)
      tokens_->origin(start).fail(fmt::format("blocks may have at most {} levels", kDeepestBlock));
    while (!take("}")) {
      if (peek().kind == Token::Kind::kEnd) tokens_->origin(start).fail(R"(this "{" has no "}")");
      if (!take(";")) read_item();
    }
    --depth_;
    return true;
  }

  void count_node(const Origin& origin) {
    if (++node_count_ > kMostNodes)
      origin.fail(fmt::format("an OIL file may have at most {} objects and attributes", kMostNodes));
  }

  Node start_node(std::string_view what) {
    Node node{.origin = tokens_->origin(peek())};
    count_node(node.origin);
    node.key = take_name(what);
    return node;
  }

  void read_section() {
    if (take(";")) return;
    const std::string& kind = peek().text;
    if (!is_in_list(kind, " IMPLEMENTATION CPU OSEK ") || peek().kind != Token::Kind::kWord) {
      if (kind == "OIL_VERSION") {
        root_.children.push_back(read_node());
      } else {
        read_object();
      }
      return;
    }
    ++position_;
    take_name("a name");
    if (!is_at("{")) fail_expected(R"("{")");
    end_statement(read_block([&] { kind == "IMPLEMENTATION" ? read_object_definitions() : read_object(); }));
  }

  Node read_node() {
    Node node = start_node("the name of an object's kind or of an attribute");
    const bool is_attribute = take("=");
    node.value = is_attribute ? take_value() : take_name(R"("=" or a name)");
    end_statement(read_block([&] { node.children.push_back(read_node()); }));
    return node;
  }

  void read_object() {
    Node part = read_node();
    if (!is_name(part.value)) part.fail_expected("followed by a name");
    // A processor has one OS, whatever its parts call it.
    const auto [known, is_new] =
        positions_.emplace(part.key == "OS" ? part.key : part.key + " " + part.value, root_.children.size());
    if (is_new) {
      root_.children.push_back(std::move(part));
    } else {
      std::ranges::move(part.children, std::back_inserter(root_.children[known->second].children));
    }
  }

  void read_object_definitions() {
    std::vector<Node>& definitions = definitions_[take_name("the name of an object's kind")];
    if (take("[")) expect("]");
    end_statement(read_block([&] { definitions.push_back(read_definition()); }));
  }

  /// A range, such as [1..10], gives choices that no attribute refers to.
  Node read_choice() {
    Node choice{.key = take_value()};
    read_block([&] { choice.children.push_back(read_definition()); });
    skip_description();
    while (take(".")) continue;
    take(",");
    return choice;
  }

  Node read_definition() {
    Node definition = start_node("the type of an attribute");
    if (peek().text == "WITH_AUTO") ++position_;
    if (take("[")) {
      while (!take("]")) {
        Node choice = read_choice();
        if (!choice.children.empty()) definition.children.push_back(std::move(choice));
      }
    }
    // These are the members of one of Trampoline's structures.
    read_block([this] { read_definition(); });
    definition.key = take_name("the name of an attribute");
    if (take("[")) expect("]");
    if (take("=")) definition.value = take_value();
    end_statement(read_block([this] { read_node(); }));
    return definition;
  }

  void count_default_steps(std::size_t steps, const Origin& origin) {
    default_steps_ += steps;
    if (default_steps_ > kMostDefaultSteps)
      origin.fail("IMPLEMENTATION has too many definitions for so many objects");
  }

  /// A later definition takes precedence. A default counts as read, as the user did not write it.
  void add_defaults(Node& node, const std::vector<Node>& definitions) {
    count_default_steps(definitions.size() + node.children.size(), node.origin);
    std::map<std::string, std::vector<std::size_t>> positions;
    for (std::size_t index = 0; index < node.children.size(); ++index)
      positions[node.children[index].key].push_back(index);
    for (std::size_t count = definitions.size(); count != 0; --count) {
      const Node& definition = definitions[count - 1];
      const bool has_default =
          !definition.value.empty() && !is_in_list(definition.value, " NO_DEFAULT AUTO ");
      if (has_default && !positions.contains(definition.key)) {
        count_node(node.origin);
        positions[definition.key].push_back(node.children.size());
        node.children.push_back({definition.key, definition.value, definition.origin, {}, true});
      }
      const auto found = positions.find(definition.key);
      if (found == positions.end()) continue;
      count_default_steps(definition.children.size() * found->second.size(), node.origin);
      for (const Node& choice : definition.children) {
        for (const std::size_t index : found->second) {
          if (node.children[index].value == choice.key) add_defaults(node.children[index], choice.children);
        }
      }
    }
  }

  const Tokens* tokens_;
  std::size_t position_ = 0;
  std::size_t depth_ = 0;
  std::size_t node_count_ = 0;
  std::size_t default_steps_ = 0;
  Node root_;
  std::map<std::string, std::size_t> positions_;
  std::map<std::string, std::vector<Node>> definitions_;
};

}  // namespace

Node parse_objects(const Tokens& tokens) { return Parser(tokens).run(); }

}  // namespace sils::oil
