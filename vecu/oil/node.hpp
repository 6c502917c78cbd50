#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "bus/base/input_error.hpp"

namespace sils::oil {

/// An object, `KEY value { children };`, or an attribute, `KEY = value { children };`.
/// The functions that look a child up mark it as read. Errors throw `InputError`.
struct Node {
  std::string key;
  std::string value;
  Origin origin;
  std::vector<Node> children;
  bool is_read = false;

  std::vector<Node*> all(std::string_view child_key);
  /// Returns null if there is no such child. A child that is repeated must keep its value, and its parts are
  /// joined.
  Node* find(std::string_view child_key);
  /// Dialects have different keys for one thing. Returns the first that is there.
  Node* find_any(std::initializer_list<std::string_view> child_keys);
  Node& require(std::string_view child_key);

  [[nodiscard]] std::uint64_t number(std::uint64_t least, std::uint64_t most) const;
  /// Returns the position of the value in the list.
  [[nodiscard]] std::size_t choice(const std::vector<std::string>& values) const;
  [[nodiscard]] bool is_true() const { return choice({"FALSE", "TRUE"}) == 1; }

  /// These two return the fallback if there is no such child.
  std::uint64_t number_at(std::string_view child_key, std::uint64_t least, std::uint64_t most,
                          std::uint64_t fallback);
  bool flag_at(std::string_view child_key, bool fallback = false);

  /// Adds the keys of the children that were not read, also inside those that were.
  void collect_unread(std::set<std::string>& keys) const;
  [[noreturn]] void fail_expected(std::string_view what) const;
};

}  // namespace sils::oil
