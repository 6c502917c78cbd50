#include "bus/base/json_copy.hpp"

namespace sils::inline base {

JsonCopy::JsonCopy(const JsonNode& place, const JsonNode& content) : node_(content) {
  const auto move_to_line = [&](const auto& self, JsonNode& node) -> void {
    node.line_ = place.line_;
    for (JsonNode& child : node.children_) self(self, child);
  };
  node_.key_ = place.key_;
  if (&place != &content) move_to_line(move_to_line, node_);
}

JsonCopy JsonCopy::number(const JsonNode& place, Number number) {
  JsonCopy copy = emptied(place);
  copy.node_.kind_ = JsonNode::Kind::kNumber;
  copy.node_.number_ = number;
  return copy;
}

JsonCopy JsonCopy::string(const JsonNode& place, std::string text) {
  JsonCopy copy = emptied(place);
  copy.node_.kind_ = JsonNode::Kind::kString;
  copy.node_.text_ = std::move(text);
  return copy;
}

JsonCopy JsonCopy::emptied(const JsonNode& place) {
  JsonCopy copy;
  copy.node_.kind_ = place.kind_;
  copy.node_.line_ = place.line_;
  copy.node_.number_ = place.number_;
  copy.node_.text_ = place.text_;
  copy.node_.key_ = place.key_;
  return copy;
}

JsonCopy JsonCopy::with_key(std::string key) && {
  node_.key_ = std::move(key);
  return std::move(*this);
}

JsonDocument JsonCopy::finish() && {
  const auto link = [](const auto& self, JsonNode& node) -> void {
    for (JsonNode& child : node.children_) {
      child.parent_ = &node;
      self(self, child);
    }
  };
  auto root = std::make_shared<JsonNode>(std::move(node_));
  root->parent_ = nullptr;
  link(link, *root);
  return root;
}

std::span<const JsonNode> children_of(const JsonNode& node) {
  if (node.is(JsonNode::Kind::kObject)) return node.members();
  return node.is(JsonNode::Kind::kArray) ? node.items() : std::span<const JsonNode>();
}

}  // namespace sils::inline base
