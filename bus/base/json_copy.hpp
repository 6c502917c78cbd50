#pragma once

#include "bus/base/json_document.hpp"

namespace sils::inline base {

/// Makes a changed copy of a document. Errors in the copy report the lines of the original.
class JsonCopy {
 public:
  /// Starts with a value that has the key and the line of `place`, and the content of `content`.
  JsonCopy(const JsonNode& place, const JsonNode& content);
  explicit JsonCopy(const JsonNode& original) : JsonCopy(original, original) {}

  /// These have the key and the line of `place`.
  static JsonCopy number(const JsonNode& place, Number number);
  static JsonCopy string(const JsonNode& place, std::string text);
  /// The result is an empty list or object, as `place` is.
  static JsonCopy emptied(const JsonNode& place);

  /// Copies a list or an object, with `change` of each child in place of the child. Other values are copied.
  static JsonCopy of_children(const JsonNode& original, const auto& change) {
    JsonCopy copy = emptied(original);
    for (const JsonNode& child : original.children_) copy.add(change(child));
    return copy;
  }

  JsonCopy with_key(std::string key) &&;
  void add(JsonCopy child) { node_.children_.push_back(std::move(child.node_)); }
  /// The value must be the copy of a root.
  JsonDocument finish() &&;

 private:
  JsonCopy() = default;

  JsonNode node_;
};

/// Returns the items of a list, the members of an object, or nothing.
std::span<const JsonNode> children_of(const JsonNode& node);

}  // namespace sils::inline base
