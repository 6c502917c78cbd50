#pragma once

#include "vecu/oil/configuration.hpp"

/// Writes the C code that joins an application with the OS in `vecu/platform/osek`.
namespace sils::oil {

/// Returns sils_osek_objects.h, which gives the application the names of its objects.
std::string generate_header(const Configuration& configuration);
/// Returns the C file that defines the tables of sils_osek_tables.h.
std::string generate_tables(const Configuration& configuration);
/// Returns the C file that has an interrupt handler for each ISR.
std::string generate_handlers(const Configuration& configuration);

/// The macros TASK, ISR and ALARMCALLBACK define functions of these names.
inline std::string symbol_of(const Task& task) { return "OsTask_" + task.name; }
inline std::string symbol_of(const Isr& isr) { return "OsIsr_" + isr.function; }
inline std::string symbol_of(const Action& action) { return action.callback + "_callback"; }

/// The ISR at this position has this interrupt number.
int irq_of_isr(std::size_t position);
/// Returns the name of the ISR's interrupt handler.
std::string handler_symbol(const Isr& isr);

}  // namespace sils::oil
