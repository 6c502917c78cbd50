#include "vecu/oil/node.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "vecu/oil/lexer.hpp"

namespace sils::oil {
namespace {

std::string shown_value(const Node& node) { return printable(node.value.substr(0, 80)); }

bool has_same_value(const Node& first, const Node& second) {
  const std::optional<std::uint64_t> number = whole_number(first.value);
  return first.value == second.value || (number && number == whole_number(second.value));
}

}  // namespace

std::vector<Node*> Node::all(std::string_view child_key) {
  std::vector<Node*> found;
  for (Node& child : children) {
    if (child.key != child_key) continue;
    child.is_read = true;
    found.push_back(&child);
  }
  return found;
}

Node* Node::find(std::string_view child_key) {
  Node* first = nullptr;
  for (Node* child : all(child_key)) {
    if (first == nullptr) {
      first = child;
      continue;
    }
    if (!has_same_value(*first, *child)) {
      child->origin.fail(fmt::format("{} is {} here, but {} at {}:{}", child_key, shown_value(*child),
                                     shown_value(*first), first->origin.file, first->origin.line));
    }
    std::ranges::move(std::exchange(child->children, {}), std::back_inserter(first->children));
  }
  return first;
}

Node* Node::find_any(std::initializer_list<std::string_view> child_keys) {
  for (const std::string_view child_key : child_keys) {
    if (Node* child = find(child_key)) return child;
  }
  return nullptr;
}

Node& Node::require(std::string_view child_key) {
  Node* child = find(child_key);
  if (child == nullptr)
    origin.fail(fmt::format("{} {} needs the attribute {}", key, shown_value(*this), child_key));
  return *child;
}

std::uint64_t Node::number(std::uint64_t least, std::uint64_t most) const {
  const std::optional<std::uint64_t> found = whole_number(value);
  if (!found || *found < least || *found > most)
    fail_expected(fmt::format("a whole number from {} to {}", least, most));
  // OIL has no such numbers, and its tools do not agree whether they are octal.
  if (value.starts_with('0') && *found > 7 && value.find_first_of("xX") == std::string::npos)
    fail_expected("a number without a leading zero");
  return *found;
}

std::size_t Node::choice(const std::vector<std::string>& values) const {
  const auto found = std::ranges::find(values, value);
  if (found == values.end()) fail_expected(fmt::format("{}", fmt::join(values, " or ")));
  return static_cast<std::size_t>(found - values.begin());
}

std::uint64_t Node::number_at(std::string_view child_key, std::uint64_t least, std::uint64_t most,
                              std::uint64_t fallback) {
  const Node* child = find(child_key);
  return child != nullptr ? child->number(least, most) : fallback;
}

bool Node::flag_at(std::string_view child_key, bool fallback) {
  const Node* child = find(child_key);
  return child != nullptr ? child->is_true() : fallback;
}

void Node::collect_unread(std::set<std::string>& keys) const {
  for (const Node& child : children) {
    if (child.is_read) {
      child.collect_unread(keys);
    } else {
      keys.insert(child.key);
    }
  }
}

void Node::fail_expected(std::string_view what) const {
  origin.fail(fmt::format(R"({} must be {}, but is "{}")", key, what, shown_value(*this)));
}

}  // namespace sils::oil
