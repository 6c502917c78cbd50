#pragma once

#include <string>

namespace sils::project {

/// This formatting changes the meaning of a text, so the plain text must show it.
struct TextStyle {
  bool is_struck = false;
  bool is_raised = false;
  bool is_lowered = false;
  /// The Symbol font shows "ms" as "μσ".
  bool is_symbol_font = false;

  [[nodiscard]] std::string apply(std::string text) const;
};

}  // namespace sils::project
