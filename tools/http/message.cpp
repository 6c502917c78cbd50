#include "tools/http/message.hpp"

#include <strings.h>

namespace sils::http {

std::optional<std::string> find_header(const Headers& headers, std::string_view name) {
  for (const auto& [key, value] : headers) {
    if (key.size() == name.size() && ::strncasecmp(key.c_str(), name.data(), name.size()) == 0) return value;
  }
  return std::nullopt;
}

}  // namespace sils::http
