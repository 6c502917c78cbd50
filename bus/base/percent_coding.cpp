#include "bus/base/percent_coding.hpp"

#include <boost/url/encode.hpp>
#include <boost/url/pct_string_view.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

namespace sils::inline base {

std::string percent_encoded(std::string_view text) {
  return boost::urls::encode(text, boost::urls::unreserved_chars);
}

std::string percent_encoded(std::string_view text, std::string_view characters) {
  return boost::urls::encode(
      text, [characters](char letter) { return characters.find(letter) == std::string_view::npos; });
}

std::string percent_decoded(std::string_view text) {
  const auto encoded = boost::urls::make_pct_string_view(text);
  return encoded ? encoded->decode() : std::string(text);
}

}  // namespace sils::inline base
