#pragma once

#include <set>

#include "harness/assurance/ledger/case_inventory.hpp"
#include "harness/run/suite/case_result.hpp"

namespace sils::assurance {

/// Identifies all inputs of a verdict except the case. The hashes are SHA-256.
struct Provenance {
  struct Build {
    std::string component;
    /// The hash is empty if the build failed.
    std::string library_hash;
    Parts c_names;
    /// These are warnings of the compiler.
    std::set<std::string> undefined_behaviour;
  };

  std::string target_hash;
  /// The order of the signals affects a trace's digest, but not the target's hash.
  std::string signal_order_hash;
  /// This hash covers all libraries.
  std::string build_hash;
  std::vector<Build> builds;
  /// These map a rig to its worker's profile, such as "plain lp64", and to the hash of the worker program.
  Parts worker_profiles;
  Parts worker_hashes;

  [[nodiscard]] Parts evidence_of(const run::CaseResult& result, const std::string& case_hash) const;
  /// Runs with the same inputs hash must give the same trace.
  [[nodiscard]] std::string inputs_hash(const CaseStatus& case_status) const;
};

/// Builds every ECU.
Provenance find_provenance(project::Workspace& workspace);

}  // namespace sils::assurance
