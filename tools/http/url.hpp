#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sils::http {

struct Url {
  bool secure = false;
  /// An IPv6 address is without its brackets.
  std::string host;
  std::uint16_t port = 0;
  /// Without a final slash, so it may be empty.
  std::string path;
  /// With its question mark, or empty.
  std::string query;

  /// Throws `InputError`, which does not repeat the text, since that may hold a password.
  static Url parse(std::string_view text);

  /// With `tail`, which starts with a slash, added to the path.
  [[nodiscard]] Url below(std::string_view tail) const;
  /// The value of the Host header.
  [[nodiscard]] std::string authority() const;
  [[nodiscard]] bool is_loopback() const;
};

std::string percent_encoded(std::string_view text);
/// A malformed escape stays as it is.
std::string percent_decoded(std::string_view text);

}  // namespace sils::http
