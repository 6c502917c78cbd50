#include "harness/run/suite/case_runner.hpp"

#include "bus/base/log.hpp"
#include "bus/trace/trace_file.hpp"
#include "harness/run/suite/observations.hpp"
#include "harness/run/supervision/crash_report.hpp"
#include "harness/run/supervision/thread_text.hpp"
#include "verdict/judge.hpp"

namespace sils::run {

CaseRunner::CaseRunner(TracePolicy traces)
    : traces_(std::move(traces)),
      has_old_files_(traces_.keep_failures && std::filesystem::exists(traces_.folder)) {}

WorkerEnding CaseRunner::run(project::TestCase& test, CaseResult& result) {
  if (has_old_files_) {
    std::error_code missing;
    for (const char* extension : {".trace", ".log"})
      std::filesystem::remove(file_for(result, extension), missing);
  }
  if (test.request.repeats) {
    const CaseResult before = result;
    trace::TraceDigest digest(test.header);
    WorkerEnding ending = judge(test, test.wall_limit_seconds, result, &digest);
    if (result.outcome == verdict::Outcome::kPass) return ending;
    result = before;
    test.request.repeats = false;
  }
  if (traces_.keep_all) {
    trace::TraceWriter writer(file_for(result, ".trace"), test.header);
    WorkerEnding ending = record(test, test.wall_limit_seconds, writer, result);
    writer.finish();
    result.trace_file = display_path(file_for(result, ".trace"));
    keep_output(ending.output, result);
    return ending;
  }
  buffer_.clear();
  WorkerEnding ending = record(test, test.wall_limit_seconds, buffer_, result);
  if (result.outcome == verdict::Outcome::kPass || !traces_.keep_failures) return ending;
  try {
    keep_buffered_trace(test, result);
    keep_output(ending.output, result);
  } catch (const InputError& error) {
    log_warning(error.what());
  }
  return ending;
}

CaseResult CaseRunner::replay(const project::TestCase& test, trace::TraceSink& sink) {
  CaseResult result;
  record(test, test.wall_limit_seconds, sink, result);
  return result;
}

WorkerEnding CaseRunner::record(const project::TestCase& test, double wall_limit_seconds,
                                trace::TraceSink& keeper, CaseResult& result) {
  trace::TraceDigest digest(test.header);
  return judge(test, wall_limit_seconds, result, &digest, &keeper);
}

WorkerEnding CaseRunner::judge(const project::TestCase& test, double wall_limit_seconds, CaseResult& result,
                               trace::TraceDigest* digest, trace::TraceSink* keeper) {
  verdict::Judge judge(test.expectations);
  std::vector<trace::TraceSink*> sinks = {digest, keeper};
  std::erase(sinks, nullptr);
  const engine::Stimulus& stimulus = test.request.stimulus;
  DoubtTracker doubts(test.evidence, test.header.time, judge);
  can::MessageFrames messages(test.header.buses);
  Timeline timeline(stimulus,
                    {test.watched_messages, test.header.time, stimulus.count<engine::BusStep>() != 0},
                    std::move(sinks), Timeline::Judging{&judge, &doubts, &messages});
  WorkerProcess& worker = workers_.try_emplace({test.plan, test.request.repeats}, *test.plan).first->second;
  WorkerEnding ending = worker.run(test.request, wall_limit_seconds, timeline);
  const bool has_end_marker = ending.has_ended && timeline.end();
  verdict::Observations seen = observe_run(test, ending, timeline, judge.finish());
  seen.has_end_marker = has_end_marker;

  verdict::Classification classification = verdict::classify(seen);
  result.outcome = classification.outcome;
  result.reason = std::move(classification.reason);
  if (result.outcome != verdict::Outcome::kPass) result.reason += describe_threads(ending, test.plan->plan);
  result.evals = std::move(seen.evals);
  result.warnings = has_end_marker ? find_warnings(test, timeline, result.evals) : std::vector<std::string>();
  if (result.outcome == verdict::Outcome::kPass)
    std::ranges::move(find_thread_warnings(ending, test.plan->plan), std::back_inserter(result.warnings));
  std::ranges::move(describe_warnings(ending, test.plan->plan), std::back_inserter(result.warnings));
  result.rig = test.header.rig;
  result.time = test.header.time;
  result.samples = timeline.sample_count();
  if (ending.timed_out) {
    result.stopped_at = describe_backtrace(ending.frames, test.plan->plan);
  } else if (!ending.failed_to_load && digest != nullptr) {
    result.trace_digest = digest->hex();
  }
  return ending;
}

/// A run too long for the buffer is run again into the file, which costs the cases that pass nothing.
void CaseRunner::keep_buffered_trace(const project::TestCase& test, CaseResult& result) {
  constexpr double kAllowanceForWriting = 5;
  trace::TraceWriter writer(file_for(result, ".trace"), test.header);
  if (buffer_.is_whole() || result.outcome == verdict::Outcome::kTimeout) {
    buffer_.copy_to(writer);
  } else {
    CaseResult again;
    record(test, test.wall_limit_seconds * kAllowanceForWriting, writer, again);
    if (again.trace_digest != result.trace_digest) {
      log_warning(result.case_id +
                  ": the kept trace is from a second run, which differed from the judged one");
    }
  }
  writer.finish();
  result.trace_file = display_path(file_for(result, ".trace"));
}

void CaseRunner::keep_output(const std::string& output, CaseResult& result) const {
  if (output.empty()) return;
  os::write_file(file_for(result, ".log"), output);
  result.output_file = display_path(file_for(result, ".log"));
}

std::filesystem::path CaseRunner::file_for(const CaseResult& result, const char* extension) const {
  return traces_.folder / (result.case_id + extension);
}

}  // namespace sils::run
