#include "harness/project/cases/rows/substitution.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "harness/project/cases/expression/expression.hpp"

namespace sils::project {
namespace {

bool is_variable_letter(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter >= 0x80;
}

std::string text_in_string(const JsonNode& value, const JsonNode& place, bool is_in_formula) {
  if (value.is(JsonNode::Kind::kNumber)) return format_number(value.number());
  if (value.is(JsonNode::Kind::kBoolean)) return value.boolean() ? "true" : "false";
  if (!value.is(JsonNode::Kind::kString)) {
    place.fail(fmt::format(R"("${}" is a list, an object or null, so it can only stand for a whole value)",
                           value.key()));
  }
  const std::string& text = value.string();
  // In "2 * $x", a value "a + b" must stay together.
  const bool has_operator = text.find_first_of("+-*/%<>=!&|?") != std::string::npos ||
                            contains(text, " or ") || contains(text, " and ");
  return is_in_formula && has_operator && std::ranges::any_of(text, is_variable_letter) ? "(" + text + ")"
                                                                                        : text;
}

bool continues_name(std::string_view before, std::string_view after) {
  const auto is_name_part = [](char letter) {
    return is_variable_letter(static_cast<unsigned char>(letter)) || letter == '.';
  };
  return (!before.empty() && is_name_part(before.back())) ||
         (!after.empty() && is_name_part(after.front())) || std::ranges::count(before, '`') % 2 != 0;
}

}  // namespace

Substitution::Position Substitution::position_of(const std::string& key) {
  if (key == "title") return Position::kTitle;
  if (is_in_list(key, " that when then while unless condition rise fall evals of with "))
    return Position::kCondition;
  const bool is_name = is_in_list(key, " signal file sheet column time_column inputs label name ") ||
                       is_in_list(key, " bus message node channel id data mask ");
  return is_name ? Position::kName : Position::kNumber;
}

Substitution::Use Substitution::find_use(std::string_view text, const JsonNode& place, Position position) {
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
      if (position != Position::kTitle) used_.emplace(name);
      return {value, name.size() + (is_braced ? 3 : 1)};
    }
    if (is_braced || !contains(name, "_")) break;
  }
  if (unknown_ == Unknown::kKeep || position == Position::kTitle) return {nullptr, 1};
  std::vector<std::string> names;
  for (const JsonNode& value : values_->members()) names.push_back(value.key());
  place.fail(fmt::format(R"(the row has no value "{}"{})", word, suggestion_or_list(word, names)));
}

std::string Substitution::fill(const std::string& text, const JsonNode& place, Position position) {
  constexpr std::size_t kLongestText = 100'000;
  std::string filled;
  for (std::string_view rest = text; !rest.empty();) {
    const Use use = rest.front() == '$' ? find_use(rest, place, position) : Use{nullptr, 1};
    const std::string_view after = rest.substr(use.length);
    if (use.value == nullptr) {
      filled += rest.front();
    } else {
      const bool is_index = filled.ends_with('[') && after.starts_with(']');
      const bool is_in_name = position == Position::kName || continues_name(filled, after);
      if (is_in_name && !is_index && position != Position::kTitle) used_in_names_.insert(use.value->key());
      filled += text_in_string(*use.value, place, !is_in_name && position != Position::kTitle);
    }
    rest = after;
    if (filled.size() > std::max(kLongestText, text.size()))
      place.fail(fmt::format("with its values, this string is longer than {} bytes", kLongestText));
  }
  return filled;
}

JsonCopy Substitution::apply(const JsonNode& part, Position position) {
  if (!part.is(JsonNode::Kind::kString)) {
    const bool has_own_keys =
        part.is(JsonNode::Kind::kObject) && !is_in_list(part.key(), " inputs with parameters ");
    std::set<std::string> keys;
    return JsonCopy::of_children(part, [&](const JsonNode& child) {
      const std::string key = fill(child.key(), child, Position::kName);
      if (part.is(JsonNode::Kind::kObject) && !keys.insert(key).second)
        child.fail(fmt::format(R"(with its values, this object has the key "{}" twice)", key));
      return apply(child, has_own_keys ? position_of(key) : position).with_key(key);
    });
  }
  const std::string& text = part.string();
  const Use use =
      text.starts_with('$') && position != Position::kTitle ? find_use(text, part, position) : Use();
  if (use.value != nullptr && use.length == text.size()) {
    if (part.key() == "channel") used_in_names_.insert(use.value->key());
    return {part, *use.value};
  }
  std::string filled = fill(text, part, position);
  const std::optional<Number> result =
      position == Position::kNumber && filled != text ? evaluate_constant(filled) : std::nullopt;
  return result ? JsonCopy::number(part, *result) : JsonCopy::string(part, std::move(filled));
}

void require_variable_names(const JsonNode& values) {
  for (const JsonNode& value : values.members()) {
    if (value.key().empty() || !std::ranges::all_of(value.key(), is_variable_letter))
      value.fail("the name of a value can have only letters, digits and underscores, and no dollar sign");
  }
}

}  // namespace sils::project
