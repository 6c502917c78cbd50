#pragma once

#include <filesystem>
#include <map>

#include "harness/cases/test_case.hpp"
#include "harness/run/case_result.hpp"
#include "harness/run/supervision/worker_process.hpp"
#include "harness/run/trace_buffer.hpp"

namespace sils {

struct TracePolicy {
  std::filesystem::path folder;
  /// Also for cases that pass.
  bool keep_all = false;
  bool keep_failures = true;
};

/// Runs cases one after another, with a worker for each rig. It must stay on one thread.
class CaseRunner {
 public:
  explicit CaseRunner(TracePolicy traces = {.keep_failures = false});

  /// Fills in what the run finds. Throws `InputError` if a trace that was asked for cannot be written.
  WorkerEnding run(const TestCase& test, CaseResult& result);

  /// Runs it into `sink`, and keeps no file.
  CaseResult replay(const TestCase& test, TraceSink& sink);

  /// The run and its verdict alone. The digest is made only for a caller who gives one.
  WorkerEnding judge(const TestCase& test, double wall_limit_seconds, CaseResult& result,
                     TraceDigest* digest = nullptr, TraceSink* keeper = nullptr);

 private:
  WorkerEnding record(const TestCase& test, double wall_limit_seconds, TraceSink& keeper, CaseResult& result);
  void keep_buffered_trace(const TestCase& test, CaseResult& result);
  void keep_output(const std::string& output, CaseResult& result) const;
  [[nodiscard]] std::filesystem::path file_for(const CaseResult& result, const char* extension) const;

  TracePolicy traces_;
  /// Whether the folder may hold files from earlier runs, which would mislead.
  bool has_old_files_;
  std::map<const RigPlan*, WorkerProcess> workers_;
  TraceBuffer buffer_;
};

}  // namespace sils
