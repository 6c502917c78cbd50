#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace sils::project {

struct FileFormat {
  enum class Kind : std::uint8_t { kText, kXlsx, kXls, kMdf, kOther };

  Kind kind = Kind::kText;
  /// The description completes "the file is", as in "a MATLAB file".
  std::string_view description;
};

/// The content decides, because tools save under misleading names. Throws `InputError`.
FileFormat identify_file(const std::filesystem::path& file);

}  // namespace sils::project
