#include "harness/adequacy/search/found_case.hpp"

#include "harness/project/cases/case_copy.hpp"

namespace sils::adequacy {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFoundBy = "Found by sils search in ";

std::string id_stem(const project::CaseFile& searched) {
  constexpr std::size_t kLongestStem = 170;
  return searched.id.substr(0, kLongestStem) + "-seed";
}

}  // namespace

fs::path default_output_file(const project::Target& target, const std::string& id) {
  return target.products_folder() / "found" / (id + ".json");
}

void check_output_file(const project::Target& target, const fs::path& file,
                       std::span<const project::CaseFile> searched, bool overwrites,
                       const std::function<bool(const project::CaseFile&)>& is_earlier_find) {
  const Origin origin{display_path(file), 0, ""};
  std::error_code missing;
  if (!fs::exists(file, missing)) return;
  if (!fs::is_regular_file(file)) origin.fail("the counterexample can be written only to a regular file");
  if (std::ranges::any_of(
          searched, [&](const project::CaseFile& one) { return fs::equivalent(file, one.file, missing); })) {
    origin.fail(
        "the counterexample would replace the case that is being searched; choose another output file");
  }
  if (overwrites || fs::file_size(file) == 0) return;
  const project::CaseFile earlier = project::select_cases(target, {file}).at(0);
  if (earlier.error || !is_earlier_find(earlier)) {
    origin.fail(
        "the file exists, and is not an earlier counterexample of this case; use --force to replace it");
  }
}

run::CaseResult run_found_case(const project::CaseFile& written, project::Workspace& workspace,
                               run::CaseRunner& runner) {
  run::CaseResult verdict{.case_id = written.id,
                          .file = written.shown_name,
                          .requirement_ids = project::requirement_ids_of(written)};
  project::TestCase test = project::prepare_case(written, workspace);
  runner.run(test, verdict);
  return verdict;
}

FoundCase::FoundCase(const project::Target& target, const project::CaseFile& searched,
                     const SearchOptions& options)
    : target_(&target),
      id_(id_stem(searched) + std::to_string(options.seed)),
      file_(options.output.empty() ? default_output_file(target, id_) : fs::absolute(options.output)) {
  check_output_file(target, file_, {&searched, 1}, options.overwrites, [&](const project::CaseFile& earlier) {
    return earlier.id.starts_with(id_stem(searched)) &&
           earlier.document->string_at("description") == kFoundBy + searched.id;
  });
}

project::CaseFile FoundCase::write(const project::CaseFile& concrete) const {
  project::write_case_copy(*concrete.document, concrete.file, id_, kFoundBy + concrete.id, file_);
  return project::select_cases(*target_, {file_}).at(0);
}

}  // namespace sils::adequacy
