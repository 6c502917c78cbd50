#pragma once

#include <string>
#include <vector>

#include "bus/base/json_document.hpp"

namespace sils::inline base {

/// Returns the list of strings under that key. A missing key counts as an empty list.
inline std::vector<std::string> strings_at(const JsonNode& object, std::string_view key) {
  std::vector<std::string> strings;
  for (const JsonNode& item : object.items_at(key)) strings.push_back(item.string());
  return strings;
}

}  // namespace sils::inline base
