#pragma once

#include "bus/can/dbc/syntax.hpp"

/// The steps from what a file says to a `DbcMessage`.
namespace sils::can::dbc {

/// Returns "MESSAGE.SIGNAL", for a warning.
inline std::string shown_signal(const DbcMessage& message, const DbcSignal& signal) {
  return shown(message.name) + "." + shown(signal.declaration.name);
}

/// Appends the signal and its layout, without multiplexing.
void add_signal(DbcMessage& message, const SignalSyntax& syntax, const FileSyntax& file, Findings& findings);

/// Sets `min` and `max`. Returns false, and ignores the file's range, if no value of that range fits in the
/// field.
bool set_range(Signal& declaration, const SignalLayout& layout, const SignalSyntax& syntax);

/// Call this after all other defects are known, because a defective multiplexor makes its signals unusable.
void link_multiplexors(DbcMessage& message, const MessageSyntax& syntax, Findings& findings);

void warn_of_overlaps(const DbcMessage& message, Findings& findings);

/// Returns nothing if the raw value does not fit in the signal.
std::optional<std::uint64_t> bits_of_raw(Number raw, const SignalLayout& layout);

/// Sets the period and the send type. Call this after the signals are added.
void set_timing(DbcMessage& message, const MessageSyntax& syntax, const FileSyntax& file, Findings& findings);
void set_bitrates(Dbc& database, const FileSyntax& file, Findings& findings);
/// Warns once of each attribute or send type that says when frames are sent, and that the bus does not
/// follow.
void warn_of_unused_timing(const Dbc& database, const FileSyntax& file, Findings& findings);

}  // namespace sils::can::dbc
