#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sils::inline base {

/// Shortens a list for a message. An entry such as "3 more" replaces the names after the first `most`.
inline std::vector<std::string> first_names(std::vector<std::string> names, std::size_t most,
                                            std::string_view more = "more") {
  if (names.size() <= most) return names;
  names[most] = std::to_string(names.size() - most).append(" ").append(more);
  names.resize(most + 1);
  return names;
}

}  // namespace sils::inline base
