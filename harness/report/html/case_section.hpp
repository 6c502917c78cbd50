#pragma once

#include "harness/ledger/meaning/parts.hpp"
#include "harness/report/html/markup.hpp"
#include "harness/run/case_runner.hpp"

namespace sils::html {

/// Writes cases into a report: requirement, quote, sentences, results, plots and evidence.
class CaseSections {
 public:
  /// `workspace` must outlive it.
  explicit CaseSections(Workspace& workspace) : workspace_(&workspace), runner_({.keep_failures = false}) {}

  void add_case(Node parent, const CaseFile& found, const CaseResult& result, const Parts& evidence);

 private:
  void add_run(Node section, const TestCase& test, const CaseResult& result);

  Workspace* workspace_;
  CaseRunner runner_;
};

/// Names and values, as a definition list.
void add_facts(Node parent, const Parts& facts);

}  // namespace sils::html
