#pragma once

#include <map>

#include "harness/run/case_result.hpp"
#include "harness/target/target.hpp"

/// The latest outcome of each case on this machine. It is a convenience in `.sils/`: losing it, or failing to
/// write it, never makes the gate pass.
namespace sils {

struct PastRun {
  std::string case_id;
  std::string outcome;
  /// Only the gate gives these.
  std::string hash;
  std::string inputs_hash;
  std::string trace_digest;
};

struct History {
  /// By case: of any run, and of the gate's.
  std::map<std::string, PastRun> latest;
  std::map<std::string, PastRun> verified;
};

History read_history(const Target& target);
void remember(const Target& target, const std::vector<PastRun>& runs);
/// Those verdicts that are of the target's own cases.
void remember(const Target& target, const SuiteResult& suite);

}  // namespace sils
