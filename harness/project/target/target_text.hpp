#pragma once

#include <filesystem>

#include "bus/base/encoding.hpp"
#include "bus/base/json_document.hpp"

namespace sils::project {

/// A target file, which declares its own encoding.
struct TargetText {
  DecodedText decoded;
  JsonDocument document;
  int format = 1;
  /// The target's other files are read in this encoding, unless they have their own.
  Encoding encoding;
};

/// Throws `InputError`.
TargetText read_target_text(const std::filesystem::path& file);

}  // namespace sils::project
