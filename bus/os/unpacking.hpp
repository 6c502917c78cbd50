#pragma once

#include <cstdint>
#include <filesystem>

#include "bus/os/zip_archive.hpp"

namespace sils::os {

/// Unpacks into a folder below `parent` that is named after the archive's contents, and returns that folder.
/// The folder appears only when it is complete, also if several processes run. It is reused while its files
/// are unchanged.
std::filesystem::path unpack_below(const ZipArchive& archive, const std::filesystem::path& parent,
                                   std::uint64_t most_bytes);

}  // namespace sils::os
