#include "harness/run/supervision/worker_files.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>

#include <boost/algorithm/string/replace.hpp>
#include <elf.h>
#include <fcntl.h>

#include "bus/base/text.hpp"
#include "bus/os/files.hpp"
#include "bus/os/process.hpp"
#include "vecu/debug/needed_libraries.hpp"

namespace sils::run {
namespace {

namespace fs = std::filesystem;

/// These are the loader's own folders, and the files that libc reads for the time zone, locales and the
/// number of cores.
constexpr std::array kSystemPlaces = {"/lib",
                                      "/lib32",
                                      "/lib64",
                                      "/usr/lib",
                                      "/usr/lib32",
                                      "/usr/lib64",
                                      "/etc/ld.so.cache",
                                      "/etc/localtime",
                                      "/usr/share/zoneinfo",
                                      "/usr/share/locale",
                                      "/sys/devices/system/cpu"};

/// Returns the folders that the administrator has added for the loader.
std::vector<fs::path> configured_folders() {
  std::vector<fs::path> files = os::glob_files("/etc/ld.so.conf.d", "*.conf");
  files.emplace_back("/etc/ld.so.conf");
  std::vector<fs::path> folders;
  for (const fs::path& file : files) {
    std::ifstream lines(file);
    for (std::string line; std::getline(lines, line);) {
      const std::string_view folder = trim(std::string_view(line).substr(0, line.find('#')));
      if (folder.starts_with('/')) folders.emplace_back(folder);
    }
  }
  return folders;
}

bool is_elf(const fs::path& file) {
  const os::Descriptor descriptor(::open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  std::array<char, SELFMAG> magic{};
  return os::read_up_to(descriptor.get(), magic.data(), magic.size()) == SELFMAG &&
         std::string_view(magic.data(), magic.size()) == ELFMAG;
}

/// A folder that a user's library names may contain anything, so only the libraries in that folder are
/// allowed.
class LibraryFinder {
 public:
  explicit LibraryFinder(os::FileRules& rules) : rules_(&rules) {
    for (const std::string& folder : debug::library_path()) allow_libraries_in(folder);
  }

  /// Also allows the libraries in the same folder, and the libraries that this library needs.
  void allow(const fs::path& library) {
    std::error_code missing;
    const fs::path real = fs::canonical(library, missing);
    if (missing || !is_elf(real) || !seen_.insert(real).second) return;
    rules_->allow_reading(library);
    allow_libraries_in(library.parent_path());
    const debug::LoaderHints hints = debug::read_loader_hints(library);
    for (const fs::path& folder : hints.folders) allow_libraries_in(folder);
    for (const fs::path& name : hints.needed) {
      // An absolute name replaces the folder.
      for (const fs::path& folder : std::set(folders_)) allow(folder / name);
    }
  }

 private:
  void allow_libraries_in(const fs::path& folder) {
    std::error_code missing;
    const fs::path real = fs::canonical(folder, missing);
    if (missing || rules_->covers(real) || !folders_.insert(real).second) return;
    for (const fs::directory_entry& entry : fs::directory_iterator(real, missing)) {
      if (entry.path().filename().native().find(".so") != std::string::npos && is_elf(entry))
        rules_->allow_reading(entry);
    }
  }

  os::FileRules* rules_;
  std::set<fs::path> seen_;
  std::set<fs::path> folders_;
};

}  // namespace

os::FileRules worker_file_rules(const project::RigPlan& rig, const fs::path& scratch) {
  os::FileRules rules(rig.hidden, false);
  rules.allow_harmless_devices();
  rules.allow_writing(scratch);
  for (const char* place : kSystemPlaces) rules.allow_reading(place);
  for (const fs::path& folder : configured_folders()) rules.allow_reading(folder);
  LibraryFinder libraries(rules);
  for (const std::string& runtime : rig.profile.sanitizer_runtimes) libraries.allow(runtime);
  for (const engine::ComponentPlan& component : rig.plan.components) {
    for (const std::string& place : component.own.readable) rules.allow_reading(place);
    if (!component.own.library.empty()) libraries.allow(component.own.library);
  }
  return rules;
}

}  // namespace sils::run
