#include "vecu/build/compiler_confinement.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bus/os/confine/call_filter.hpp"
#include "bus/os/confine/confinement.hpp"
#include "bus/os/file_status.hpp"

namespace sils::build {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kGibibyte = std::uint64_t{1} << 30U;
constexpr os::SizeLimits kCompilerLimits{
    .data_bytes = 4 * kGibibyte, .address_space_bytes = 32 * kGibibyte, .file_bytes = 2 * kGibibyte};

}  // namespace

std::string confinement_identity(const Secrets& secrets) {
  const os::ConfinementSupport& support = os::confinement_support();
  return fmt::format("files {}, calls {}, complete {}, hiding {}", support.landlock_abi != 0,
                     support.has_seccomp, support.shortfall.empty(), secrets.identity);
}

std::string confinement_advice(const std::string& errors, const fs::path& folder) {
  const auto mentions = [&](std::initializer_list<const char*> signs) {
    return std::ranges::any_of(signs,
                               [&](const char* sign) { return errors.find(sign) != std::string::npos; });
  };
  if (mentions({"out of memory", "memory exhausted", "File size limit"}))
    return "\nA compiler may use 4 GiB of memory, and write files of 2 GiB.";
  // Assemblers, #embed and response files make a denied access look like a missing file.
  if (mentions({"Permission denied", "Operation not permitted", "file not found: ", "| #embed",
                "Could not find incbin", "Could not find include", "can't open", "cannot find @",
                "error: @"})) {
    return "\nThe compiler is confined: it cannot read cases, their profiles, the ledger, the target file, "
           "requirements, .sils or .git, write outside its build folder, or open sockets." +
           (os::is_on_9p(folder) ? fmt::format("\n{}", kAdviceFor9p) : "");
  }
  return {};
}

os::Command CompilerConfinement::confine(os::Command command) {
  command.environment.push_back("TMPDIR=" + products_.string());
  // ccache shares its cache with unconfined builds. With this variable, it only starts the compiler.
  command.environment.emplace_back("CCACHE_DISABLE=1");
  command.confine = [files = rules().descriptor(), &calls = os::compiler_call_filter()] {
    return os::limit_sizes(kCompilerLimits) && (files < 0 || os::apply_file_rules(files)) &&
           (calls.empty() || os::apply_call_filter(calls, false) == 0);
  };
  return command;
}

const os::FileRules& CompilerConfinement::rules() {
  const std::scoped_lock lock(mutex_);
  if (rules_) return *rules_;
  std::vector<fs::path> hidden = recipe_->secrets.find();
  // The secrets could also be read through other processes or disk devices.
  hidden.insert(hidden.end(), {"/proc", "/dev"});
  os::FileRules rules(hidden, true);
  rules.allow_reading("/");
  // The sources may be in a hidden place: glue is in .sils, and a project can be in /dev/shm.
  rules.allow_reading(recipe_->folder);
  for (const char* place : {"/dev/shm", "/proc/cpuinfo", "/proc/meminfo"}) rules.allow_reading(place);
  rules.allow_harmless_devices();
  rules.allow_writing(products_);
  return rules_.emplace(std::move(rules));
}

}  // namespace sils::build
