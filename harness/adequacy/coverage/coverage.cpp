#include "harness/adequacy/coverage/coverage.hpp"

#include <algorithm>
#include <atomic>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "bus/os/files.hpp"
#include "bus/os/process.hpp"
#include "bus/os/scratch_folder.hpp"
#include "harness/adequacy/coverage/gaps.hpp"
#include "harness/adequacy/coverage/justifications.hpp"
#include "harness/adequacy/coverage/llvm_tools.hpp"
#include "harness/adequacy/measured_code.hpp"

namespace sils::adequacy {
namespace {

namespace fs = std::filesystem;

std::vector<Coverage::OfRequirement> group_by_requirement(const project::Target& target,
                                                          const run::SuiteResult& suite) {
  std::map<std::string, std::vector<std::string>> cases;
  for (const run::CaseResult& result : suite.verdicts) {
    for (const std::string& id : result.requirement_ids) cases[id].push_back(result.case_id);
  }
  std::vector<Coverage::OfRequirement> groups;
  if (target.requirements) {
    for (const project::Requirement& requirement : *target.requirements)
      groups.push_back({requirement.id, cases[requirement.id]});
  } else {
    for (auto& [id, case_ids] : cases) groups.push_back({id, std::move(case_ids)});
  }
  return groups;
}

class CoverageMeter {
 public:
  CoverageMeter(const project::Target& target, const std::vector<std::string>& sources)
      : filter_(target, sources), workspace_(project::read_target(target.file, target.overrides)) {
    std::map<std::size_t, build::BuildRecipe> recipes = recipes_to_measure(target);
    for (auto& [component, recipe] : recipes) tools_.instrument(recipe, folder_.path());
    workspace_.build_to_measure(folder_.path() / "build", recipes);
    for (const auto& [component, recipe] : recipes) {
      try {
        libraries_[recipe.name] = workspace_.ecu(component).build().library;
      } catch (const InputError& error) {
        throw InputError(
            fmt::format("{}\nCoverage is always measured on a clang build, regardless of CC.", error.what()));
      }
    }
  }

  run::SuiteResult run(run::RunOptions options) {
    options.keeps_failures = false;
    options.on_probes = [this](const project::TestCase& test, const std::vector<std::string>& probes) {
      for (std::size_t position = 0; position < probes.size(); ++position) {
        const auto library = libraries_.find(test.plan->plan.components[position].name);
        if (library != libraries_.end())
          os::write_file(profile_of(library->second, test.header.case_id), probes[position]);
      }
    };
    return run::run_suite(workspace_, options);
  }

  /// Several threads may call this function, each with its own number.
  [[nodiscard]] CoverageCounts count(const std::vector<std::string>& case_ids, std::size_t number) const {
    CoverageCounts counts;
    for (const auto& [name, library] : libraries_) {
      std::vector<fs::path> profiles;
      for (const std::string& id : case_ids) {
        if (fs::exists(profile_of(library, id))) profiles.push_back(profile_of(library, id));
      }
      tools_.count(library, profiles, folder_.path() / std::to_string(number), workspace_.target().folder(),
                   counts);
    }
    std::erase_if(counts, [this](const auto& file) { return !filter_.holds(file.first); });
    return counts;
  }

 private:
  static fs::path profile_of(const fs::path& library, const std::string& case_id) {
    return library.parent_path() / (case_id + ".profraw");
  }

  LlvmTools tools_;
  SourceFilter filter_;
  os::ScratchFolder folder_;
  project::Workspace workspace_;
  /// The key is the ECU's name.
  std::map<std::string, fs::path> libraries_;
};

}  // namespace

Coverage measure_coverage(const project::Target& target, run::RunOptions options,
                          const std::vector<std::string>& sources) {
  CoverageMeter meter(target, sources);
  const std::size_t jobs = options.jobs != 0 ? options.jobs : os::available_cores();
  const bool runs_all_cases = options.selection.empty();
  Coverage coverage{.suite = meter.run(std::move(options)), .target_folder = target.folder()};
  for (const project::ComponentSpec& component : target.components) {
    const spec::EcuSpec* ecu = component.code_under_test();
    if (ecu != nullptr && coverage.source_encoding.name.empty())
      coverage.source_encoding = ecu->recipe.encoding;
  }
  std::vector<std::string> all(coverage.suite.verdicts.size());
  std::ranges::transform(coverage.suite.verdicts, all.begin(), &run::CaseResult::case_id);
  coverage.counts = meter.count(all, 0);
  if (coverage.counts.empty()) throw InputError("the selected sources contain no functions");
  for (auto& [file, counts] : coverage.counts) {
    counts.gaps =
        find_gaps(counts, source_name(target, file), fs::is_regular_file(file) ? os::read_file(file) : "");
  }
  apply_justifications(target, SourceFilter(target, sources), runs_all_cases, coverage);
  std::vector<Coverage::OfRequirement>& groups = coverage.requirements =
      group_by_requirement(target, coverage.suite);
  std::atomic<std::size_t> next = 0;
  os::run_in_parallel(std::min(jobs, groups.size()), [&] {
    for (std::size_t index = next++; index < groups.size(); index = next++)
      groups[index].counts = meter.count(groups[index].case_ids, index);
  });
  return coverage;
}

void write_lcov_by_requirement(const Coverage& coverage, const fs::path& folder, bool with_mcdc) {
  for (const Coverage::OfRequirement& requirement : coverage.requirements) {
    const std::string name =
        boost::replace_all_copy(boost::replace_all_copy(requirement.id, "%", "%25"), "/", "%2F");
    os::write_file(folder / (name + ".info"), lcov_text(requirement.counts, requirement.id, with_mcdc));
  }
}

}  // namespace sils::adequacy
