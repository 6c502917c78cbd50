// Serves the agent runtime to a program on this machine.
#include <nlohmann/json.hpp>

#include "harness/report/json_parts.hpp"
#include "tools/agent/service/service.hpp"
#include "tools/cli/commands.hpp"

namespace sils::cli {

ExitStatus serve_agent(const Arguments& arguments, Terminal& terminal) {
  agent::serve(arguments.agent_service, [&](const std::string& url) {
    Json report = start_report();
    report["url"] = url;
    terminal.print(arguments.json ? finish(report) : "The agent is at " + url + "\n");
    terminal.flush();
  });
  return ExitStatus::kAllWell;
}

}  // namespace sils::cli
