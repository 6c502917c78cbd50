#pragma once

#include <filesystem>
#include <map>

#include "harness/project/cases/test_case.hpp"
#include "harness/run/suite/case_result.hpp"
#include "harness/run/suite/trace_buffer.hpp"
#include "harness/run/supervision/worker_process.hpp"

namespace sils::run {

struct TracePolicy {
  std::filesystem::path folder;
  /// Traces are then also kept for cases that pass.
  bool keep_all = false;
  bool keep_failures = true;
};

/// Runs cases one after another, with a worker for each rig. It must stay on one thread.
class CaseRunner {
 public:
  explicit CaseRunner(TracePolicy traces = {.keep_failures = false});

  /// Runs the case and fills in `result`. Throws `InputError` if a requested trace cannot be written. If the
  /// request `repeats` and the case does not pass, the case runs again in a fork, and that run counts.
  WorkerEnding run(project::TestCase& test, CaseResult& result);

  /// Runs the case, sends the trace to `sink`, and keeps no file.
  CaseResult replay(const project::TestCase& test, trace::TraceSink& sink);

  /// Only runs and evaluates the case. The digest is computed only if the caller passes one.
  WorkerEnding judge(const project::TestCase& test, double wall_limit_seconds, CaseResult& result,
                     trace::TraceDigest* digest = nullptr, trace::TraceSink* keeper = nullptr);

 private:
  WorkerEnding record(const project::TestCase& test, double wall_limit_seconds, trace::TraceSink& keeper,
                      CaseResult& result);
  void keep_buffered_trace(const project::TestCase& test, CaseResult& result);
  void keep_output(const std::string& output, CaseResult& result) const;
  [[nodiscard]] std::filesystem::path file_for(const CaseResult& result, const char* extension) const;

  TracePolicy traces_;
  /// The folder may contain files from earlier runs, which would mislead the user.
  bool has_old_files_;
  /// A worker that repeats cannot fork, so a rig can have one worker of each kind.
  std::map<std::pair<const project::RigPlan*, bool>, WorkerProcess> workers_;
  TraceBuffer buffer_;
};

}  // namespace sils::run
