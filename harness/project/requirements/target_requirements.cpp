#include "harness/project/cases/rows/rows.hpp"
#include "harness/project/requirements/requirements_source.hpp"
#include "harness/project/target/target.hpp"

namespace sils::project {

Target read_target(const std::filesystem::path& file_or_folder, const Overrides& overrides) {
  Target target = read_target_without_requirements(file_or_folder, documents_of_case);
  apply_overrides(overrides, target);
  if (const JsonNode* source = target.document->find("requirements")) {
    target.requirements = read_requirements_source(*source, target.folder(), target.encoding);
    for (const Requirement& requirement : *target.requirements) {
      target.requirement_positions.emplace(requirement.id, target.requirement_positions.size());
    }
  }
  return target;
}

}  // namespace sils::project
