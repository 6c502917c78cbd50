#include "bus/base/json_document.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace sils::inline base {

bool JsonNode::boolean() const {
  if (!is(Kind::kBoolean)) fail_expected("true or false");
  return number_ != 0;
}

Number JsonNode::number() const {
  if (!is(Kind::kNumber)) fail_expected("a number");
  return number_;
}

std::int64_t JsonNode::integer(std::int64_t lowest, std::int64_t highest) const {
  const bool fits = is(Kind::kNumber) && exact_integer<std::int64_t>(number_) &&
                    number_ >= static_cast<Number>(lowest) && number_ <= static_cast<Number>(highest);
  if (!fits) fail_expected(fmt::format("a whole number from {} to {}", lowest, highest));
  return static_cast<std::int64_t>(number_);
}

const std::string& JsonNode::string() const {
  if (!is(Kind::kString)) fail_expected("a string");
  if (text_.find('\0') != std::string::npos) fail("a string cannot contain the character \\u0000");
  return text_;
}

const std::string& JsonNode::nonempty_string() const {
  if (string().find_first_not_of(" \t\r\n") == std::string::npos) fail("must not be empty");
  return text_;
}

std::size_t JsonNode::choice(std::span<const std::string_view> names, std::string_view what) const {
  const auto found = std::ranges::find(names, string());
  if (found == names.end()) {
    fail(fmt::format("unknown {} \"{}\"{}", what, text_,
                     suggestion_or_list(text_, {names.begin(), names.end()})));
  }
  return static_cast<std::size_t>(found - names.begin());
}

std::span<const JsonNode> JsonNode::items() const {
  if (!is(Kind::kArray)) fail_expected("a list");
  return children_;
}

std::span<const JsonNode> JsonNode::one_or_many() const {
  return is(Kind::kArray) ? items() : std::span(this, 1);
}

std::span<const JsonNode> JsonNode::members() const {
  if (!is(Kind::kObject)) fail_expected("an object");
  return children_;
}

const JsonNode* JsonNode::find(std::string_view key) const {
  for (const JsonNode& member : members()) {
    if (member.key_ == key) return &member;
  }
  return nullptr;
}

const JsonNode& JsonNode::at(std::string_view key) const {
  if (const JsonNode* member = find(key)) return *member;
  for (const JsonNode& member : children_) {
    const std::string hint = suggestion(member.key_, {std::string(key)});
    if (!hint.empty()) member.fail(fmt::format(R"(missing key "{}", found "{}"{})", key, member.key_, hint));
  }
  fail(fmt::format("missing key \"{}\"", key));
}

std::span<const JsonNode> JsonNode::items_at(std::string_view key) const {
  const JsonNode* member = find(key);
  return member != nullptr ? member->items() : std::span<const JsonNode>();
}

std::span<const JsonNode> JsonNode::members_at(std::string_view key) const {
  const JsonNode* member = find(key);
  return member != nullptr ? member->members() : std::span<const JsonNode>();
}

std::string JsonNode::string_at(std::string_view key) const {
  const JsonNode* member = find(key);
  return member != nullptr ? member->string() : std::string();
}

bool JsonNode::flag_at(std::string_view key) const {
  const JsonNode* member = find(key);
  return member != nullptr && member->boolean();
}

void JsonNode::allow_keys(std::initializer_list<std::string_view> keys,
                          std::initializer_list<std::string_view> more_keys) const {
  for (const JsonNode& member : members()) {
    if (std::ranges::count(keys, member.key_) + std::ranges::count(more_keys, member.key_) != 0) continue;
    std::vector<std::string> known(keys.begin(), keys.end());
    known.insert(known.end(), more_keys.begin(), more_keys.end());
    member.fail(fmt::format("unknown key \"{}\"{}", member.key_, suggestion_or_list(member.key_, known)));
  }
}

Origin JsonNode::origin() const {
  if (parent_ == nullptr) return {key_, line_, ""};
  Origin origin = parent_->origin();
  origin.line = line_;
  if (parent_->is(Kind::kArray)) {
    origin.path += fmt::format("[{}]", this - parent_->children_.data());
  } else {
    origin.path += (origin.path.empty() ? "" : ".") + key_;
  }
  return origin;
}

void JsonNode::fail_expected(std::string_view what) const {
  std::string found;
  switch (kind_) {
    case Kind::kNull: found = "null"; break;
    case Kind::kBoolean: found = number_ != 0 ? "true" : "false"; break;
    case Kind::kNumber: found = format_number(number_); break;
    case Kind::kString: found = fmt::format("the string \"{:.80}\"", text_); break;
    case Kind::kArray: found = fmt::format("a list of {}", children_.size()); break;
    case Kind::kObject:
      found = find("vary") != nullptr ? R"(a "vary" range, which is for sils search)" : "an object";
      break;
  }
  fail(fmt::format("expected {}, found {}", what, found));
}

}  // namespace sils::inline base
