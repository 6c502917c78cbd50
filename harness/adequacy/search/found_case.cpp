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

FoundCase::FoundCase(const project::Target& target, const project::CaseFile& searched,
                     const SearchOptions& options)
    : target_(&target),
      id_(id_stem(searched) + std::to_string(options.seed)),
      file_(options.output.empty() ? target.products_folder() / "found" / (id_ + ".json")
                                   : fs::absolute(options.output)) {
  const Origin origin{display_path(file_), 0, ""};
  std::error_code missing;
  if (!fs::exists(file_, missing)) return;
  if (!fs::is_regular_file(file_)) origin.fail("the counterexample can be written only to a regular file");
  if (fs::equivalent(file_, searched.file)) {
    origin.fail(
        "the counterexample would replace the case that is being searched; choose another output file");
  }
  if (options.overwrites || fs::file_size(file_) == 0) return;
  const project::CaseFile earlier = project::select_cases(target, {file_}).at(0);
  if (earlier.error || !earlier.id.starts_with(id_stem(searched)) ||
      earlier.document->string_at("description") != kFoundBy + searched.id) {
    origin.fail(
        "the file exists, and is not an earlier counterexample of this case; use --force to replace it");
  }
}

project::CaseFile FoundCase::write(const project::CaseFile& concrete) const {
  project::write_case_copy(*concrete.document, concrete.file, id_, kFoundBy + concrete.id, file_);
  return project::select_cases(*target_, {file_}).at(0);
}

}  // namespace sils::adequacy
