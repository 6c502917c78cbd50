#include "bench/growth/large_project.hpp"

#include <fmt/format.h>

#include "bench/measured_run.hpp"
#include "bench/workloads.hpp"
#include "harness/assurance/ledger/adjudication.hpp"

namespace sils::bench {
namespace {

namespace fs = std::filesystem;

constexpr int kCasesPerRequirement = 10;

void write_target(const fs::path& folder, const ProjectSize& size) {
  const int pairs = size.signals / 2;
  os::write_file(folder / "ecu.c",
                 fmt::format("{0}int in[{1}], out[{1}];\n"
                             "void step(void) {{ for (int i = 0; i < {1}; ++i) out[i] = in[i]; }}\n",
                             repeated(size.variables, "int spare_{0};\n"), pairs));
  os::write_file(
      folder / "target.json",
      fmt::format(R"({{"name": "large", "requirements": "requirements.md", "signals": {{{}}},
 "components": [{{"name": "ecu", "kind": "vecu", "sources": ["ecu.c"], "tasks": [{{"call": "step", "period": 0.01}}],
                 "inputs": {{{}}}, "outputs": {{{}}}}}]}})",
                  repeated(pairs, R"("In{0}": {{"type": "i32"}}, "Out{0}": {{"type": "i32"}})", ",\n"),
                  repeated(pairs, R"("In{0}": "in[{0}]")", ",\n"),
                  repeated(pairs, R"("Out{0}": "out[{0}]")", ",\n")));
  os::write_file(folder / "requirements.md", repeated(((size.cases - 1) / kCasesPerRequirement) + 1,
                                                      "## REQ-{0}\nOutputs follow inputs.\n"));
  for (int index = 0; index < size.cases; ++index) {
    os::write_file(folder / fmt::format("tests/C-{}.json", index),
                   fmt::format(R"({{"case_id": "C-{0}", "req_id": "REQ-{1}",
 "steps": [{{"type": "SET", "signal": "In0", "value": {2}}}, {{"type": "WAIT_TIME", "value": 0.1}}],
 "evals": [{{"op": "{3}", "signal": "Out0", "expected": {0}}}]}})",
                               index, index / kCasesPerRequirement, size.has_one_stimulus ? -1 : index,
                               size.has_one_stimulus ? "le" : "eq"));
  }
}

}  // namespace

void approve_all_cases(const fs::path& folder) {
  project::Workspace workspace(folder);
  assurance::CaseInventory inventory(workspace, assurance::CaseInventory::Purpose::kWrite);
  const assurance::RigMeaning& rig = *inventory.cases().front().meaning.rig;
  inventory.ledger().add(assurance::RigRecord{{}, rig.hash, rig.parts});
  for (const assurance::CaseStatus& case_status : inventory.cases()) {
    inventory.ledger().add(assurance::Review{.case_id = case_status.case_id,
                                             .verdict = std::string(assurance::kReviewVerdicts[0]),
                                             .hash = case_status.meaning.hash,
                                             .rig = rig.hash,
                                             .meaning = case_status.meaning.own});
  }
}

LargeProject::LargeProject(const ProjectSize& size) {
  write_target(folder(), size);
  if (size.has_ledger) approve_all_cases(folder());
  measure(sils_command(folder(), {size.has_ledger ? "baseline" : "build"}), {.one_core = false});
}

}  // namespace sils::bench
