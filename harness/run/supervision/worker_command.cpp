#include "harness/run/supervision/worker_command.hpp"

#include <map>

#include <fmt/format.h>

#include "vecu/debug/needed_libraries.hpp"

namespace sils::run {
namespace {

/// A finding aborts, so that the worker's own handler takes the backtrace, as it does for every signal. ECU
/// code never frees, may be loaded twice, and has registers in the gap between the shadow ranges.
constexpr const char* kAddressOptions =
    "ASAN_OPTIONS=abort_on_error=1:symbolize=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack="
    "0:"
    "detect_leaks=0:detect_odr_violation=0:protect_shadow_gap=0:detect_stack_use_after_return=1";
constexpr const char* kUndefinedOptions = "UBSAN_OPTIONS=abort_on_error=1:symbolize=0";

}  // namespace

os::Command worker_command(const project::WorkerProfile& profile) {
  const bool is_32_bit = profile.data_model == build::DataModel::kIlp32;
  const std::filesystem::path worker = os::helper_program(is_32_bit ? "sils-worker32" : "sils-worker");
  if (!os::find_program(worker)) {
    throw InputError(fmt::format("{} is missing: {}", worker.string(),
                                 is_32_bit ? fmt::format("{}, and build sils again", build::kInstallMultilib)
                                           : "it is built and installed together with sils"));
  }
  os::Command command{{worker.string(), "--serve=" SILS_VERSION}, {}, {}, true};
  if (!profile.sanitizer_runtimes.empty()) {
    command.environment = {fmt::format("LD_PRELOAD={}", fmt::join(profile.sanitizer_runtimes, ":")),
                           kAddressOptions, kUndefinedOptions};
  }
  return command;
}

void add_environment(const engine::Plan& plan, os::Command& command) {
  std::vector<std::string> entries = std::exchange(command.environment, {});
  // Memory from malloc is then filled with one pattern, and holds no path of this machine.
  entries.emplace_back("GLIBC_TUNABLES=glibc.malloc.tcache_count=0");
  for (const engine::ComponentPlan& component : plan.components)
    entries.insert(entries.end(), component.own.environment.begin(), component.own.environment.end());
  for (const std::string& folder : debug::library_path()) entries.push_back("LD_LIBRARY_PATH=" + folder);
  std::map<std::string, std::string> variables;
  for (const std::string& entry : entries) {
    const std::string name = entry.substr(0, entry.find('='));
    const bool is_list = name == "LD_LIBRARY_PATH" || name == "LD_PRELOAD" || name == "GLIBC_TUNABLES";
    const auto [known, is_new] = variables.emplace(name, entry);
    if (!is_new && is_list) known->second += ":" + entry.substr(name.size() + 1);
  }
  for (const auto& [name, entry] : variables) command.environment.push_back(entry);
}

}  // namespace sils::run
