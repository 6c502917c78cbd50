#pragma once

#include <map>
#include <set>
#include <string>
#include <variant>

#include "bus/kind/built.hpp"
#include "bus/os/scratch_folder.hpp"
#include "harness/engine/kernel/plan.hpp"
#include "harness/project/target/target.hpp"
#include "vecu/bind/bound_ecu.hpp"

namespace sils::project {

/// Which worker a rig needs.
struct WorkerProfile {
  build::DataModel data_model = build::DataModel::kLp64;
  /// The worker must load these libraries first. There are none unless the rig is sanitized.
  std::vector<std::string> sanitizer_runtimes;
};

/// A rig that is ready to run.
struct RigPlan {
  engine::Plan plan;
  WorkerProfile profile;
  /// For each signal, this is the default tolerance from its scaling. See `find_half_raw_steps`.
  std::vector<double> half_raw_steps;
  /// The worker must not read these places.
  std::vector<std::filesystem::path> hidden;
};

/// A target with what has been built of it. Each component is built once, when it is first needed, and a
/// failure is thrown again as the same `InputError`. Only one thread may use a workspace.
class Workspace {
 public:
  explicit Workspace(Target target, bool sanitize = false)
      : target_(std::move(target)), sanitize_(sanitize) {}
  explicit Workspace(const std::filesystem::path& target_file_or_folder, bool sanitize = false)
      : Workspace(read_target(target_file_or_folder), sanitize) {}

  /// Returns a workspace that acts as if no code had been written yet.
  static Workspace without_code(const Target& target) {
    Workspace workspace(target);
    workspace.ignores_code_ = true;
    return workspace;
  }

  /// Returns a workspace that uses nothing from an earlier build. What it builds is removed with it.
  static Workspace from_clean(const std::filesystem::path& target_file_or_folder, bool sanitize = false) {
    Workspace workspace(target_file_or_folder, sanitize);
    workspace.is_from_clean_ = true;
    return workspace;
  }
  [[nodiscard]] bool is_from_clean() const { return is_from_clean_; }

  /// Selects a build without optimisation, in a folder of its own. Call it before anything is built.
  void build_for_debugger();
  /// Selects a build in which the ECUs that have sources log their work. Call it before anything is built.
  void build_to_observe();
  /// Selects another build folder, and other recipes for some components. Call it before anything is built.
  void build_to_measure(const std::filesystem::path& products,
                        const std::map<std::size_t, build::BuildRecipe>& recipes);

  [[nodiscard]] const Target& target() const { return target_; }
  /// Returns the target's signals in a form that can outlive the workspace.
  const std::shared_ptr<const std::vector<Signal>>& shared_signals() {
    if (!shared_signals_) shared_signals_ = std::make_shared<std::vector<Signal>>(target_.signals.all());
    return shared_signals_;
  }

  const kind::Built& built(std::size_t component);
  /// Returns null if the component does not build. Its warnings are kept for the first call of `built`.
  const kind::Built* built_quietly(std::size_t component);
  /// Throws `InputError` if the component must be built for this, and does not build.
  [[nodiscard]] kind::InputFiles input_files(std::size_t component) const;
  /// Returns the built C code of a component. The component must have C code.
  const bind::BoundEcu& ecu(std::size_t component);
  /// Returns false for a component with C code if none of its sources, and no library, exists yet.
  [[nodiscard]] bool has_code(std::size_t component) const;
  [[nodiscard]] bool is_sanitized() const { return sanitize_; }
  /// Finds out whether stubs read or write their signals. It builds the ECUs that have such stubs and have
  /// code.
  void wire(const Rig& rig);
  const RigPlan& plan(const Rig& rig);
  /// The seed depends on every byte of the rig's code, so no code can contain the values that it will meet.
  std::uint64_t seed_of_draws(const Rig& rig);
  /// Returns why restoring its memory does not reset the rig, or an empty text.
  std::string why_forks_are_needed(const Rig& rig);

 private:
  [[nodiscard]] kind::BuildContext build_context() const;
  void build_once(std::size_t component);
  void resolve_stub_directions(std::size_t component);

  Target target_;
  std::shared_ptr<const std::vector<Signal>> shared_signals_;
  bool sanitize_;
  bool ignores_code_ = false;
  static constexpr const char* kPlainBuildFolder = "build";
  /// A relative path is below the target's products folder.
  std::filesystem::path build_folder_ = kPlainBuildFolder;
  bool is_from_clean_ = false;
  /// The first build creates this folder.
  mutable std::shared_ptr<const os::ScratchFolder> clean_folder_;
  std::set<std::size_t> warned_of_;
  /// A component that did not build has its error message here.
  std::map<std::size_t, std::variant<std::shared_ptr<const kind::Built>, std::string>> built_;
  std::map<std::string, RigPlan> plans_;
  std::map<std::string, std::uint64_t> seeds_;
};

}  // namespace sils::project
