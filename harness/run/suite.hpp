#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/run/case_result.hpp"
#include "harness/target/workspace.hpp"

namespace sils {

struct RunOptions {
  /// Files, folders and ids. All of the target's cases if it is empty.
  std::vector<std::string> selection;
  /// 0 for one job for each core.
  unsigned jobs = 0;
  /// Keeps every case's trace there.
  std::optional<std::filesystem::path> trace_folder;
  /// Called for each verdict in order of id, one call at a time.
  std::function<void(const CaseResult&, std::size_t done, std::size_t total)> on_verdict;
};

/// Throws `InputError` if the selection is unusable. Whatever is wrong with one case is that case's verdict.
SuiteResult run_suite(Workspace& workspace, const RunOptions& options);

}  // namespace sils
