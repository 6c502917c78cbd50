#pragma once

#include <deque>

#include "bus/can/runtime/can_bus.hpp"

namespace sils::can {

/// Connects a rig's buses to the signal table. Only the constructor and `add_port` allocate.
class CanNetwork {
 public:
  /// `plan` and `table` must outlive this object. The table's last signals are the plan's ports.
  CanNetwork(const NetworkPlan& plan, TimeBase time, SignalTable& table);

  /// Adds a signal to the table.
  SignalId add_port(const BusPort& port);
  [[nodiscard]] bool has_port(SignalId id) const { return id >= first_port_; }
  [[nodiscard]] std::span<CanBus> buses() { return buses_; }
  [[nodiscard]] std::span<const CanBus> buses() const { return buses_; }

  /// In these functions, `id` must be a port.
  void note_write(SignalId id, bool always_send);
  void note_force_change(SignalId id);
  [[nodiscard]] const Receipt& receipt(SignalId id) const { return port(id).receipt; }
  [[nodiscard]] const BusAddress& address(SignalId id) const { return port(id).plan.address; }
  [[nodiscard]] bool has_frame_receiver(SignalId id) const;
  /// These return whether a fault, or the multiplexor, keeps the signal from a reader.
  [[nodiscard]] bool is_cut_off(SignalId id) const;
  [[nodiscard]] bool is_multiplexed_out(SignalId id) const;

  /// `action` and `has_affected_a_frame` must outlive the run.
  void apply(const BusAction& action, bool& has_affected_a_frame);

  /// Returns whether a node has been off a bus. Such a node may have older values than the table.
  [[nodiscard]] bool has_isolated_nodes() const { return has_isolated_nodes_; }
  /// Puts the node's values into the table for its step, and then takes them out again.
  void show_view_of(NodeId node, Tick now);
  void end_view_of(NodeId node);

 private:
  struct Port {
    BusPort plan;
    Receipt receipt;
  };
  /// A signal that a node reads.
  struct Input {
    SignalId id = 0;
    /// This is the node's value. During the node's step, it is the table's saved value.
    Value other = 0;
    /// This is the last tick at which the node was off the bus. The next frame clears it.
    std::optional<Tick> cut_off_at;
    bool is_swapped = false;
  };

  [[nodiscard]] const Port& port(SignalId id) const { return ports_[id - first_port_]; }
  void connect(SignalId id, const BusPort& plan);
  void swap_with_table(Input& input);

  const NetworkPlan* plan_;
  SignalTable* table_;
  SignalId first_port_;
  std::vector<CanBus> buses_;
  /// This is a deque because the buses point to its elements.
  std::deque<Port> ports_;
  /// The index is the `NodeId`.
  std::vector<std::vector<Input>> inputs_;
  bool has_isolated_nodes_ = false;
};

}  // namespace sils::can
