#include "bus/tests/fuzz/fuzzing.hpp"
#include "harness/project/cases/test_case.hpp"

void sils::fuzz::try_input(std::string_view bytes) {
  static project::Workspace workspace(copy_of_target("window"));
  const project::CaseFile whole{.file = own_folder() / "case.json", .document = parse_json(bytes, "input")};
  const std::vector<project::CaseFile> runs = project::cases_of_document(whole, workspace.target());
  project::prepare_case(runs.front(), workspace);
  if (runs.size() > 1) project::prepare_case(runs.back(), workspace);
}
