// This file reads counters, alarms and schedule tables. No standard says how OIL describes a schedule table,
// so it takes the keys of Trampoline and those of ERIKA.
#include "vecu/oil/objects.hpp"

namespace sils::oil {
namespace {

constexpr std::uint64_t kMillisecondNs = 1'000'000;
constexpr std::size_t kMostCounters = 250;

std::uint32_t ticks_in(const Node* attribute, std::uint64_t most) {
  return attribute != nullptr ? static_cast<std::uint32_t>(attribute->number(0, most)) : 0;
}

Counter read_counter(Node& node) {
  Counter counter{{node.value, node.origin}};
  counter.most =
      static_cast<std::uint32_t>(node.number_at("MAXALLOWEDVALUE", 1, kLargestValue, counter.most));
  counter.ticks_per_base = static_cast<std::uint32_t>(node.number_at("TICKSPERBASE", 0, kLargestValue, 1));
  counter.least_cycle = static_cast<std::uint32_t>(node.number_at("MINCYCLE", 0, counter.most, 1));
  if (const Node* type = node.find("TYPE")) {
    counter.type =
        type->choice({"SOFTWARE", "HARDWARE"}) == 0 ? Counter::Type::kSoftware : Counter::Type::kHardware;
  }
  return counter;
}

void read_counters(Node& root, const std::vector<DrivenCounter>& driven_counters,
                   std::vector<Counter>& counters) {
  for (Node* node : objects_of(root, "COUNTER", kMostCounters)) counters.push_back(read_counter(*node));
  if (std::ranges::count(counters, kSystemCounter, &Object::name) == 0)
    counters.push_back({{std::string(kSystemCounter), root.origin}});
  std::ranges::find(counters, kSystemCounter, &Object::name)->period_ns = kMillisecondNs;
  for (const DrivenCounter& driven : driven_counters) {
    const Node reference{.value = driven.name, .origin = driven.origin};
    counters[position_of(reference, counters, "COUNTER in the OIL file with the name")].period_ns =
        driven.period_ns;
  }
}

Action read_task_action(Node& node, const Configuration& configuration) {
  Action action{node.choice({"ACTIVATETASK", "SETEVENT"}) == 0 ? Action::Kind::kActivateTask
                                                               : Action::Kind::kSetEvent};
  action.object = position_of(node.require("TASK"), configuration.tasks, "TASK");
  if (action.kind == Action::Kind::kActivateTask) return action;
  const Node& event = node.require("EVENT");
  action.event = position_of(event, configuration.events, "EVENT");
  const Task& task = configuration.tasks[action.object];
  if (std::ranges::count(task.events, action.event) == 0)
    event.origin.fail(fmt::format("TASK {} does not have the EVENT {}", task.name, event.value));
  return action;
}

Action read_alarm_action(Node& node, const Configuration& configuration) {
  // This is the name in FreeOSEK.
  if (node.value == "INCREMENT") node.value = "INCREMENTCOUNTER";
  const auto kind = static_cast<Action::Kind>(
      node.choice({"ACTIVATETASK", "SETEVENT", "ALARMCALLBACK", "INCREMENTCOUNTER"}));
  if (kind == Action::Kind::kCallback)
    return {.kind = kind, .callback = function_name(node.require("ALARMCALLBACKNAME"))};
  if (kind != Action::Kind::kIncrementCounter) return read_task_action(node, configuration);
  const std::size_t position = position_of(node.require("COUNTER"), configuration.counters, "COUNTER");
  const Counter& counter = configuration.counters[position];
  if (counter.period_ns != 0)
    node.origin.fail(fmt::format("time drives {}, so an alarm cannot increment it", counter.name));
  return {kind, position};
}

Alarm read_alarm(Node& node, const Configuration& configuration) {
  Alarm alarm{
      {{node.value, node.origin}, position_of(node.require("COUNTER"), configuration.counters, "COUNTER")}};
  alarm.action = read_alarm_action(node.require("ACTION"), configuration);
  if (!node.flag_at("AUTOSTART")) return alarm;
  const Counter& counter = configuration.counters[alarm.counter];
  Node& autostart = node.require("AUTOSTART");
  alarm.autostart = read_modes(autostart, configuration);
  alarm.autostart_ticks = ticks_in(&autostart.require("ALARMTIME"), counter.most);
  const Node* cycle = autostart.find("CYCLETIME");
  alarm.cycle = ticks_in(cycle, counter.most);
  if (cycle != nullptr && alarm.cycle != 0 && alarm.cycle < counter.least_cycle)
    cycle->fail_expected(fmt::format("0, or at least the counter's MINCYCLE of {}", counter.least_cycle));
  return alarm;
}

/// A ring of alarms that increment each other's counters would never come to an end.
void refuse_rings(const Configuration& configuration) {
  std::vector<std::size_t> depths(configuration.counters.size());
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (const Alarm& alarm : configuration.alarms) {
      const Action& action = alarm.action;
      if (action.kind != Action::Kind::kIncrementCounter || depths[action.object] > depths[alarm.counter])
        continue;
      depths[action.object] = depths[alarm.counter] + 1;
      has_changed = true;
      if (depths[action.object] > depths.size())
        alarm.origin.fail(fmt::format("through {}, a counter increments itself", alarm.name));
    }
  }
}

ExpiryPoint read_point(Node& node, std::uint64_t duration, const Configuration& configuration) {
  const Node* offset = node.find("EXPIRE_VALUE");
  ExpiryPoint point{
      ticks_in(offset != nullptr ? offset : &node.require("OFFSET"), std::min(duration, kLargestValue))};
  for (Node* action : node.all("ACTION")) point.actions.push_back(read_task_action(*action, configuration));
  if (point.actions.empty()) node.origin.fail("an expiry point needs an ACTION");
  std::ranges::stable_sort(point.actions, {}, &Action::kind);
  if (Node* limits = node.find_any({"ADJUSTABLE", "SYNC_ADJUSTMENT"});
      limits != nullptr && limits->is_true()) {
    point.most_shortened = ticks_in(limits->find_any({"MAX_SHORTEN", "MAX_RETARD"}), kLargestValue);
    point.most_lengthened = ticks_in(limits->find_any({"MAX_LENGTHEN", "MAX_ADVANCE"}), kLargestValue);
  }
  return point;
}

void read_points(Node& node, ScheduleTable& table, const Configuration& configuration) {
  std::map<std::uint32_t, ExpiryPoint> points;
  for (const char* key : {"EXPIRY_POINT", "EXPIRE_POINT"}) {
    for (Node* part : objects_of(node, key)) {
      const ExpiryPoint point = read_point(*part, table.duration, configuration);
      if (!points.emplace(point.offset, point).second) {
        part->origin.fail(
            fmt::format("another expiry point of {} has the offset {}", table.name, point.offset));
      }
    }
  }
  if (points.empty()) node.origin.fail(fmt::format("SCHEDULETABLE {} needs an EXPIRY_POINT", table.name));
  for (auto& [offset, point] : points) table.points.push_back(std::move(point));
}

void read_synchronisation(Node& node, ScheduleTable& table, const Counter& counter) {
  Node* settings = node.find("LOCAL_TO_GLOBAL_TIME_SYNCHRONIZATION");
  if (settings == nullptr || !settings->is_true()) return;
  table.synchronisation = static_cast<ScheduleTable::Synchronisation>(
      settings->require("SYNC_STRATEGY").choice({"NONE", "IMPLICIT", "EXPLICIT"}));
  table.precision = ticks_in(settings->find_any({"PRECISION", "EXPLICIT_PRECISION"}), kLargestValue);
  if (table.synchronisation == ScheduleTable::Synchronisation::kImplicit &&
      table.duration != counter.most + 1ULL) {
    settings->origin.fail(
        "with IMPLICIT synchronisation, the duration must be the counter's MAXALLOWEDVALUE + 1");
  }
}

void read_table_autostart(Node& node, ScheduleTable& table, const Configuration& configuration) {
  Node* autostart = node.find("AUTOSTART");
  if (autostart == nullptr ||
      autostart->choice({"NONE", "FALSE", "TRUE", "RELATIVE", "ABSOLUTE", "SYNCHRON"}) < 2)
    return;
  table.autostart = read_modes(*autostart, configuration);
  const Node* type = autostart->find("TYPE");
  table.autostart_waits = type != nullptr ? type->choice({"RELATIVE", "ABSOLUTE", "SYNCHRON"}) == 2
                                          : autostart->value == "SYNCHRON";
  if (table.autostart_waits && table.synchronisation != ScheduleTable::Synchronisation::kExplicit)
    autostart->origin.fail("the autostart SYNCHRON needs SYNC_STRATEGY = EXPLICIT");
  table.autostart_ticks = ticks_in(autostart->find_any({"OFFSET", "START", "START_VALUE"}),
                                   configuration.counters[table.counter].most);
}

ScheduleTable read_table(Node& node, const Configuration& configuration) {
  ScheduleTable table{
      {{node.value, node.origin}, position_of(node.require("COUNTER"), configuration.counters, "COUNTER")}};
  const Node* duration = node.find("DURATION");
  table.duration = (duration != nullptr ? *duration : node.require("LENGTH")).number(1, kLargestValue + 1);
  const Node* repeats = node.find_any({"PERIODIC", "REPEATING"});
  table.repeats = repeats != nullptr && repeats->is_true();
  read_points(node, table, configuration);
  read_synchronisation(node, table, configuration.counters[table.counter]);
  read_table_autostart(node, table, configuration);
  return table;
}

void note_idle_counters(Configuration& configuration) {
  for (std::size_t index = 0; index < configuration.counters.size(); ++index) {
    const Counter& counter = configuration.counters[index];
    const auto increments = [index](const Alarm& alarm) {
      return alarm.action.kind == Action::Kind::kIncrementCounter && alarm.action.object == index;
    };
    const bool is_used = std::ranges::count(configuration.alarms, index, &Timer::counter) != 0 ||
                         std::ranges::count(configuration.tables, index, &Timer::counter) != 0;
    if (!is_used || counter.period_ns != 0 || counter.type == Counter::Type::kSoftware ||
        std::ranges::any_of(configuration.alarms, increments))
      continue;
    configuration.notes.push_back(counter.origin.message(fmt::format(
        R"(time does not drive the counter {0}, so its alarms and schedule tables expire only if the code )"
        R"(increments it; add "counters": {{"{0}": SECONDS}} to the component, or give it TYPE = SOFTWARE)",
        counter.name)));
  }
}

}  // namespace

void read_timing(Node& root, const std::vector<DrivenCounter>& driven_counters,
                 Configuration& configuration) {
  read_counters(root, driven_counters, configuration.counters);
  for (Node* node : objects_of(root, "ALARM"))
    configuration.alarms.push_back(read_alarm(*node, configuration));
  for (Node* node : objects_of(root, "SCHEDULETABLE"))
    configuration.tables.push_back(read_table(*node, configuration));
  refuse_rings(configuration);
  note_idle_counters(configuration);
}

}  // namespace sils::oil
