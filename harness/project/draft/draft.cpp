#include "harness/project/draft/draft.hpp"

#include <algorithm>

#include "bus/os/files.hpp"
#include "harness/project/target/secrets.hpp"
#include "harness/project/target/workspace.hpp"
#include "vecu/init/draft_files.hpp"

namespace sils::project {
namespace {

namespace fs = std::filesystem;

fs::path target_file_for(const fs::path& given) {
  const fs::path path = fs::weakly_canonical(fs::absolute(given));
  return path.extension() == ".json" ? path : path / "target.json";
}

std::optional<std::string> find_fault(const fs::path& target_file) {
  try {
    Workspace workspace(target_file);
    workspace.plan(workspace.target().rigs.front());
    return std::nullopt;
  } catch (const InputError& error) {
    return error.what();
  }
}

}  // namespace

Draft draft_target(const DraftOptions& options) {
  const fs::path target_file = target_file_for(options.target);
  const fs::path folder = target_file.parent_path();
  const fs::path case_file = folder / "tests" / "smoke.json";
  for (const fs::path& file : {target_file, case_file}) {
    if (!options.overwrite && fs::exists(file))
      Origin{display_path(file), 0, ""}.fail("it exists; replace it with --force");
  }
  os::make_folders(folder);
  const init::CodeAnalysis analysis = init::analyse_sources(
      {options.sources, options.include, options.flags, secrets_of_draft(target_file), options.encoding},
      target_file);
  init::Proposal proposal;
  init::propose_calls(analysis, options.period_seconds, proposal);
  init::propose_stubs(analysis, proposal);
  init::propose_globals(analysis, proposal);

  Draft draft{display_path(target_file),
              "",
              proposal.count(init::Side::kInput),
              proposal.count(init::Side::kOutput),
              proposal.stubs.size(),
              proposal.init,
              {},
              analysis.notes,
              proposal.open_questions};
  for (const init::Proposal::Task& task : proposal.tasks) {
    draft.tasks.push_back(task.call + " every " + format_number(seconds_from_ns(task.timing.period_ns)) +
                          " s");
  }
  os::write_file(target_file, init::target_text(analysis.recipe, proposal));
  if (draft.output_count == 0) {
    draft.open_questions.emplace_back(
        "no output was found, so there is no case yet; bind one under \"outputs\"");
  } else if (!draft.tasks.empty()) {
    os::write_file(case_file, init::smoke_case_text(proposal));
    draft.case_file = display_path(case_file);
    draft.open_questions.emplace_back(
        "units, ranges and scaling are not in the code: every signal is a raw value");
  }
  const std::optional<std::string> fault = find_fault(target_file);
  if (fault) draft.open_questions.push_back("the bindings of the draft do not work yet: " + *fault);
  draft.is_ready = !fault && !draft.tasks.empty() && !draft.case_file.empty();
  return draft;
}

}  // namespace sils::project
