#include "harness/run/session/debugger.hpp"

#include <set>

#include <fmt/format.h>

#include "bus/base/wire.hpp"
#include "bus/os/files.hpp"
#include "harness/engine/worker/debug_run.hpp"
#include "harness/run/session/session.hpp"
#include "harness/run/supervision/worker_command.hpp"

namespace sils::run {
namespace {

/// Firmware that goes on in the middle of a function calls one of these soon.
constexpr std::array kFirmwareHooks = {"sils_work", "sils_lap"};

constexpr const char* kLeaveHook = R"(    if $pc == (long) &sils_work || $pc == (long) &sils_lap
      finish
    end
)";

/// The name of a static function is returned without its file, because gdb writes the file in another way.
std::set<std::string> entry_points(const project::Target& target, const project::Rig& rig) {
  std::map<Phase, std::set<std::string>> names;
  for (const std::size_t component : rig.components) {
    const spec::EcuSpec* ecu = target.components[component].c_code();
    if (ecu == nullptr) continue;
    if (ecu->firmware.main) names[ecu->phase].insert(kFirmwareHooks.begin(), kFirmwareHooks.end());
    const std::vector<const spec::CallSpec*> calls = ecu->calls();
    for (const spec::CallSpec* call : std::span(calls).subspan(ecu->init.size())) {
      const std::string& name = call->function.text;
      const std::size_t dot = name.rfind('.');
      names[ecu->phase].insert(dot == std::string::npos ? name : name.substr(name.find("::", dot) + 2));
    }
  }
  if (names.empty() || names.begin()->second.empty())
    throw InputError(fmt::format(R"(rig "{}" has no code to stop in)", rig.name));
  return names.begin()->second;
}

/// The entry points get their breakpoints only at the right tick, so the way there runs at full speed.
std::string gdb_script(const std::set<std::string>& functions) {
  std::string breakpoints;
  std::vector<std::string> numbers;
  for (const std::string& function : functions) {
    const std::string& number = numbers.emplace_back(fmt::format("$sils_entry{}", numbers.size()));
    breakpoints += fmt::format("  break -qualified -function {}\n  set {} = $bpnum\n", function, number);
  }
  return fmt::format(R"(set breakpoint pending on
break sils_stop
commands
  silent
{0}  commands {1}
    disable {1}
    printf "at %.9g s\n", *(double *) &sils_seconds
{2}  end
  continue
end
)",
                     breakpoints, fmt::join(numbers, " "),
                     functions.contains(kFirmwareHooks[0]) ? kLeaveHook : "");
}

}  // namespace

std::vector<std::string> DebuggerLaunch::gdb_arguments() const {
  std::vector<std::string> arguments = {"gdb", "-q", "-x", script, "-ex", "run", "--args"};
  arguments.insert(arguments.end(), worker.arguments.begin(), worker.arguments.end());
  return arguments;
}

DebuggerLaunch prepare_debugger(project::Workspace& workspace, const std::string& case_name, Tick stop_tick) {
  workspace.build_for_debugger();
  const project::Target& target = workspace.target();
  const project::TestCase test = project::prepare_case(require_one_case(target, case_name), workspace);
  const std::filesystem::path folder = target.products_folder() / "debug";
  DebuggerLaunch launch{worker_command(test.plan->profile), folder / "stop.gdb"};
  launch.worker.arguments = {launch.worker.arguments.front(), "--debug", folder / "case"};
  std::string script = gdb_script(entry_points(target, target.rig(test.header.rig, {})));
  for (const std::string& variable : launch.worker.environment)
    script += "set environment " + variable + "\n";
  os::write_file(launch.script, script);
  os::write_file(folder / "case",
                 wire::encode(engine::DebugRun{
                     .plan = test.plan->plan, .request = test.request, .stop_tick = stop_tick}));
  return launch;
}

}  // namespace sils::run
