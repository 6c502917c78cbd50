#include "harness/project/draft/draft.hpp"

#include <algorithm>

#include "bus/os/files.hpp"
#include "harness/project/draft/register_search.hpp"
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

Draft draft_target(const DraftOptions& options, const DraftRunner& run) {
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
  (analysis.has_main ? init::propose_firmware : init::propose_calls)(analysis, options.period_seconds,
                                                                     proposal);
  init::propose_stubs(analysis, proposal);
  init::propose_globals(analysis, proposal);

  Draft draft{display_path(target_file),
              "",
              proposal.count(init::Side::kInput),
              proposal.count(init::Side::kOutput),
              proposal.stubs.size(),
              proposal.init,
              proposal.main,
              {},
              analysis.notes};
  for (const init::Proposal::Task& task : proposal.tasks) {
    draft.tasks.push_back(task.call + " every " + format_number(seconds_from_ns(task.timing.period_ns)) +
                          " s");
  }
  const bool has_case = draft.output_count != 0 && (!draft.tasks.empty() || analysis.has_main);
  const auto write_files = [&] {
    os::write_file(target_file, init::target_text(analysis.recipe, proposal));
    if (has_case) os::write_file(case_file, init::smoke_case_text(proposal));
  };
  write_files();
  std::vector<std::string>& questions = proposal.open_questions;
  if (draft.output_count == 0)
    questions.emplace_back("no output was found, so there is no case yet; bind one under \"outputs\"");
  if (has_case) {
    draft.case_file = display_path(case_file);
    questions.emplace_back("units, ranges and scaling are not in the code: every signal is a raw value");
  }
  const std::optional<std::string> fault = find_fault(target_file);
  if (fault) questions.push_back("the bindings of the draft do not work yet: " + *fault);
  draft.is_ready = !fault && has_case;
  if (draft.is_ready) {
    const DraftTrial trial = search_registers(proposal, [&] {
      write_files();
      return run(target_file, case_file);
    });
    if (!trial.fault.empty()) questions.push_back("the smoke test does not pass yet: " + trial.fault);
    questions.insert(questions.end(), trial.warnings.begin(), trial.warnings.end());
  }
  draft.open_questions = std::move(questions);
  return draft;
}

}  // namespace sils::project
