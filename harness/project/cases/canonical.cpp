#include "harness/project/cases/canonical.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <sha256.h>

namespace sils::project {

std::string canonical(const JsonNode& value, std::initializer_list<std::string_view> left_out) {
  using Kind = JsonNode::Kind;
  if (value.is(Kind::kNull)) return "null";
  if (value.is(Kind::kBoolean)) return value.boolean() ? "true" : "false";
  if (value.is(Kind::kNumber)) return format_number(value.number());
  if (value.is(Kind::kString)) return canonical_string(value.string());
  std::vector<std::string> parts;
  if (value.is(Kind::kArray)) {
    for (const JsonNode& item : value.items()) parts.push_back(canonical(item));
    return fmt::format("[{}]", fmt::join(parts, ", "));
  }
  for (const JsonNode& member : value.members()) {
    if (std::ranges::count(left_out, member.key()) == 0)
      parts.push_back(canonical_string(member.key()) + ": " + canonical(member));
  }
  std::ranges::sort(parts);
  return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

std::string canonical_string(std::string_view text) {
  const auto is_letter = [](char letter) {
    return (letter >= 'A' && letter <= 'Z') || (letter >= 'a' && letter <= 'z') || letter == '_';
  };
  const auto is_plain = [&](char letter) {
    return is_letter(letter) || (letter >= '0' && letter <= '9') || letter == '.' || letter == '-';
  };
  const bool is_keyword = text == "true" || text == "false" || text == "null";
  if (!text.empty() && is_letter(text.front()) && std::ranges::all_of(text, is_plain) && !is_keyword)
    return std::string(text);
  std::string quoted = "'";
  for (const char letter : text) quoted.append(letter == '\'' ? 2 : 1, letter);
  return quoted + "'";
}

std::string sha256(std::string_view bytes) {
  return sha256_of_pieces([&](const auto& add) { add(bytes); });
}

std::string sha256_of_pieces(
    const std::function<void(const std::function<void(std::string_view)>&)>& produce) {
  SHA2_CTX state{};
  SHA256Init(&state);
  produce([&](std::string_view piece) {
    SHA256Update(&state, reinterpret_cast<const std::uint8_t*>(piece.data()), piece.size());
  });
  std::array<char, SHA256_DIGEST_STRING_LENGTH> digits{};
  return SHA256End(&state, digits.data());
}

}  // namespace sils::project
