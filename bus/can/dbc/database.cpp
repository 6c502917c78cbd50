#include <set>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>

#include "bus/can/dbc/lexer.hpp"
#include "bus/can/dbc/meaning.hpp"
#include "bus/can/runtime/j1939.hpp"
#include "bus/os/text_files.hpp"
#include "bus/signal/time.hpp"

namespace sils::can {
namespace dbc {
namespace {

constexpr std::uint32_t kLargestExtendedId = 0x1FFF'FFFF;

/// Calls `reject(index, other)` for every item whose key is not unique, so that the order in the file does
/// not matter. `key_of(index)` returns an optional.
void for_each_duplicate(std::size_t count, const auto& key_of, const auto& reject) {
  std::map<decltype(key_of(0)), std::size_t> first_with_key;
  for (std::size_t index = 0; index < count; ++index) {
    const auto key = key_of(index);
    if (!key) continue;
    const auto [first, is_new] = first_with_key.emplace(key, index);
    if (is_new) continue;
    reject(first->second, index);
    reject(index, first->second);
  }
}

std::vector<std::string> node_names(const std::vector<std::string_view>& nodes, const FileSyntax& file) {
  std::vector<std::string> names;
  std::set<std::string> seen;
  for (const std::string_view node : nodes) {
    if (node == "Vector__XXX") continue;
    const auto attributes = file.node_attributes.find(node);
    std::string name = attributes == file.node_attributes.end()
                           ? std::string(node)
                           : long_name(node, attributes->second, "SystemNodeLongSymbol");
    if (seen.insert(name).second) names.push_back(std::move(name));
  }
  return names;
}

void set_frame(DbcMessage& message, const MessageSyntax& syntax, const FileSyntax& file, Findings& findings) {
  const std::uint32_t id = syntax.id.value_or(0);
  message.id = id & ~kExtendedFlag;
  message.is_extended = id > kLargestStandardId;
  message.length = syntax.length;
  const std::string name = shown(message.name);
  if (message.id > kLargestExtendedId) {
    findings.reject(
        message, message.line,
        fmt::format("the identifier 0x{:X} of message {} has more than 29 bits", message.id, name));
  } else if (id != with_implied_flag(id)) {
    findings.warn(
        message.line,
        fmt::format("the identifier 0x{:X} of message {} is above 0x7FF but does not have the flag in "
                    "bit 31; it is treated as extended",
                    id, name));
  }
  // As an integer, the format is the label's index in the list that CANdb++ writes.
  const std::string_view format = file.label(syntax.attributes, "VFrameFormat");
  message.is_fd =
      format.ends_with("FD") || format == "14" || format == "15" ||
      (message.length > kClassicPayloadBytes && file.label(file.attributes, "BusType").ends_with("FD"));
  const bool is_j1939_file =
      file.label(file.attributes, "ProtocolType") == "J1939" && !syntax.attributes.contains("VFrameFormat");
  message.is_j1939 = message.is_extended && (format.starts_with("J1939") || format == "3" || is_j1939_file);
  if (const std::size_t most = message.is_j1939 && !message.is_fd ? j1939::kLongestMessage : kFdPayloadBytes;
      message.length > most) {
    findings.reject(message, message.line,
                    fmt::format("message {} has {} bytes, but {} has at most {}", name, message.length,
                                most == kFdPayloadBytes ? "a frame" : "a J1939 message", most));
  }
  message.switches_bit_rate = file.label(syntax.attributes, "CANFD_BRS") != "0";
}

void reject_duplicate_signals(DbcMessage& message, const MessageSyntax& syntax, Findings& findings) {
  const auto reject = [&](std::size_t index, std::size_t other) {
    DbcSignal& signal = message.signals[index];
    findings.reject(signal, signal.line,
                    fmt::format("signal {} has the same name as the one in line {}",
                                shown_signal(message, signal), message.signals[other].line));
  };
  const std::size_t count = message.signals.size();
  // The short names matter too, since the rest of the file refers to signals by them.
  for_each_duplicate(
      count, [&](std::size_t index) { return std::optional(syntax.signals[index].name); }, reject);
  for_each_duplicate(
      count, [&](std::size_t index) { return std::optional(message.signals[index].declaration.name); },
      reject);
}

DbcMessage message_of(const MessageSyntax& syntax, const FileSyntax& file, Findings& findings) {
  DbcMessage message;
  message.name = long_name(syntax.name, syntax.attributes, "SystemMessageLongSymbol");
  message.line = syntax.line;
  message.flaw = syntax.flaw;
  set_frame(message, syntax, file, findings);
  // Without a valid length, every signal would be reported as defective.
  if (!syntax.flaw.empty()) return message;
  message.senders = node_names(syntax.senders, file);
  for (const SignalSyntax& signal : syntax.signals) add_signal(message, signal, file, findings);
  reject_duplicate_signals(message, syntax, findings);
  link_multiplexors(message, syntax, findings);
  warn_of_overlaps(message, findings);
  set_timing(message, syntax, file, findings);
  return message;
}

void reject_ambiguous(std::vector<DbcMessage>& messages, const FileSyntax& file, Findings& findings) {
  const auto reject_for = [&](std::string_view what) {
    return [&messages, &findings, what](std::size_t index, std::size_t other) {
      DbcMessage& message = messages[index];
      findings.reject(message, message.line,
                      fmt::format("message {} has the same {} as the one in line {}", shown(message.name),
                                  what, messages[other].line));
    };
  };
  const auto id_of = [&](std::size_t index) {
    const std::optional<std::uint32_t> id = file.messages[index].id;
    return id ? std::optional(with_implied_flag(*id)) : std::nullopt;
  };
  for_each_duplicate(messages.size(), id_of, reject_for("identifier"));
  for_each_duplicate(
      messages.size(), [&](std::size_t index) { return std::optional(messages[index].name); },
      reject_for("name"));
}

}  // namespace
}  // namespace dbc

Dbc parse_dbc(std::string text, const std::string& shown_name) {
  Dbc database{std::move(text)};
  dbc::Findings findings(shown_name);
  std::optional<dbc::FileSyntax> file = dbc::parse_syntax(database.text, findings);
  if (!file) {
    throw InputError(
        Origin{shown_name, 1, ""}.message("this is not a DBC file: no line starts with NS_, BU_ or BO_"));
  }
  std::erase_if(file->messages, [](const dbc::MessageSyntax& message) { return message.is_placeholder(); });
  database.nodes = dbc::node_names(file->nodes, *file);
  database.messages.reserve(file->messages.size());
  for (const dbc::MessageSyntax& message : file->messages)
    database.messages.push_back(dbc::message_of(message, *file, findings));
  dbc::reject_ambiguous(database.messages, *file, findings);
  dbc::set_bitrates(database, *file, findings);
  dbc::warn_of_unused_timing(database, *file, findings);
  database.warnings = findings.take_in_line_order();
  return database;
}

Dbc read_dbc_file(const std::filesystem::path& file, const std::string& shown_name,
                  const Encoding& encoding) {
  os::refuse_huge_file(file, shown_name);
  return parse_dbc(os::read_text_file(file, shown_name, encoding, TextKind::kDbc), shown_name);
}

}  // namespace sils::can
