#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "vecu/oil/generator.hpp"
#include "vecu/platform/osek/include/sils_osek_numbers.h"

namespace sils::oil {
namespace {

/// Returns how many different priorities of the set are lower.
int rank_in(const std::set<std::uint32_t>& priorities, std::uint32_t priority) {
  return static_cast<int>(std::distance(priorities.begin(), priorities.find(priority)));
}

/// The place has no folder, so that the library is the same wherever the project is.
std::string described(std::string_view what, const Origin& origin) {
  std::string file = std::filesystem::path(origin.file).filename();
  std::ranges::replace_if(
      file,
      [](char letter) {
        return letter == '"' || letter == '\\' || letter == '?' || (letter >= 0 && letter < ' ');
      },
      '_');
  return fmt::format(R"("{} of {}:{}")", what, file, origin.line);
}

class TableWriter {
 public:
  explicit TableWriter(const Configuration& configuration) : os_(&configuration) {
    for (const Task& task : os_->tasks) task_priorities_.insert(task.priority);
    for (const Isr& isr : os_->isrs)
      (isr.category == 1 ? isr1_priorities_ : isr2_priorities_).insert(isr.priority);
    ceilings_.resize(os_->resources.size());
    for (const Task& task : os_->tasks) raise_ceilings(task.resources, level_of(task));
    for (const Isr& isr : os_->isrs) raise_ceilings(isr.resources, level_of(isr));
    for (std::size_t index = 0; index < ceilings_.size(); ++index) {
      if (os_->resources[index].name == kSchedulerResource) raise_ceilings({index}, SILS_OS_SCHEDULER_LEVEL);
    }
  }

  std::string write() {
    // C has no empty arrays.
    std::size_t job_count = 1;
    for (const Task& task : os_->tasks) job_count += task.activations;
    std::string members;
    members += add_list("task", "task", os_->tasks);
    members += add_list("isr", "isr", os_->isrs);
    members += add_list("resource", "resource", os_->resources);
    members += add_list("counter", "counter", os_->counters);
    members += add_list("alarm", "alarm", os_->alarms);
    members += add_list("schedule_table", "table", os_->tables);
    for (const Object& hook : os_->hooks) {
      members += fmt::format("    .hooks[SILS_OS_{}] = {{{}, {}, 0}},\n", hook.name,
                             described("the " + hook.name, hook.origin), refer_to(hook.name));
    }
    return fmt::format(R"(/* sils generated this file from the OIL file. */
#include <sils_osek_tables.h>

{}
static struct sils_os_job jobs[{}];
{}
const struct sils_os_configuration sils_os = {{
{}    .jobs = jobs, .has_extended_status = {}, .is_plain_osek = {}, .mode_count = {}, .os_level = {}}};
)",
                       declarations_, job_count, lists_, members, os_->has_extended_status,
                       os_->is_plain_osek, os_->modes.size(), highest_os_level());
  }

 private:
  [[nodiscard]] int highest_os_level() const {
    return SILS_OS_HIGHEST_LEVEL - static_cast<int>(isr1_priorities_.size());
  }
  [[nodiscard]] int level_of(const Task& task) const { return 1 + rank_in(task_priorities_, task.priority); }
  [[nodiscard]] int level_of(const Isr& isr) const {
    return 1 + (isr.category == 1 ? highest_os_level() + rank_in(isr1_priorities_, isr.priority)
                                  : SILS_OS_LOWEST_ISR_LEVEL + rank_in(isr2_priorities_, isr.priority));
  }

  void raise_ceilings(const std::vector<std::size_t>& resources, int level) {
    for (const std::size_t resource : resources) {
      int& ceiling = ceilings_[os_->resources[resource].root];
      ceiling = std::max(ceiling, level);
    }
  }

  /// Returns the members of the configuration that refer to the list.
  std::string add_list(std::string_view type, std::string_view member, const auto& objects) {
    if (objects.empty()) return "";
    std::string entries;
    for (const auto& object : objects) entries += fmt::format("    {{{}}},\n", entry(object));
    lists_ += fmt::format("static struct sils_os_{} {}s[] = {{\n{}}};\n", type, member, entries);
    return fmt::format("    .{0}s = {0}s, .{0}_count = {1},\n", member, objects.size());
  }

  /// The function is null if the code lacks it. As it is hidden, no library can stand in for it.
  std::string refer_to(const std::string& symbol) {
    if (symbols_.insert(symbol).second) {
      declarations_ += fmt::format(
          R"(void sils_os_code_{0}(void) __asm__("{0}") __attribute__((weak, visibility("hidden")));)"
          "\n",
          symbol);
    }
    return "sils_os_code_" + symbol;
  }

  std::string code(std::string_view macro, const std::string& symbol, const std::string& name,
                   const Origin& origin, bool may_be_plain) {
    const std::string function = refer_to(symbol);
    return fmt::format("{{{}, {}, {}}}", described(fmt::format("the {}({})", macro, name), origin), function,
                       may_be_plain ? refer_to(name) : "0");
  }

  std::string entry(const Task& task) {
    int running_level = task.is_preemptive ? level_of(task) : SILS_OS_SCHEDULER_LEVEL;
    for (const std::size_t resource : task.resources) {
      if (os_->resources[resource].is_internal) running_level = std::max(running_level, ceilings_[resource]);
    }
    return fmt::format(
        R"(.name = "{}", .code = {}, .own_level = {}, .running_level = {}, .most_activations = {}, )"
        ".is_extended = {}, .autostart_modes = {}U",
        task.name, code("TASK", symbol_of(task), task.name, task.origin, false), level_of(task),
        running_level, task.activations, !task.events.empty(), task.autostart);
  }

  std::string entry(const Isr& isr) {
    declarations_ += fmt::format("void {}(void);\n", handler_symbol(isr));
    const bool may_be_plain = isr.category == 1 || isr.function != isr.name;
    return fmt::format(R"(.name = "{}", .code = {}, .category = {}, .level = {}, .handler = {})", isr.name,
                       code("ISR", symbol_of(isr), isr.function, isr.origin, may_be_plain), isr.category,
                       level_of(isr), handler_symbol(isr));
  }

  [[nodiscard]] std::string entry(const Resource& resource) const {
    return fmt::format(R"(.name = "{}", .ceiling = {}, .is_internal = {})", resource.name,
                       ceilings_[resource.root], resource.is_internal);
  }

  static std::string entry(const Counter& counter) {
    return fmt::format(R"(.name = "{}", .base = {{{}U, {}U, {}U}}, .period_ns = {}U, .is_hardware = {})",
                       counter.name, counter.most, counter.ticks_per_base, counter.least_cycle,
                       counter.period_ns, counter.type == Counter::Type::kHardware);
  }

  std::string action(const Action& action, const Origin& origin) {
    switch (action.kind) {
      case Action::Kind::kActivateTask:
        return fmt::format("{{.kind = SILS_OS_ACTIVATE, .object = {}}}", action.object);
      case Action::Kind::kSetEvent:
        return fmt::format("{{.kind = SILS_OS_SET_EVENT, .object = {}, .mask = {}U}}", action.object,
                           os_->events[action.event].mask);
      case Action::Kind::kIncrementCounter:
        return fmt::format("{{.kind = SILS_OS_INCREMENT, .object = {}}}", action.object);
      case Action::Kind::kCallback: break;
    }
    return fmt::format("{{.kind = SILS_OS_CALL_BACK, .callback = {}}}",
                       code("ALARMCALLBACK", symbol_of(action), action.callback, origin, true));
  }

  static std::string timer(const Timer& timer, std::string_view kind) {
    return fmt::format(R"(.timer = {{.name = "{}", .description = {}, .counter = &counters[{}], )"
                       ".autostart_modes = {}U, .autostart_ticks = {}U}}",
                       timer.name, described(fmt::format("the {} {}", kind, timer.name), timer.origin),
                       timer.counter, timer.autostart, timer.autostart_ticks);
  }

  std::string entry(const Alarm& alarm) {
    return fmt::format("{}, .action = {}, .cycle = {}U", timer(alarm, "alarm"),
                       action(alarm.action, alarm.origin), alarm.cycle);
  }

  std::string entry(const ScheduleTable& table) {
    constexpr std::array kSynchronisations = {"SILS_OS_NOT_SYNCHRONISED", "SILS_OS_IMPLICIT",
                                              "SILS_OS_EXPLICIT"};
    std::string points;
    for (const ExpiryPoint& point : table.points) {
      std::string actions;
      for (const Action& one : point.actions) actions += action(one, table.origin) + ", ";
      points +=
          fmt::format("\n        {{{}U, {}U, {}U, (const struct sils_os_action[]){{{}}}, {}}},", point.offset,
                      point.most_shortened, point.most_lengthened, actions, point.actions.size());
    }
    return fmt::format(
        "{}, .duration = {}U, .repeats = {}, .synchronisation = {}, .precision = {}U, .autostart_waits = {}, "
        ".point_count = {}, .points = (const struct sils_os_expiry_point[]){{{}}}",
        timer(table, "schedule table"), table.duration, table.repeats,
        kSynchronisations.at(static_cast<std::size_t>(table.synchronisation)), table.precision,
        table.autostart_waits, table.points.size(), points);
  }

  const Configuration* os_;
  std::set<std::uint32_t> task_priorities_;
  std::set<std::uint32_t> isr1_priorities_;
  std::set<std::uint32_t> isr2_priorities_;
  /// Only the root of linked resources has a ceiling here.
  std::vector<int> ceilings_;
  std::set<std::string> symbols_;
  std::string declarations_;
  std::string lists_;
};

}  // namespace

std::string generate_tables(const Configuration& configuration) { return TableWriter(configuration).write(); }

std::string generate_handlers(const Configuration& configuration) {
  std::string text =
      "/* sils generated this file from the OIL file. */\nvoid sils_os_run_isr(unsigned id);\n";
  for (std::size_t position = 0; position < configuration.isrs.size(); ++position) {
    text += fmt::format("void {}(void) {{ sils_os_run_isr({}); }}\n",
                        handler_symbol(configuration.isrs[position]), position);
  }
  return text;
}

int irq_of_isr(std::size_t position) { return SILS_OS_FIRST_IRQ + static_cast<int>(position); }

std::string handler_symbol(const Isr& isr) { return "sils_os_handler_" + isr.name; }

}  // namespace sils::oil
