#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace sils::debug {

/// What a library tells the loader. $ORIGIN is already replaced.
struct LoaderHints {
  std::vector<std::filesystem::path> folders;
  std::vector<std::filesystem::path> needed;
  bool calls_dlopen = false;
};

/// A file that is not a library has no hints. The loader skips such a file, or reports the error.
LoaderHints read_loader_hints(const std::filesystem::path& library);

/// Returns the folders of LD_LIBRARY_PATH. They are absolute, because a worker runs in another folder.
std::vector<std::string> library_path();

/// Returns the libraries that the loader adds to this one, except those in the system's own folders. If one
/// of them calls dlopen, these are all libraries that it could open.
std::set<std::filesystem::path> find_needed_libraries(const std::filesystem::path& library, bool is_prebuilt);

}  // namespace sils::debug
