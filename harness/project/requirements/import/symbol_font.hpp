#pragma once

#include <string>
#include <string_view>

namespace sils::project {

/// Returns the Greek letters and the signs that the Symbol font shows for a text.
std::string shown_in_symbol_font(std::string_view text);

}  // namespace sils::project
