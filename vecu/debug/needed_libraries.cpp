#include "vecu/debug/needed_libraries.hpp"

#include <sstream>

#include <boost/algorithm/string/replace.hpp>
#include <libelf.h>

#include "bus/base/input_error.hpp"
#include "bus/os/files.hpp"
#include "bus/os/process.hpp"
#include "vecu/debug/elf_file.hpp"

namespace sils::debug {
namespace {

std::vector<std::string> split_at_colons(std::string_view list) {
  std::vector<std::string> parts;
  std::istringstream stream{std::string(list)};
  for (std::string part; std::getline(stream, part, ':');) parts.push_back(part);
  return parts;
}

/// Which of several files with one name is loaded depends on details, so all of them are added.
void add_needed(const std::filesystem::path& library, bool is_prebuilt,
                std::vector<std::filesystem::path> folders, std::set<std::filesystem::path>& found) {
  LoaderHints hints = read_loader_hints(library);
  folders.insert(folders.end(), hints.folders.begin(), hints.folders.end());
  if (hints.calls_dlopen && is_prebuilt) folders.push_back(library.parent_path());
  for (const std::filesystem::path& folder : folders) {
    if (hints.calls_dlopen && folder.is_absolute() && !os::is_system_file(folder / ""))
      std::ranges::move(os::glob_files(folder, "*.so*"), std::back_inserter(hints.needed));
  }
  for (const std::filesystem::path& name : hints.needed) {
    for (const std::filesystem::path& folder : folders) {
      // An absolute name replaces the folder.
      const std::filesystem::path file = (folder / name).lexically_normal();
      std::error_code missing;
      if (file.is_absolute() && !os::is_system_file(file) &&
          std::filesystem::is_regular_file(file, missing) && found.insert(file).second)
        add_needed(file, true, folders, found);
    }
  }
}

}  // namespace

LoaderHints read_loader_hints(const std::filesystem::path& library) {
  const auto expand = [&](std::string text) {
    for (const char* name : {"$ORIGIN", "${ORIGIN}"})
      boost::replace_all(text, name, library.parent_path().native());
    return text;
  };
  try {
    const ElfFile elf(library);
    LoaderHints hints;
    for (const std::int64_t tag : {DT_RUNPATH, DT_RPATH}) {
      for (const std::string_view list : elf.dynamic_texts(tag)) {
        for (const std::string& folder : split_at_colons(list)) hints.folders.emplace_back(expand(folder));
      }
    }
    for (const std::string_view name : elf.dynamic_texts(DT_NEEDED))
      hints.needed.emplace_back(expand(std::string(name)));
    hints.calls_dlopen = std::ranges::count(elf.symbol_uses(), "dlopen", &ElfFile::SymbolUse::name) != 0;
    return hints;
  } catch (const InputError&) {
    return {};
  }
}

std::vector<std::string> library_path() {
  std::vector<std::string> folders =
      split_at_colons(os::environment_variable("LD_LIBRARY_PATH").value_or(""));
  for (std::string& folder : folders) {
    if (!folder.starts_with('$')) folder = std::filesystem::current_path() / folder;
  }
  return folders;
}

std::set<std::filesystem::path> find_needed_libraries(const std::filesystem::path& library,
                                                      bool is_prebuilt) {
  std::vector<std::filesystem::path> folders = {""};
  for (const std::string& folder : library_path()) folders.emplace_back(folder);
  std::set<std::filesystem::path> found;
  add_needed(library, is_prebuilt, folders, found);
  return found;
}

}  // namespace sils::debug
