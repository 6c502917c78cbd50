#pragma once

#include "harness/assurance/ledger/meaning/parts.hpp"
#include "harness/run/suite/case_runner.hpp"
#include "tools/report/html/markup.hpp"

namespace sils::report::html {

/// Writes cases into a report: requirement, quote, sentences, results, plots and evidence.
class CaseSections {
 public:
  /// `workspace` must outlive this object.
  explicit CaseSections(project::Workspace& workspace)
      : workspace_(&workspace), runner_({.keep_failures = false}) {}

  void add_case(Node parent, const project::CaseFile& found, const run::CaseResult& result,
                const assurance::Parts& evidence);

 private:
  void add_run(Node section, const project::TestCase& test, run::CaseResult result);
  /// Sends the kept trace to the sink, or runs the case again. Returns nothing if the case never ran.
  std::optional<run::CaseResult> play(const project::TestCase& test, const run::CaseResult& result,
                                      trace::TraceSink& sink);

  project::Workspace* workspace_;
  run::CaseRunner runner_;
};

/// Adds names and values as a definition list.
void add_facts(Node parent, const assurance::Parts& facts);

}  // namespace sils::report::html
