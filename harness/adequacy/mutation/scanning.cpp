#include "harness/adequacy/mutation/scanning.hpp"

#include <algorithm>
#include <atomic>

#include <fmt/format.h>

#include "bus/base/log.hpp"
#include "bus/base/text.hpp"
#include "bus/base/wire.hpp"
#include "bus/os/files.hpp"
#include "vecu/build/compiler_confinement.hpp"
#include "vecu/build/headers/substitute_folder.hpp"
#include "vecu/build/support_files.hpp"

namespace sils::adequacy {
namespace {

namespace fs = std::filesystem;

/// Those that change what the text means. The others may be for a compiler that is not clang.
std::vector<std::string> flags_for_reading(const build::BuildRecipe& recipe) {
  std::vector<std::string> flags = {"-w", "-Wno-everything", "-ferror-limit=0"};
  if (const build::Compiler compiler = build::find_compiler(build::Language::kC); !compiler.is_clang) {
    // So that #if picks what it picks for GCC.
    os::Command question{compiler.command};
    question.arguments.emplace_back("-dumpfullversion");
    flags.insert(flags.end(), {"-O2", "-U__clang__",
                               fmt::format("-fgnuc-version={}", trim(os::run_command(question).output))});
  }
  if (recipe.profile.data_model == build::DataModel::kIlp32) flags.emplace_back("-m32");
  for (const build::Located& folder : recipe.include) flags.insert(flags.end(), {"-I", folder.text});
  bool is_value = false;
  for (const std::string& flag : recipe.flags) {
    bool is_kept = std::exchange(is_value, false);
    for (const std::string_view option :
         {"-D", "-U", "-I", "-include", "-imacros", "-iquote", "-isystem", "-idirafter"}) {
      is_value = is_value || flag == option;
      is_kept = is_kept || flag.starts_with(option);
    }
    for (const std::string_view option :
         {"-O", "-std=", "-ansi", "-fsigned-char", "-funsigned-char", "-fshort-enums", "-fms-extensions"})
      is_kept = is_kept || flag.starts_with(option);
    if (is_kept) flags.push_back(flag);
  }
  return flags;
}

}  // namespace

std::vector<scan::Scan> scan_sources(const build::BuildRecipe& recipe, const SourceFilter& filter,
                                     const fs::path& folder) {
  const fs::path scanner = os::helper_program("sils-scan");
  if (!os::find_program(scanner)) {
    throw InputError(scanner.string() +
                     " is missing: run \"tools/dev build\", which installs libclang and builds it");
  }
  std::vector<fs::path> sources = build::find_sources(recipe);
  const bool has_capitals = build::may_have_c_in_capitals(recipe, sources);
  std::erase_if(sources, [&](const fs::path& file) { return !filter.holds(file); });
  if (const auto others = std::erase_if(sources, [&](const fs::path& file) {
        return build::language_of(file) != build::Language::kC && !(has_capitals && file.extension() == ".C");
      })) {
    log_warning(
        fmt::format("{}: only C is mutated, which leaves out {} of its sources", recipe.name, others));
  }
  os::make_folders(folder);
  build::CompilerConfinement confinement(recipe, folder);
  std::vector<std::string> flags = flags_for_reading(recipe);
  if (recipe.rewriting.is_firmware) {
    const build::SupportFiles support = build::write_support_files(recipe, folder / "support");
    flags.insert(flags.begin(), support.first_flags.begin(), support.first_flags.end());
    flags.insert(flags.end(), support.flags.begin(), support.flags.end());
  }
  if (has_capitals) flags.emplace_back("-xc");
  build::HeaderFinder headers(recipe, flags);
  std::vector<scan::Scan> scans(sources.size());
  std::atomic<std::size_t> next = 0;
  os::run_in_parallel(std::clamp<std::size_t>(sources.size(), 1, os::available_cores()), [&] {
    for (std::size_t index = next++; index < sources.size(); index = next++) {
      const fs::path output = folder / fmt::format("{}.scan", index);
      os::Command command{{scanner, output, recipe.encoding.name, sources[index]}, recipe.folder};
      command.arguments.insert(command.arguments.end(), flags.begin(), flags.end());
      build::SubstituteFolder substitutes(headers, recipe, sources[index],
                                          folder / fmt::format("{}.headers", index));
      substitutes.update();
      std::ranges::copy(substitutes.flags(), std::back_inserter(command.arguments));
      if (const os::CommandResult result = os::run_command(confinement.confine(command)); !result.succeeded) {
        Origin{display_path(sources[index]), 0, ""}.fail("libclang cannot read it: " +
                                                         printable(trim(result.output)));
      }
      scans[index] = wire::decode<scan::Scan>(os::read_file(output));
      std::erase_if(scans[index].changes, [&](const scan::Change& change) {
        return !change.variable && recipe.rewriting.replaced.contains(change.owner);
      });
    }
  });
  for (const scan::Scan& found : scans) {
    if (!found.errors.empty()) {
      log_warning("libclang does not understand all of the code, and may miss mutants: " +
                  found.errors.front());
    }
  }
  return scans;
}

}  // namespace sils::adequacy
