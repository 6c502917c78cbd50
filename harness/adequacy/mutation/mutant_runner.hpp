#pragma once

#include "harness/adequacy/mutation/mutation_result.hpp"
#include "harness/adequacy/mutation/switched_case.hpp"
#include "harness/run/suite/runner_pool.hpp"

namespace sils::adequacy {

/// Runs each mutant with the cases that reach it.
class MutantRunner {
 public:
  /// Runs each case once on the code with all mutants inserted and none switched on. Each trace must equal
  /// the trace in `plain`. The workspace must outlive this object. Throws `InputError`.
  MutantRunner(project::Workspace& planted, const std::vector<project::CaseFile>& cases,
               const run::SuiteResult& plain, run::RunnerPool& pool);

  /// Fills in the status of the mutant. Several threads may call this function.
  void judge(run::CaseRunner& runner, std::size_t component, const Mutant& mutant,
             MutantResult& result) const;

 private:
  static void run_clean(run::CaseRunner& runner, SwitchedCase& clean, const run::CaseResult& plain);

  /// The shortest case comes first, so that a mutant is killed quickly and by the same case at any job count.
  std::vector<SwitchedCase> runs_;
};

}  // namespace sils::adequacy
