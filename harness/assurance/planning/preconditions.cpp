#include "harness/assurance/planning/preconditions.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "bus/os/confine/confinement.hpp"
#include "harness/assurance/ledger/meaning/meaning.hpp"

namespace sils::assurance {
namespace {

void check_implementer_can_write(const project::Target& target) {
  project::Workspace workspace(target);
  for (std::size_t index = 0; index < target.components.size(); ++index) {
    // The area is unknown while a plant does not build. The gate reports that error.
    if (target.components[index].code_under_test() == nullptr && workspace.built_quietly(index) == nullptr)
      return;
  }
  const ImplementerArea area = implementer_area(target.file);
  const auto has_sources = [](const project::ComponentSpec& component) {
    const spec::EcuSpec* ecu = component.code_under_test();
    return ecu != nullptr && !ecu->library;
  };
  if (!area.folders.empty() || !area.files.empty() || std::ranges::none_of(target.components, has_sources))
    return;
  throw InputError(display_path(target.file) + ": " + ImplementerArea::kNothingToWrite);
}

}  // namespace

std::string hash_requirements(const std::filesystem::path& target_file) {
  const project::Target target = project::read_target(target_file);
  Parts texts;
  for (const project::Requirement& requirement :
       target.requirements.value_or(std::vector<project::Requirement>()))
    texts[requirement.id] = meaning_of(requirement);
  return hash_of(texts);
}

std::filesystem::path require_plannable(const std::filesystem::path& file_or_folder,
                                        const PlanningOptions& options) {
  const project::Target target = project::read_target(file_or_folder);
  if (!target.requirements || target.requirements->empty())
    throw InputError(display_path(target.file) + ": the loop needs requirements, but the target has none");
  std::vector<std::string> ids;
  ids.reserve(target.requirements->size());
  for (const project::Requirement& requirement : *target.requirements) ids.push_back(requirement.id);
  for (const std::string& id : options.requirement_ids) {
    if (target.find_requirement(id) == nullptr)
      throw InputError(fmt::format(R"(no requirement "{}"{})", id, suggestion_or_list(id, ids)));
  }
  const std::string& shortfall = os::confinement_support().shortfall;
  if (!shortfall.empty() && !options.allows_unconfined) {
    throw InputError(
        fmt::format("ECU code cannot be confined here, so the implementer's code could read the cases: {}. "
                    "To continue anyway, specify --allow-unconfined",
                    shortfall));
  }
  check_implementer_can_write(target);
  return target.file;
}

}  // namespace sils::assurance
