#pragma once

#include "harness/project/target/target.hpp"

/// These functions connect a target's components to its CAN buses.
namespace sils::project {

/// Reads "buses", and creates a signal for each bus load and for each bus signal that a component names. Only
/// these signals are in every sample, because a DBC file may have thousands.
void read_buses(const JsonNode& root, Target& target);

/// Logs the warnings about the DBC files, up to the given number for each file.
void log_bus_warnings(const Target& target, std::size_t most = SIZE_MAX);

/// Works out who owns and who receives each message, once the rig's writers are known.
void wire_buses(Rig& rig, const Target& target);

struct BusRole {
  /// This component has the signal as an output.
  std::optional<std::size_t> writer;
  /// This is true if a component receives the values that are written to the signal.
  bool is_read = false;
  /// This says why a case cannot SET the signal. It is empty if a case can.
  std::string set_refusal;
};
BusRole role_of(const can::BusAddress& address, const Rig& rig, const Target& target);

/// Returns the reason why a case cannot FORCE the signal, or nothing.
std::optional<std::string> refuse_force(const can::BusAddress& address, const Rig& rig, const Target& target);

can::NetworkPlan plan_network(const Rig& rig, const Target& target);

/// Returns a component's position in the rig.
can::NodeId node_of(std::size_t component, const Rig& rig);

}  // namespace sils::project
