#include "harness/assurance/gate/source_revision.hpp"

#include <sstream>

#include "bus/os/process.hpp"

namespace sils::assurance {

std::string SourceRevision::text() const {
  if (commit.empty()) return "unknown";
  return has_changes ? commit + " with uncommitted changes" : commit;
}

SourceRevision find_source_revision(const project::Target& target) {
  constexpr std::string_view kCommit = "# branch.oid ";
  if (!os::find_program("git")) return {};
  const os::CommandResult status = os::run_command(
      {{"git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "status.relativePaths=true",
        "status", "--porcelain=v2", "--branch", ":/", ":(exclude).sils"},
       target.folder()});
  SourceRevision revision;
  std::istringstream lines(status.succeeded ? status.output : "");
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(kCommit) && !line.ends_with(')')) revision.commit = line.substr(kCommit.size());
    const bool is_new_here = line.starts_with("? ") && !line.starts_with("? ../");
    if (is_new_here || line.starts_with("1 ") || line.starts_with("2 ") || line.starts_with("u "))
      revision.has_changes = true;
  }
  return revision;
}

}  // namespace sils::assurance
