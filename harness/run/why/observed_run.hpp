#pragma once

#include "harness/run/session/session.hpp"
#include "harness/run/why/signal_history.hpp"
#include "vecu/flow/graph_builder.hpp"

namespace sils::run {

/// A session's run up to one sample, repeated with a build that logs its work.
class ObservedRun {
 public:
  struct Component {
    const project::ComponentSpec* spec = nullptr;
    /// These are null unless the component is an ECU with sources.
    const bind::BoundEcu* ecu = nullptr;
    std::unique_ptr<flow::Program> program;
  };

  /// `names` is the session's scope, perhaps with more names. The session must outlive this object. Throws
  /// `InputError`.
  ObservedRun(const Session& session, const project::RigScope& names, Tick last_tick, bool repeats_writes);

  [[nodiscard]] const project::Target& target() const { return workspace_.target(); }
  [[nodiscard]] const project::RigScope& scope() const { return scope_; }
  /// The index is the position in the rig.
  [[nodiscard]] const std::vector<Component>& components() const { return components_; }
  [[nodiscard]] const flow::Graph& graph() const { return graph_; }
  [[nodiscard]] const SignalHistory& history() const { return history_; }
  /// Returns how the trace differs from that of the plain build, or an empty text.
  [[nodiscard]] const std::string& difference() const { return difference_; }

  [[nodiscard]] const flow::Program& program_of(flow::NodeId node) const {
    return *components_[graph_.step_of(node).component].program;
  }
  /// Returns the position of the component that writes a signal or packs it into its frames.
  [[nodiscard]] std::optional<std::uint32_t> writer_of(SignalId signal) const;
  /// Returns the tick of the latest step that injected a fault into the message, or took its sender off the
  /// bus.
  [[nodiscard]] std::optional<Tick> latest_fault(std::uint32_t bus, std::uint32_t message) const;
  [[nodiscard]] std::uint64_t accesses_in_tick() const { return accesses_in_tick_; }

 private:
  project::Workspace workspace_;
  project::RigScope scope_;
  std::vector<Component> components_;
  SignalHistory history_;
  std::string difference_;
  flow::Graph graph_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Tick> faults_;
  std::uint64_t accesses_in_tick_ = 0;
};

}  // namespace sils::run
