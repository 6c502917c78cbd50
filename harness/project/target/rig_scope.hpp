#pragma once

#include <map>
#include <string>

#include "bus/trace/traced_signals.hpp"
#include "harness/project/target/workspace.hpp"

namespace sils::project {

/// The names that one run of a rig can use, and what may be done to each.
///
/// Naming a variable as `component.path`, or a bus signal that the target does not bind, gives it the next
/// free `SignalId`, and adds it to the setup.
class RigScope {
 public:
  enum class Write : std::uint8_t { kSet, kForce };

  /// With `code_may_be_missing`, a variable of an ECU that has no code yet is accepted without a check.
  RigScope(Workspace& workspace, const Rig& rig, bool code_may_be_missing = false);

  [[nodiscard]] const Target& target() const { return workspace_->target(); }
  [[nodiscard]] const Rig& rig() const { return *rig_; }
  [[nodiscard]] engine::Setup setup() const;
  [[nodiscard]] SignalId size() const;
  /// Returns the variables that were accepted without a check.
  [[nodiscard]] const std::vector<std::string>& unchecked() const { return unchecked_; }

  SignalId resolve(const std::string& name, const Origin& where);
  SignalId resolve(const JsonNode& name);

  /// The reference is valid until the next `resolve`.
  [[nodiscard]] const Signal& signal(SignalId id) const;
  [[nodiscard]] trace::TracedSignals all_signals() const;
  [[nodiscard]] bool is_variable(SignalId id) const { return id >= target().signals.size(); }
  /// Returns true for a signal of the target or of a bus.
  [[nodiscard]] bool is_signal(SignalId id) const { return !is_variable(id) || bus_address(id); }
  [[nodiscard]] bool is_written_by_component(SignalId id) const;
  /// Returns the component that writes the signal or has the variable, as a position in the rig.
  [[nodiscard]] std::optional<std::uint32_t> source_of(SignalId id) const;
  [[nodiscard]] bool survives_power_off(SignalId id) const {
    return is_variable(id) && variables_[id - target().signals.size()].survives_power_off;
  }
  /// Returns the outputs that are bound to a variable.
  [[nodiscard]] const std::vector<SignalId>& outputs_showing(SignalId variable) const {
    return variables_[variable - target().signals.size()].shown_by;
  }
  [[nodiscard]] bool is_read_by_component(SignalId id) const;
  [[nodiscard]] std::optional<can::BusAddress> bus_address(SignalId id) const {
    return is_variable(id) ? variables_[id - target().signals.size()].address : target().address_of(id);
  }
  /// Returns the reason why the signal cannot be written in that way, or nothing.
  [[nodiscard]] std::optional<std::string> refuse_write(SignalId id, Write write) const;

  struct KeyFunction {
    /// This is the model's position in the rig.
    std::uint32_t component = 0;
    std::uint64_t offset = 0;
  };
  /// Searches only the models, because the code under test must not supply the key that tests it.
  KeyFunction find_key_function(const std::string& name, const Origin& where);

  /// `parameters` is an object whose keys have the form `component.path`.
  void apply_parameters(const JsonNode& parameters);
  /// `preemptions` is the list of that name in a case.
  void apply_preemptions(const JsonNode& preemptions);

 private:
  struct NamedVariable : kind::Variable {
    /// A bus signal has an address, and no component.
    std::optional<can::BusAddress> address;
  };
  /// The parts of a name of the form `component.path`.
  struct Member {
    /// `position` counts in the rig, and `component` counts in the target.
    std::uint32_t position = 0;
    std::size_t component = 0;
    std::string path;
  };

  [[nodiscard]] Member split(const std::string& name, const Origin& where) const;
  [[nodiscard]] bool skips_check(const Member& member, const std::string& name);
  NamedVariable expose_in_component(const std::string& name, const Origin& where);
  NamedVariable expose_on_bus(const std::string& name, const Origin& where);

  Workspace* workspace_;
  const Rig* rig_;
  bool code_may_be_missing_;
  /// There is one setup for each component of the rig.
  std::vector<kind::Setup> setups_;
  std::vector<NamedVariable> variables_;
  std::vector<engine::Variable> planned_variables_;
  std::map<std::string, SignalId> variable_ids_;
  std::vector<std::string> unchecked_;
};

}  // namespace sils::project
