#include <fmt/format.h>

#include "vecu/oil/generator.hpp"

namespace sils::oil {
namespace {

/// All constants are in one enum, so that C++ lets the code combine them.
class ObjectsHeader {
 public:
  explicit ObjectsHeader(const Configuration& configuration) {
    add_modes(configuration);
    add_positions(configuration.tasks);
    add_positions(configuration.resources);
    add_positions(configuration.counters);
    add_positions(configuration.alarms);
    add_positions(configuration.tables);
    for (const Event& event : configuration.events) add_constant(event.name, event.mask);
    for (const Task& task : configuration.tasks) add_function(symbol_of(task));
    for (std::size_t position = 0; position < configuration.isrs.size(); ++position) {
      const Isr& isr = configuration.isrs[position];
      // An ISR of category 1 has no identifier, and may be a plain function of that name.
      if (isr.category == 2) add_constant(isr.name, position);
      add_function(symbol_of(isr));
      macros_ += fmt::format("#define SILS_OS_IRQ_{} {}\n", isr.name, irq_of_isr(position));
    }
    for (const Alarm& alarm : configuration.alarms) {
      if (alarm.action.kind == Action::Kind::kCallback) add_function(symbol_of(alarm.action));
    }
    for (const Counter& counter : configuration.counters) add_counter(counter);
  }

  [[nodiscard]] std::string text() const {
    return fmt::format(R"(/* sils generated this file from the OIL file. */
enum {{
{}  SILS_OS_LAST_CONSTANT = 0
}};
{}
#ifdef __cplusplus
extern "C" {{
#endif
{}#ifdef __cplusplus
}}
#endif
)",
                       constants_, macros_, functions_);
  }

 private:
  void add_constant(const std::string& name, std::uint64_t value) {
    if (value > 0x7FFF'FFFF) {
      macros_ += fmt::format("#define {} {}U\n", name, value);
    } else if (name == "std") {
      // Trampoline's applications give their mode this name, which C++ has for its library.
      constants_ += fmt::format("#ifndef __cplusplus\n  std = {},\n#endif\n", value);
    } else {
      constants_ += fmt::format("  {} = {},\n", name, value);
    }
  }

  void add_positions(const auto& objects) {
    for (std::size_t position = 0; position < objects.size(); ++position)
      add_constant(objects[position].name, position);
  }

  void add_modes(const Configuration& configuration) {
    add_positions(configuration.modes);
    if (configuration.modes[configuration.default_mode].name != kDefaultMode)
      add_constant(std::string(kDefaultMode), configuration.default_mode);
  }

  void add_function(const std::string& name) {
    macros_ += fmt::format("#define SILS_OS_HAS_{} ~,\n", name);
    functions_ += fmt::format("void {}(void);\n", name);
  }

  void add_base(const Counter& counter, const std::string& ending) {
    macros_ += fmt::format(
        "#define OSMAXALLOWEDVALUE{0} {1}U\n#define OSTICKSPERBASE{0} {2}U\n#define OSMINCYCLE{0} {3}U\n",
        ending, counter.most, counter.ticks_per_base, counter.least_cycle);
    if (counter.period_ns != 0)
      macros_ += fmt::format("#define OSTICKDURATION{} {}U\n", ending, counter.period_ns);
  }

  void add_counter(const Counter& counter) {
    add_base(counter, "_" + counter.name);
    if (counter.name == kSystemCounter) add_base(counter, "");
    if (counter.period_ns == 0) return;
    std::uint64_t unit_ns = 1;
    for (const char* unit : {"NS", "US", "MS", "SEC"}) {
      macros_ += fmt::format("#define OS_TICKS2{}_{}(ticks) ((uint64_t)(ticks) * {}U / {}U)\n", unit,
                             counter.name, counter.period_ns, unit_ns);
      unit_ns *= 1000;
    }
  }

  std::string constants_;
  std::string macros_;
  std::string functions_;
};

}  // namespace

std::string generate_header(const Configuration& configuration) {
  return ObjectsHeader(configuration).text();
}

}  // namespace sils::oil
