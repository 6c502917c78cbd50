#include "harness/target/workspace.hpp"

#include <algorithm>

#include "bus/os/files.hpp"

namespace sils {

const BoundEcu& Workspace::ecu(std::size_t component) {
  if (!ecus_.contains(component)) {
    const auto& spec = std::get<EcuSpec>(target_.components[component].body);
    try {
      ecus_.emplace(component, BoundEcu(spec, target_.signals, target_.products_folder() / "build"));
    } catch (const std::runtime_error& error) {
      ecus_.emplace(component, error.what());
    }
  }
  const auto& built = ecus_.at(component);
  if (const auto* error = std::get_if<std::string>(&built)) throw InputError(*error);
  return std::get<BoundEcu>(built);
}

bool Workspace::has_code(std::size_t component) const {
  const auto& spec = std::get<EcuSpec>(target_.components[component].body);
  const auto exists = [&](const Located& pattern) {
    return !os::glob_files(target_.folder(), pattern.text).empty();
  };
  return spec.library ? exists(*spec.library) : std::ranges::any_of(spec.recipe.sources, exists);
}

const RigPlan& Workspace::plan(const Rig& rig) {
  if (const auto found = plans_.find(rig.name); found != plans_.end()) return found->second;
  RigPlan result;
  result.plan.time = target_.time;
  for (const Signal& signal : target_.signals.all()) result.plan.initial.push_back(signal.initial);
  result.half_raw_steps.resize(target_.signals.size());
  for (const std::size_t index : rig.components) {
    const ComponentSpec& spec = target_.components[index];
    if (const auto* plant = std::get_if<PlantPlan>(&spec.body)) {
      result.plan.components.push_back({spec.name, *plant, spec.reads});
      continue;
    }
    const EcuPlan& software = ecu(index).plan();
    result.plan.components.push_back({spec.name, software, spec.reads});
    for (const EcuBinding& output : software.outputs) {
      result.half_raw_steps[output.link.signal] = output.link.conversion.half_raw_step();
    }
  }
  return plans_.emplace(rig.name, std::move(result)).first->second;
}

}  // namespace sils
