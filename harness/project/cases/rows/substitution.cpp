#include "harness/project/cases/rows/substitution.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "bus/base/text.hpp"

namespace sils::project {
namespace {

bool is_variable_letter(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter >= 0x80;
}

std::string text_in_string(const JsonNode& value, const JsonNode& place) {
  if (value.is(JsonNode::Kind::kNumber)) return format_number(value.number());
  if (value.is(JsonNode::Kind::kBoolean)) return value.boolean() ? "true" : "false";
  if (!value.is(JsonNode::Kind::kString)) {
    place.fail(fmt::format(R"("${}" is a list, an object or null, so it can only stand for a whole value)",
                           value.key()));
  }
  const std::string& text = value.string();
  const bool is_in_condition = is_in_list(place.key(), "  that when then while unless condition rise fall ");
  // In "2 * $x", a value "a + b" must stay together.
  const bool has_operator = text.find_first_of("+-*/%<>=!&|?") != std::string::npos ||
                            contains(text, " or ") || contains(text, " and ");
  return is_in_condition && has_operator && std::ranges::any_of(text, is_variable_letter) ? "(" + text + ")"
                                                                                          : text;
}

}  // namespace

Substitution::Use Substitution::find_use(std::string_view text, const JsonNode& place) {
  const bool is_braced = text.starts_with("${") && contains(text, "}");
  const std::size_t end =
      is_braced ? text.find('}')
                : static_cast<std::size_t>(
                      std::find_if_not(text.begin() + 1, text.end(), is_variable_letter) - text.begin());
  const std::string_view word = text.substr(0, end).substr(is_braced ? 2 : 1);
  if (word.empty()) return {nullptr, 1};
  // In "$side_lamp", the name may be "side". In "$v2", it must not be "v".
  for (std::string_view name = word; !name.empty(); name = name.substr(0, name.rfind('_'))) {
    const JsonNode* value = values_->find(name);
    if (value != nullptr) {
      if (place.key() != "title") used_.emplace(name);
      return {value, name.size() + (is_braced ? 3 : 1)};
    }
    if (is_braced || !contains(name, "_")) break;
  }
  if (unknown_ == Unknown::kKeep || place.key() == "title") return {nullptr, 1};
  std::vector<std::string> names;
  for (const JsonNode& value : values_->members()) names.push_back(value.key());
  place.fail(fmt::format(R"(the row has no value "{}"{})", word, suggestion_or_list(word, names)));
}

std::string Substitution::fill(const std::string& text, const JsonNode& place) {
  constexpr std::size_t kLongestText = 100'000;
  std::string filled;
  for (std::size_t position = 0; position < text.size();) {
    const Use use =
        text[position] == '$' ? find_use(std::string_view(text).substr(position), place) : Use{nullptr, 1};
    filled += use.value != nullptr ? text_in_string(*use.value, place) : text.substr(position, 1);
    position += use.length;
    if (filled.size() > std::max(kLongestText, text.size()))
      place.fail(fmt::format("with its values, this string is longer than {} bytes", kLongestText));
  }
  return filled;
}

JsonCopy Substitution::apply(const JsonNode& part) {
  if (!part.is(JsonNode::Kind::kString)) {
    std::set<std::string> keys;
    return JsonCopy::of_children(part, [&](const JsonNode& child) {
      std::string key = fill(child.key(), child);
      if (part.is(JsonNode::Kind::kObject) && !keys.insert(key).second)
        child.fail(fmt::format(R"(with its values, this object has the key "{}" twice)", key));
      return apply(child).with_key(std::move(key));
    });
  }
  const std::string& text = part.string();
  const Use use = text.starts_with('$') && part.key() != "title" ? find_use(text, part) : Use();
  if (use.value != nullptr && use.length == text.size()) return {part, *use.value};
  return JsonCopy::string(part, fill(text, part));
}

void require_variable_names(const JsonNode& values) {
  for (const JsonNode& value : values.members()) {
    if (value.key().empty() || !std::ranges::all_of(value.key(), is_variable_letter))
      value.fail("the name of a value can have only letters, digits and underscores, and no dollar sign");
  }
}

}  // namespace sils::project
