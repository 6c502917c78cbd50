#pragma once

#include <optional>

#include "vecu/oil/tokens.hpp"

/// The checked content of an OIL file. An object refers to another by its position in the list of its kind.
namespace sils::oil {

inline constexpr std::string_view kSystemCounter = "SystemCounter";
inline constexpr std::string_view kDefaultMode = "OSDEFAULTAPPMODE";
inline constexpr std::string_view kSchedulerResource = "RES_SCHEDULER";

struct Object {
  std::string name;
  Origin origin;
};

/// Each application mode is one bit.
using Modes = std::uint32_t;

struct Task : Object {
  std::uint32_t priority = 0;
  std::uint32_t activations = 1;
  bool is_preemptive = true;
  Modes autostart = 0;
  std::vector<std::size_t> resources;
  std::vector<std::size_t> events;
};

struct Isr : Object {
  /// The code gives this name to the macro ISR.
  std::string function;
  int category = 2;
  std::uint32_t priority = 0;
  std::vector<std::size_t> resources;
};

struct Resource : Object {
  bool is_internal = false;
  /// Linked resources lead to this one. Any other resource has its own position here.
  std::size_t root = 0;
};

struct Event : Object {
  std::uint32_t mask = 0;
};

struct Counter : Object {
  enum class Type : std::uint8_t { kUnstated, kSoftware, kHardware };

  std::uint32_t most = 0x7FFF'FFFF;
  std::uint32_t ticks_per_base = 1;
  std::uint32_t least_cycle = 1;
  Type type = Type::kUnstated;
  /// This is 0 unless time drives the counter.
  std::uint64_t period_ns = 0;
};

struct Action {
  enum class Kind : std::uint8_t { kActivateTask, kSetEvent, kCallback, kIncrementCounter };

  Kind kind = Kind::kActivateTask;
  /// This is a task, or a counter.
  std::size_t object = 0;
  std::size_t event = 0;
  std::string callback;
};

struct Timer : Object {
  std::size_t counter = 0;
  Modes autostart = 0;
  std::uint32_t autostart_ticks = 0;
};

struct Alarm : Timer {
  Action action;
  std::uint32_t cycle = 0;
};

struct ExpiryPoint {
  std::uint32_t offset = 0;
  std::uint32_t most_shortened = 0;
  std::uint32_t most_lengthened = 0;
  /// Tasks are activated before events are set.
  std::vector<Action> actions;
};

struct ScheduleTable : Timer {
  enum class Synchronisation : std::uint8_t { kNone, kImplicit, kExplicit };

  std::uint64_t duration = 0;
  bool repeats = false;
  Synchronisation synchronisation = Synchronisation::kNone;
  std::uint32_t precision = 0;
  /// The autostart only lets the table wait for its synchronisation count.
  bool autostart_waits = false;
  /// The offsets rise.
  std::vector<ExpiryPoint> points;
};

struct Configuration {
  bool has_extended_status = false;
  /// The file's OIL_VERSION is that of OSEK, and not that of AUTOSAR.
  bool is_plain_osek = false;
  /// These are the hooks that are turned on, by their names in C.
  std::vector<Object> hooks;
  std::vector<Object> modes;
  std::size_t default_mode = 0;
  std::vector<Task> tasks;
  std::vector<Isr> isrs;
  std::vector<Resource> resources;
  std::vector<Event> events;
  std::vector<Counter> counters;
  std::vector<Alarm> alarms;
  std::vector<ScheduleTable> tables;

  std::vector<std::string> notes;
  std::vector<std::filesystem::path> files;
};

/// The target lets time drive this counter.
struct DrivenCounter : Object {
  std::uint64_t period_ns = 0;
};

/// Throws `InputError`.
Configuration read_configuration(const std::filesystem::path& file, const ReadOptions& options,
                                 const std::vector<DrivenCounter>& driven_counters);

}  // namespace sils::oil
