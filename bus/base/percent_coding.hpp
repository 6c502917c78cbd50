#pragma once

#include <string>
#include <string_view>

namespace sils::inline base {

/// Encodes every character except letters, digits and "-._~".
std::string percent_encoded(std::string_view text);

/// Encodes only the given characters.
std::string percent_encoded(std::string_view text, std::string_view characters);

/// Returns the text unchanged if it contains a malformed escape.
std::string percent_decoded(std::string_view text);

}  // namespace sils::inline base
