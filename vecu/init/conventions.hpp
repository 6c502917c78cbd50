#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "bus/signal/time.hpp"
#include "vecu/runtime/ecu_plan.hpp"

/// Guesses the purpose of C names from the conventions of code generators and programmers.
namespace sils::init {

enum class Side : std::uint8_t { kInput, kOutput };

/// A "reset" function is used as init only if there is no init function.
enum class EntryKind : std::uint8_t { kInit, kReset, kStep, kIgnored, kUnknown };
EntryKind entry_kind(std::string_view function);

/// Recognises names such as `*_U`, `ExtY_*`, `inC_*` and `sensor_in`.
std::optional<Side> side_of(std::string_view variable, std::string_view type);

/// SCADE keeps its memory in the struct of its outputs.
bool is_internal_member(std::string_view member);

struct TaskTiming {
  std::int64_t period_ns = 0;
  std::int64_t offset_ns = 0;
};
/// Reads the timing from a name such as `Task_10ms`, or from a "Sample time" comment at the function's
/// definition.
std::optional<TaskTiming> timing_of(std::string_view function, std::string_view source);

/// What the name of an undefined function suggests: whether it reads or writes, and which signal.
struct Access {
  std::optional<Side> side;
  std::string signal;
};
Access access_of(std::string_view function);
/// Returns "s", "ms" or "us" for a function that returns the time.
std::optional<std::string> time_unit_of(std::string_view function);

/// A timer or a converter interrupts at a fixed rate. Handlers of faults count as none.
enum class HandlerKind : std::uint8_t { kNone, kPeriodic, kOther };
HandlerKind handler_kind(std::string_view function);

struct ProcessorAction {
  runtime::StubActions actions;
  /// If this is not empty, the only argument is a time to sleep in this unit.
  std::string sleep_unit;
};
/// Recognises names such as `delay_ms`, `cpu_idle`, `disable_interrupts` and `system_reset`.
std::optional<ProcessorAction> processor_action_of(std::string_view function, std::size_t parameter_count);

bool defines_main(std::string_view source);

/// Returns whether the source assigns to a C path, or takes its address.
bool is_written(std::string_view path, std::string_view source);
/// Returns whether the variable has a non-zero initialiser, which suggests a calibration parameter.
bool is_preset(std::string_view variable, std::string_view source);

}  // namespace sils::init
