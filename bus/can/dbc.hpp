#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "bus/base/encoding.hpp"
#include "bus/can/runtime/bus_plan.hpp"
#include "bus/can/signal_layout.hpp"
#include "bus/signal/signal.hpp"

namespace sils::can {

struct DbcSignal {
  /// The name is the long name, if there is one. Values are physical. `min` and `max` are the file's range,
  /// limited to what fits in the field. The tolerance of a scaled integer is half a raw step.
  Signal declaration;
  std::size_t line = 0;
  /// This says why the signal is unusable, as "file:line: cause", or is empty. The layout of such a signal
  /// must not be used.
  std::string flaw;
};

struct DbcMessage {
  /// This is the long name, if there is one.
  std::string name;
  std::size_t line = 0;
  /// The identifier does not include the flag in bit 31.
  std::uint32_t id = 0;
  bool is_extended = false;
  /// The file marks the message as CAN FD, or gives it more than 8 bytes on a CAN FD bus.
  bool is_fd = false;
  bool switches_bit_rate = true;
  bool is_j1939 = false;
  /// The length is in bytes. Up to 64 is accepted here, because only the target says whether the bus is CAN
  /// FD. A J1939 message can be longer.
  std::size_t length = 0;
  /// This is 0 if the message has no cycle time, or if its send type is not cyclic.
  std::int64_t period_ns = 0;
  SendPlan sending;
  /// These are node names.
  std::vector<std::string> senders;
  /// Each signal has one layout. Names are unique among the signals without a defect.
  std::vector<DbcSignal> signals;
  std::vector<SignalLayout> layouts;
  /// This says why the message is unusable, as "file:line: cause", or is empty.
  std::string flaw;
};

struct Dbc {
  /// The text is UTF-8. Parsing it again gives the same database.
  std::string text;
  std::vector<std::string> nodes;
  /// These are 0 if the file does not say.
  std::int64_t bitrate = 0;
  std::int64_t data_bitrate = 0;
  /// The messages are in the file's order. Names and identifiers are unique among the messages without a
  /// defect.
  std::vector<DbcMessage> messages;
  /// These are all defects and other warnings, as "file:line: cause", sorted by line.
  std::vector<std::string> warnings;
};

/// Both functions throw `InputError` only if the file is not a DBC file.
Dbc parse_dbc(std::string text, const std::string& shown_name);
Dbc read_dbc_file(const std::filesystem::path& file, const std::string& shown_name,
                  const Encoding& encoding = {});

}  // namespace sils::can
