#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bus/can/runtime/bus_plan.hpp"
#include "bus/kind/plan.hpp"
#include "bus/signal/component.hpp"

namespace sils::engine {

struct ComponentPlan {
  std::string name;
  /// This is a row in the table of kinds.
  std::uint32_t kind_row = 0;
  Phase phase = Phase::kPlant;
  /// These signals are sorted.
  std::vector<SignalId> reads;
  kind::Plan own;
};

/// A rig with all names, debug info, scaling and durations resolved. It is constant and contains no pointers.
struct Plan {
  TimeBase time;
  /// There is one value for each signal.
  std::vector<Value> initial;
  std::vector<ComponentPlan> components;
  can::NetworkPlan network;
};

inline constexpr std::size_t kMostVariables = 4096;

/// An ECU variable, plant parameter or unbound bus signal that a case names. Its `SignalId` comes after the
/// signals'.
struct Variable {
  std::uint32_t component = 0;
  /// This counts among that component's variables.
  std::uint32_t index = 0;
  /// A bus signal has a port, and no component or index.
  std::optional<can::BusPort> port;
  /// If this is true, a variable behind a null pointer is sampled as 0 and causes no error. Sessions use it.
  bool may_be_absent = false;
};

/// A value that only the judge needs. Its changes are recorded beside the samples, and are no part of the
/// trace.
struct StatusColumn {
  enum class Kind : std::uint8_t {
    /// The value is the `Activity` of a component.
    kActivity,
    /// The value is that of a variable after start-up, before the first tick.
    kStartValue
  };

  Kind kind = Kind::kActivity;
  /// This is the position of the component in the rig, or of the variable in the setup.
  std::uint32_t subject = 0;

  bool operator==(const StatusColumn&) const = default;
};
inline constexpr std::size_t kMostStatusColumns = 2 * kMostVariables;

/// What one case changes about a plan.
struct Setup {
  /// There is one encoded `kind::Setup` for each component. It is empty if the case changes nothing there.
  std::vector<std::string> components;
  std::vector<Variable> variables;
  std::vector<StatusColumn> status_columns;
  /// The gate uses this to find the cases that pass without the ECUs' code.
  bool leaves_ecus_empty = false;
};

}  // namespace sils::engine
