#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "vecu/runtime/ecu_plan.hpp"

namespace sils::build {

/// A support pack is C code that comes with `sils`, and stands in for a part of the chip.
struct SupportPack {
  std::string_view name;
  /// These are files of `vecu/platform`. The firmware's sources find those below include/.
  std::vector<std::string_view> files;
  std::vector<runtime::RegisterRange> memory;
  /// These come before the firmware's own flags.
  std::vector<std::string> flags;
  /// These flags are left out if one of the firmware's own flags contains `macro_prefix`.
  std::vector<std::string> macros;
  std::string_view macro_prefix;
};

std::span<const SupportPack> support_packs();

inline constexpr std::string_view kCortexM = "cortex-m";

/// The C files that every firmware needs, and those of its packs.
struct SupportFiles {
  std::vector<std::filesystem::path> sources;
  /// Any compiler that reads the firmware needs these flags.
  std::vector<std::string> flags;
  /// The text changes with the content of the files.
  std::string identity;
};

/// Writes the files below `folder`, as far as they are not there. `own_flags` are the firmware's.
SupportFiles write_support_files(const std::vector<std::string>& packs,
                                 const std::vector<std::string>& own_flags,
                                 const std::filesystem::path& folder);

}  // namespace sils::build
