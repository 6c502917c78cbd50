#pragma once

#include "harness/run/plot/case_view.hpp"
#include "harness/run/session/session.hpp"
#include "tools/workbench/references.hpp"

namespace sils::workbench {

/// The rig or case that is open, and the commands that drive and show it.
class OpenBench {
 public:
  /// A case is run to its end for the plots, and is then positioned at its first violation.
  OpenBench(std::unique_ptr<project::Workspace> workspace, const run::Session::Setting& setting);

  /// Returns what does not change while the rig is open.
  Json describe();
  Json execute(const JsonNode& command);

 private:
  Json describe_case();
  Json state(const std::string& trouble = "");
  Json look(const JsonNode& command);
  Json write(const JsonNode& command);
  Json step(const JsonNode& command);
  Json play(const JsonNode& command);
  Json go_to(const JsonNode& command);
  Json reset(const JsonNode& command);
  Json plot(const JsonNode& command);
  Json sample(const JsonNode& command);
  Json members(const JsonNode& command);
  Json frames(const JsonNode& command);
  Json draft(const JsonNode& command);
  Json table(const JsonNode& command);
  Json dcm(const JsonNode& command);
  /// The references are compared with the case's own run, so they are not shown after a write.
  [[nodiscard]] const References& references() const;
  /// Rounds to the nearest tick.
  [[nodiscard]] Tick tick_at(const JsonNode& seconds) const;

  std::unique_ptr<project::Workspace> workspace_;
  run::Session session_;
  std::vector<run::CheckView> checks_;
  std::map<std::string, run::Series> baseline_;
  References references_;
};

}  // namespace sils::workbench
