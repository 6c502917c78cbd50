#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "vecu/init/code_analysis.hpp"
#include "vecu/init/conventions.hpp"

namespace sils::init {

/// A proposed target with one ECU.
struct Proposal {
  using Pairs = std::vector<std::pair<std::string, std::string>>;

  struct Task {
    std::string call;
    TaskTiming timing;
    /// This signal receives the task's result. The name is empty if there is no result.
    std::string result;
  };
  /// Binds a signal to an argument or a result, or to a part of one.
  struct SignalBinding {
    std::string signal;
    std::string member;
    /// The ECU writes the value, although the prototype suggests the opposite.
    bool is_from_ecu = false;
  };
  struct StubEntry {
    std::string function;
    std::vector<std::vector<SignalBinding>> arguments;
    std::vector<SignalBinding> result;
    std::string time_unit;
    bool returns_zero = false;
    ProcessorAction action;
  };
  struct Port {
    Signal signal;
    Side side = Side::kInput;
  };

  /// Adds a signal under a unique name, and returns that name.
  std::string add_signal(const std::string& wanted_name, const debug::CType& type, Side side);
  std::string add_signal(Signal signal, Side side);
  [[nodiscard]] std::size_t count(Side side) const;

  std::vector<Port> ports;
  std::set<std::string> signal_names;
  Pairs instances;
  Pairs pointers;
  std::vector<std::string> init;
  /// The name is empty unless the code is firmware.
  std::string main;
  std::vector<runtime::RegisterRange> memory;
  std::vector<runtime::RegisterPlan> registers;
  /// The smoke test lasts at least this long.
  std::int64_t smoke_test_ns = kNanosecondsPerSecond;
  std::vector<Task> tasks;
  Pairs inputs;
  Pairs outputs;
  std::vector<StubEntry> stubs;
  /// The user should check these points.
  std::vector<std::string> open_questions;
};

/// A number within an object.
struct Leaf {
  /// The path is relative to the object: "", ".a.b" or "[2]".
  std::string path;
  debug::CType type;
};
/// Long arrays are skipped.
std::vector<Leaf> leaves_of(const debug::CType& type);

/// Returns the global variables or functions that the code defines, each once and in source order.
std::vector<const debug::Definition*> defined_globals(const std::vector<debug::Definition>& all);

void propose_stubs(const CodeAnalysis& analysis, Proposal& proposal);
/// Proposes init calls and tasks, with the instances that they need and the signals in those instances.
void propose_calls(const CodeAnalysis& analysis, std::optional<double> period_seconds, Proposal& proposal);
/// Proposes signals for the pins that CubeMX has named, and says what else of the HAL the code uses.
void propose_hal_ties(const CodeAnalysis& analysis, Proposal& proposal);
/// Returns whether the code should run from its `main`. It must have been built as firmware.
bool is_super_loop(const CodeAnalysis& analysis);
/// Proposes `main` and the interrupt handlers, in place of `propose_calls`.
void propose_firmware(const CodeAnalysis& analysis, std::optional<double> period_seconds, Proposal& proposal);
/// Proposes signals for global variables.
void propose_globals(const CodeAnalysis& analysis, Proposal& proposal);

/// Binds every number in a variable or instance.
void propose_bindings(const std::string& object, const debug::CType& type, Side side, Proposal& proposal);

/// Returns a text such as "a, b, c and 7 more".
std::string short_list(const std::vector<std::string>& names);

}  // namespace sils::init
