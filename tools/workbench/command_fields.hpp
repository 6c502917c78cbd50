#pragma once

#include <string_view>

#include "bus/base/json_document.hpp"

namespace sils::workbench {

/// Rejects other keys than these, and those that each command of Drive may have.
inline void allow_fields(const JsonNode& command, std::initializer_list<std::string_view> keys) {
  command.allow_keys({"command", "session"}, keys);
}

}  // namespace sils::workbench
