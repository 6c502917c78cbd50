#include "harness/project/target/workspace.hpp"

#include <algorithm>
#include <set>

#include "bus/base/log.hpp"
#include "bus/os/files.hpp"
#include "harness/project/target/bus_wiring.hpp"
#include "harness/project/target/secrets.hpp"
#include "harness/project/target/tolerances.hpp"
#include "vecu/bind/c_code.hpp"

namespace sils::project {
namespace {

void replace_recipe(ComponentSpec& component, build::BuildRecipe recipe) {
  spec::EcuSpec code = *component.c_code();
  code.recipe = std::move(recipe);
  component.own = bind::component_of(std::move(code));
}

}  // namespace

void Workspace::build_for_debugger() {
  build_folder_ = "debug/build";
  for (ComponentSpec& component : target_.components) {
    const spec::EcuSpec* code = component.c_code();
    if (code == nullptr) continue;
    build::BuildRecipe recipe = code->recipe;
    recipe.flags.insert(recipe.flags.end(), {"-O0", "-g3"});
    replace_recipe(component, std::move(recipe));
  }
}

void Workspace::build_to_observe() {
  build_folder_ = "observed/build";
  for (ComponentSpec& component : target_.components) {
    const spec::EcuSpec* code = component.code_under_test();
    if (code == nullptr || code->library) continue;
    build::BuildRecipe recipe = code->recipe;
    recipe.profile.is_observed = recipe.is_quiet = true;
    replace_recipe(component, std::move(recipe));
  }
}

void Workspace::build_to_measure(const std::filesystem::path& products,
                                 const std::map<std::size_t, build::BuildRecipe>& recipes) {
  build_folder_ = products;
  for (const auto& [component, recipe] : recipes) replace_recipe(target_.components[component], recipe);
}

kind::BuildContext Workspace::build_context() const {
  if (is_from_clean_ && !clean_folder_) {
    // TMPDIR may forbid running code.
    os::make_folders(target_.products_folder());
    clean_folder_ = std::make_shared<os::ScratchFolder>(target_.products_folder());
  }
  const std::filesystem::path& products = clean_folder_ ? clean_folder_->path() : target_.products_folder();
  return {&target_.signals, target_.time, products, products / build_folder_, sanitize_};
}

void Workspace::build_once(std::size_t component) {
  if (built_.contains(component)) return;
  try {
    built_.emplace(component, target_.components[component].own->build(build_context()));
  } catch (const std::runtime_error& error) {
    built_.emplace(component, error.what());
  }
}

const kind::Built& Workspace::built(std::size_t component) {
  build_once(component);
  const auto& result = built_.at(component);
  if (const auto* error = std::get_if<std::string>(&result)) throw InputError(*error);
  const kind::Built& done = *std::get<std::shared_ptr<const kind::Built>>(result);
  if (warned_of_.insert(component).second) {
    for (const std::string& warning : done.warnings())
      log_warning(target_.components[component].name + ": " + warning);
  }
  return done;
}

const kind::Built* Workspace::built_quietly(std::size_t component) {
  const SilencedLog silence;
  build_once(component);
  const auto* result = std::get_if<std::shared_ptr<const kind::Built>>(&built_.at(component));
  return result != nullptr ? result->get() : nullptr;
}

kind::InputFiles Workspace::input_files(std::size_t component) const {
  const SilencedLog silence;
  return target_.components[component].own->input_files(build_context());
}

const bind::BoundEcu& Workspace::ecu(std::size_t component) { return bind::c_code_of(built(component)); }

bool Workspace::has_code(std::size_t component) const {
  const spec::EcuSpec* code = target_.components[component].c_code();
  if (code == nullptr) return true;
  if (ignores_code_) return false;
  const auto exists = [&](const build::Located& pattern) {
    return !os::glob_files(target_.folder(), pattern.text).empty();
  };
  return code->library ? exists(*code->library) : std::ranges::any_of(code->recipe.sources, exists);
}

void Workspace::wire(const Rig& rig) {
  if (std::ranges::count(rig.is_undirected, true) == 0) return;
  for (const std::size_t index : rig.components) {
    if (!target_.components[index].undirected.empty() && has_code(index)) resolve_stub_directions(index);
  }
  Rig wired = rig;
  wire_rig(wired, target_);
  *std::ranges::find(target_.rigs, rig.name, &Rig::name) = std::move(wired);
}

const RigPlan& Workspace::plan(const Rig& rig) {
  if (const auto found = plans_.find(rig.name); found != plans_.end()) return found->second;
  wire(rig);
  RigPlan result{.plan = {.time = target_.time}, .profile = {.data_model = rig.data_model}};
  for (const Signal& signal : target_.signals.all()) result.plan.initial.push_back(signal.initial);
  std::vector<const kind::Built*> components;
  std::vector<SignalLink> outputs;
  for (const std::size_t index : rig.components) {
    components.push_back(&built(index));
    std::ranges::copy(components.back()->output_links(), std::back_inserter(outputs));
    if (sanitize_ && result.profile.sanitizer_runtimes.empty() &&
        target_.components[index].c_code() != nullptr) {
      const std::optional<build::Compiler>& linker = ecu(index).build().linker;
      const build::Compiler compiler = linker ? *linker : build::find_compiler(build::Language::kC);
      result.profile.sanitizer_runtimes = build::sanitizer_runtimes(compiler, rig.data_model);
    }
  }
  result.half_raw_steps = find_half_raw_steps(target_.signals, outputs);
  for (std::size_t position = 0; position < components.size(); ++position) {
    const ComponentSpec& spec = target_.components[rig.components[position]];
    const kind::RigContext context{rig.data_model == build::DataModel::kIlp32, result.half_raw_steps,
                                   std::span(components).first(position)};
    result.plan.components.push_back(
        {spec.name, spec.kind_row, spec.own->phase(), spec.reads, components[position]->plan(context)});
  }
  result.hidden = project_places(target_);
  result.plan.network = plan_network(rig, target_);
  return plans_.emplace(rig.name, std::move(result)).first->second;
}

std::string Workspace::why_forks_are_needed(const Rig& rig) {
  if (sanitize_) return "the sanitizers keep state";
  for (const std::size_t index : rig.components) {
    if (const auto refusal = built(index).refuse_restoring())
      return target_.components[index].name + ": " + *refusal;
  }
  return {};
}

void Workspace::resolve_stub_directions(std::size_t component) {
  ComponentSpec& spec = target_.components[component];
  std::set<SignalId> written;
  for (const SignalLink& link : built(component).output_links()) written.insert(link.signal);
  for (const SignalLink& link : built(component).input_links()) spec.reads.push_back(link.signal);
  std::ranges::sort(spec.reads);
  for (kind::Output& use : std::exchange(spec.undirected, {})) {
    if (written.contains(use.signal)) spec.writes.push_back(std::move(use));
  }
}

}  // namespace sils::project
