#pragma once

#include "harness/adequacy/search/search.hpp"
#include "harness/run/suite/case_runner.hpp"

namespace sils::adequacy {

std::filesystem::path default_output_file(const project::Target& target, const std::string& id);

/// Throws `InputError` if a counterexample must not replace the file. Without `overwrites`, it may replace
/// only a valid case for which `is_earlier_find` returns true.
void check_output_file(const project::Target& target, const std::filesystem::path& file,
                       std::span<const project::CaseFile> searched, bool overwrites,
                       const std::function<bool(const project::CaseFile&)>& is_earlier_find);

run::CaseResult run_found_case(const project::CaseFile& written, project::Workspace& workspace,
                               run::CaseRunner& runner);

/// Writes a counterexample of `sils search` to its file.
class FoundCase {
 public:
  /// Throws `InputError` if the file exists and is not an earlier counterexample of the same case.
  FoundCase(const project::Target& target, const project::CaseFile& searched, const SearchOptions& options);

  /// Writes the case as a draft with its own id, and reads the file back.
  [[nodiscard]] project::CaseFile write(const project::CaseFile& concrete) const;

 private:
  const project::Target* target_;
  std::string id_;
  std::filesystem::path file_;
};

}  // namespace sils::adequacy
