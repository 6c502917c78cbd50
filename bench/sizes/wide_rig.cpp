#include "bench/sizes/wide_rig.hpp"

#include <fmt/format.h>

#include "bench/growth/large_project.hpp"
#include "bench/workloads.hpp"
#include "harness/project/target/workspace.hpp"

namespace sils::bench {
namespace {

namespace fs = std::filesystem;

constexpr int kPairs = 1000;
constexpr int kMovingOutputs = kPairs / 5;
constexpr int kTicksInPeriod = 10;
constexpr int kShortSeconds = 180;
constexpr int kLongSeconds = 1800;
constexpr std::array kStreamingJobs = {"baseline", "verify", "html"};

constexpr int steps_in(int seconds) { return seconds * 1000 / kTicksInPeriod; }

/// Each moving output has its own sawtooth, with noise in the two lowest bits of every fourth one.
std::string wide_source() {
  std::string body;
  for (int index = 0; index < kPairs; ++index) {
    const int moving = index / 5;
    body += fmt::format("  out{0} = (short)((in{0} * 3 >> 2)", index);
    if (index % 5 == 0) body += fmt::format(" + (int)(count * {}U % 20000U)", 1 + moving);
    if (index % 20 == 0) body += fmt::format(" + (int)((noise * {}U) >> 30)", (2 * moving) + 1);
    body += ");\n";
  }
  return fmt::format(
      "{}static unsigned count, noise;\nvoid step(void) {{\n  ++count;\n  noise = noise * 1664525U + "
      "1013904223U;\n{}}}\n",
      repeated(kPairs, "short in{0}, out{0};\n"), body);
}

/// Writes and builds the rig, with one approved case of that length.
class WideRig {
 public:
  explicit WideRig(int seconds) {
    os::write_file(folder() / "ecu.c", wide_source());
    os::write_file(folder() / "requirements.md", "## REQ-1\nThe first output stays in its range.\n");
    os::write_file(
        folder() / "target.json",
        fmt::format(
            R"({{"name": "wide", "requirements": "requirements.md", "wall_limit": 600, "signals": {{{}}},
 "components": [{{"name": "ecu", "kind": "vecu", "sources": ["ecu.c"], "tasks": [{{"call": "step", "period": 0.01}}],
                 "inputs": {{{}}}, "outputs": {{{}}}}}]}})",
            repeated(kPairs, R"("In{0}": {{"type": "f64"}}, "Out{0}": {{"type": "f64"}})", ",\n"),
            repeated(kPairs, R"("In{0}": {{"symbol": "in{0}", "factor": 0.01}})", ",\n"),
            repeated(kPairs, R"("Out{0}": {{"symbol": "out{0}", "factor": 0.01}})", ",\n")));
    os::write_file(folder() / "tests/drive.json", fmt::format(R"({{"case_id": "drive", "req_id": "REQ-1",
 "steps": [{{"type": "SET", "signal": "In0", "value": 20}}, {{"type": "WAIT_TIME", "value": {}}}],
 "evals": [{{"op": "always", "that": {{"op": "between", "signal": "Out0", "min": 15, "max": 216}}}}]}})",
                                                              seconds));
    approve_all_cases(folder());
    library_ = project::Workspace(folder()).ecu(0).build().library;
    measure(sils_command(folder(), {"baseline"}), {});
  }

  [[nodiscard]] fs::path folder() const { return folder_.path(); }
  [[nodiscard]] const std::string& library() const { return library_; }
  [[nodiscard]] double baseline_bytes() const {
    return static_cast<double>(fs::file_size(os::glob_files(folder(), "ledger/traces/*").at(0)));
  }

  [[nodiscard]] CommandLine streaming_command(std::string_view job) const {
    if (job == "html") return sils_command(folder(), {"run", "--html", folder() / "report.html"});
    if (job == "verify") return sils_command(folder(), {"verify"});
    return sils_command(folder(),
                        {"baseline", "--replace", "--by", "Benchmark", "--reason", "It is measured again"});
  }

 private:
  os::TemporaryFolder folder_;
  std::string library_;
};

/// A trace of format 1 has a mask for each sample and eight bytes for each change. The CSV file of a baseline
/// of version 0.1.0 has at least a comma for each signal up to the last change, and a digit for each change.
void add_old_sizes(Scoreboard& scoreboard) {
  constexpr double kSteps = steps_in(kLongSeconds);
  constexpr int kMaskBytes = (2 * kPairs / 8) + 1;
  scoreboard.add_figure("wide/old_trace_bytes",
                        kSteps * ((kTicksInPeriod * kMaskBytes) + (8 * kMovingOutputs)));
  scoreboard.add_figure("wide/old_baseline_bytes", kSteps * ((2 * (kPairs - 4)) + kMovingOutputs));
}

std::string memory_name(const char* job, int seconds) { return fmt::format("wide/{}/{}s", job, seconds); }

}  // namespace

void register_wide_benchmarks(Scoreboard& scoreboard) {
  // Each rig is written when it is first needed, because a filter may skip its benchmarks.
  const auto rig = [rigs = std::make_shared<std::map<int, WideRig>>()](int seconds) -> const WideRig& {
    return rigs->try_emplace(seconds, seconds).first->second;
  };
  add_old_sizes(scoreboard);
  add_benchmark("wide/bare", scoreboard, [=] {
    return measure(
        {program("bench-bare"), rig(kLongSeconds).library(), std::to_string(steps_in(kLongSeconds))}, {});
  });
  add_benchmark("wide/sils", scoreboard, [=, &scoreboard] {
    scoreboard.add_figure("wide/bytes", rig(kLongSeconds).baseline_bytes());
    return measure(sils_command(rig(kLongSeconds).folder(), {"run"}), {});
  });
  for (const char* job : kStreamingJobs) {
    for (const int seconds : {kShortSeconds, kLongSeconds}) {
      add_benchmark(memory_name(job, seconds), scoreboard, [=] {
        return measure(rig(seconds).streaming_command(job), {.one_core = false, .watch_memory = true});
      })->Repetitions(2);
    }
  }
}

bool report_wide_rig(const Scoreboard& scoreboard) {
  bool all_met =
      scoreboard.report_ratio("time: wide rig / its ECU's code alone", "wide/sils", "wide/bare", 0, 10);
  all_met &= scoreboard.report_ratio("size: trace of the wide rig / 0.1.0", "wide/bytes",
                                     "wide/old_trace_bytes", 0, 0.1);
  all_met &= scoreboard.report_ratio("size: baseline of the wide rig / 0.1.0", "wide/bytes",
                                     "wide/old_baseline_bytes", 0, 0.1);
  for (const char* job : kStreamingJobs) {
    all_met &= scoreboard.report_ratio(fmt::format("peak memory of {} at ten times the length", job),
                                       memory_name(job, kLongSeconds) + "/MB",
                                       memory_name(job, kShortSeconds) + "/MB", 0, 1.25);
  }
  return all_met;
}

}  // namespace sils::bench
