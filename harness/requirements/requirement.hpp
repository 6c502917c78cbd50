#pragma once

#include <string>

#include "bus/input/input_error.hpp"

namespace sils {

struct Requirement {
  std::string id;
  std::string title;
  /// Plain text, with a line feed between paragraphs.
  std::string text;
  Origin origin;
};

}  // namespace sils
