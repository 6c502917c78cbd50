#include "harness/adequacy/coverage/llvm_tools.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "bus/os/files.hpp"
#include "bus/os/process.hpp"
#include "harness/adequacy/coverage/llvm_export.hpp"

namespace sils::adequacy {
namespace {

namespace fs = std::filesystem;

/// Defining the variable keeps out the part of the runtime that would write a file at exit.
constexpr std::string_view kProbe = R"(int __llvm_profile_runtime;
__UINT64_TYPE__ __llvm_profile_get_size_for_buffer(void);
int __llvm_profile_write_buffer(char*);

__attribute__((visibility("default"), no_profile_instrument_function))
unsigned sils_probe_read(char* buffer, unsigned room) {
  const unsigned size = (unsigned)__llvm_profile_get_size_for_buffer();
  return size > room || __llvm_profile_write_buffer(buffer) == 0 ? size : 0;
}
)";

/// The output goes to files, because it can be very large and must not be mixed with warnings.
std::string output_of(const std::vector<std::string>& arguments, const fs::path& stem) {
  const auto create = [&](const char* extension) { return os::open_for_writing(stem.native() + extension); };
  if (os::Process({arguments}, {-1, create(".out").get(), create(".err").get()}).wait() != 0) {
    throw InputError(fmt::format("{} failed: {}", arguments.front(),
                                 printable(trim(os::read_file(stem.native() + ".err")))));
  }
  return os::read_file(stem.native() + ".out");
}

}  // namespace

LlvmTools::LlvmTools() {
  for (const char* suffix : {"-19", "-20", "-21", "-22"}) {
    suffix_ = suffix;
    const auto is_installed = [&](const char* name) { return os::find_program(name + suffix_).has_value(); };
    if (std::ranges::all_of(std::array{"clang", "llvm-profdata", "llvm-cov"}, is_installed)) return;
  }
  throw InputError(
      "coverage needs clang-19, llvm-profdata-19 and llvm-cov-19, or the same programs in version 20 to 22. "
      "Install the packages clang-19, llvm-19 and libclang-rt-19-dev");
}

void LlvmTools::instrument(build::BuildRecipe& recipe, const fs::path& folder) const {
  recipe.compilers = {"clang" + suffix_, "clang++" + suffix_};
  // Code for GCC 12 may use constructs that a newer clang rejects by default.
  recipe.instrumentation = {
      folder / "sils_probe.c",
      {"-fprofile-instr-generate", "-fcoverage-mapping", "-fcoverage-mcdc", "-w", "-Wno-everything"}};
  os::write_file(recipe.instrumentation->probe, kProbe);
}

void LlvmTools::count(const fs::path& library, const std::vector<fs::path>& profiles, const fs::path& stem,
                      const fs::path& folder, CoverageCounts& counts) const {
  // The empty profile makes all counts 0 if there is no other profile.
  std::string list = stem.native() + ".none\n";
  os::write_file(stem.native() + ".none", "");
  for (const fs::path& profile : profiles) list += "1," + profile.native() + "\n";
  os::write_file(stem.native() + ".list", "1," + list);
  const std::string merged = stem.native() + ".profdata";
  output_of({"llvm-profdata" + suffix_, "merge", "--input-files", stem.native() + ".list", "-o", merged},
            stem);
  const auto exported = [&](const char* format) {
    return output_of({"llvm-cov" + suffix_, "export", library, "--instr-profile", merged, "--skip-expansions",
                      "--format", format},
                     stem);
  };
  add_llvm_export(exported("text"), exported("lcov"), folder, counts);
}

}  // namespace sils::adequacy
