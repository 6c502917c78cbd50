// Reads the attributes that say when a message is sent.

#include <algorithm>
#include <cmath>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>

#include "bus/can/dbc/lexer.hpp"
#include "bus/can/dbc/meaning.hpp"

namespace sils::can::dbc {
namespace {

/// OEMs name their send types freely, so a name is read by its parts.
class SendType {
 public:
  explicit SendType(std::string_view label) {
    constexpr std::size_t kLongest = 64;
    if (label.size() <= kLongest) name_ = boost::to_lower_copy(std::string(label), std::locale::classic());
    std::erase_if(name_, [](char letter) { return letter == '_' || letter == '-' || letter == ' '; });
  }

  [[nodiscard]] bool has(std::initializer_list<std::string_view> parts) const {
    return std::ranges::any_of(parts, [this](std::string_view part) { return contains(name_, part); });
  }
  [[nodiscard]] bool denies_cycle() const {
    return name_ == "acyclic" || name_ == "aperiodic" ||
           has({"noncycl", "notcycl", "nonperiod", "notperiod"});
  }
  [[nodiscard]] bool is_cyclic() const { return has({"cycl", "zykl", "period"}) && !denies_cycle(); }
  [[nodiscard]] bool is_on_event() const {
    return has({"event", "spontan", "onchange", "onwrite", "trigger", "mixed"});
  }
  [[nodiscard]] bool is_if_active() const { return has({"ifactive"}); }
  [[nodiscard]] bool is_clearly_not_cyclic() const {
    return denies_cycle() ||
           (!is_cyclic() && !has({"mixed"}) && (is_on_event() || is_if_active() || has({"onrequest"})));
  }
  [[nodiscard]] bool is_followed() const {
    const bool says_nothing = name_.empty() || name_ == "none" || has({"sendtype", "notused"});
    return says_nothing ||
           ((is_cyclic() || is_on_event() || is_if_active() || denies_cycle()) && !has({"enabled"}));
  }

 private:
  std::string name_;
};

std::int64_t nanoseconds_in(std::string_view name, const MessageSyntax& syntax, const FileSyntax& file,
                            Findings& findings) {
  const Attribute* time = file.find(syntax.attributes, name);
  if (time == nullptr) return 0;
  const Number time_ns = std::round(parse_number<Number>(time->text).value_or(-1) * 1e6L);
  if (time_ns >= 0 && time_ns <= kLongestTimeNs) return static_cast<std::int64_t>(time_ns);
  findings.warn(
      time->line,
      fmt::format("the {} \"{}\" of message {} is not a valid time in milliseconds, so it is ignored",
                  name == "GenMsgCycleTime" ? "cycle time" : name, shown(time->text), shown(syntax.name)));
  return 0;
}

std::uint64_t inactive_bits_of(const SignalSyntax& signal, const SignalLayout& layout,
                               const FileSyntax& file) {
  const Attribute* inactive = file.find(signal.attributes, "GenSigInactiveValue");
  const std::optional<Number> raw = inactive != nullptr ? parse_number<Number>(inactive->text) : std::nullopt;
  return (raw ? bits_of_raw(*raw, layout) : std::nullopt).value_or(layout.start_bits);
}

/// If no signal has a send type of its own, the message's type applies to all of them.
void set_signal_sending(DbcMessage& message, const SendType& type, const MessageSyntax& syntax,
                        const FileSyntax& file) {
  std::vector<SendType> types;
  types.reserve(syntax.signals.size());
  for (const SignalSyntax& signal : syntax.signals)
    types.emplace_back(type.has({"fixed"}) ? "" : file.label(signal.attributes, "GenSigSendType"));
  const bool all_trigger = type.is_on_event() && std::ranges::none_of(types, &SendType::is_on_event);
  const bool all_activate = type.is_if_active() && std::ranges::none_of(types, &SendType::is_if_active);
  for (std::size_t index = 0; index < types.size(); ++index) {
    SignalSending& sending = message.sending.signals.emplace_back();
    if (!message.signals[index].flaw.empty()) continue;
    if (all_trigger || types[index].is_on_event())
      sending.trigger = types[index].has({"onwrite"}) ? Trigger::kWrite : Trigger::kChange;
    if (all_activate || types[index].is_if_active())
      sending.inactive_bits = inactive_bits_of(syntax.signals[index], message.layouts[index], file);
  }
}

std::int64_t bitrate_in(std::string_view name, std::int64_t most, const FileSyntax& file,
                        Findings& findings) {
  constexpr std::int64_t kLeast = 5'000;
  const Attribute* attribute = file.find(file.attributes, name);
  const Number bitrate = attribute != nullptr ? parse_number<Number>(attribute->text).value_or(-1) : 0;
  if (bitrate == 0 || (bitrate >= kLeast && bitrate <= static_cast<Number>(most)))
    return static_cast<std::int64_t>(bitrate);
  findings.warn(attribute->line,
                fmt::format(R"(the {} "{}" is not a bit rate from {} to {}, so it is ignored)", name,
                            shown(attribute->text), kLeast, most));
  return 0;
}

bool is_unused_timing(std::string_view name, const DbcMessage& message) {
  if (name == "GenMsgCycleTimeFast" || name == "GenMsgCycleTimeActive")
    return message.sending.active_period_ns == 0;
  const bool is_timing =
      SendType(name).has({"time", "delay", "repetition", "fast", "offset"}) && !contains(name, "Timeout");
  return name.starts_with("GenMsg") && is_timing && name != "GenMsgCycleTime" &&
         name != "GenMsgStartDelayTime" && name != "GenMsgDelayTime";
}

}  // namespace

void set_timing(DbcMessage& message, const MessageSyntax& syntax, const FileSyntax& file,
                Findings& findings) {
  const auto time_ns = [&](std::string_view name) { return nanoseconds_in(name, syntax, file, findings); };
  // A default send type does not change a message that has a cycle time.
  const SendType type(
      syntax.attributes.contains("GenMsgSendType") ? file.label(syntax.attributes, "GenMsgSendType") : "");
  const std::int64_t cycle_ns = time_ns("GenMsgCycleTime");
  message.period_ns = type.is_clearly_not_cyclic() ? 0 : cycle_ns;
  SendPlan& sending = message.sending;
  sending.start_delay_ns = time_ns("GenMsgStartDelayTime");
  set_signal_sending(message, type, syntax, file);
  if (std::ranges::any_of(sending.signals,
                          [](const SignalSending& signal) { return signal.inactive_bits.has_value(); })) {
    sending.active_period_ns = std::max(time_ns("GenMsgCycleTimeFast"), time_ns("GenMsgCycleTimeActive"));
    if (sending.active_period_ns == 0 && type.is_if_active()) sending.active_period_ns = cycle_ns;
    // A type such as "CyclicAndIfActive" or "CyclicIfActiveFast" keeps its usual period.
    sending.is_only_if_active =
        type.is_if_active() && sending.active_period_ns != 0 && !type.has({"andifactive", "fast"});
  }
  if (sending.active_period_ns == 0) {
    for (SignalSending& signal : sending.signals) signal.inactive_bits.reset();
  }
  const auto triggers = [](const SignalSending& signal) {
    return signal.trigger != Trigger::kNone || signal.inactive_bits;
  };
  if (message.period_ns == 0 || std::ranges::any_of(sending.signals, triggers))
    sending.least_gap_ns = time_ns("GenMsgDelayTime");
}

void set_bitrates(Dbc& database, const FileSyntax& file, Findings& findings) {
  database.bitrate = bitrate_in("Baudrate", 2'000'000, file, findings);
  database.data_bitrate = bitrate_in("BaudrateCANFD", 20'000'000, file, findings);
}

void warn_of_unused_timing(const Dbc& database, const FileSyntax& file, Findings& findings) {
  std::map<std::string, std::pair<std::size_t, std::vector<std::string>>> uses;
  for (std::size_t index = 0; index < database.messages.size(); ++index) {
    const MessageSyntax& syntax = file.messages[index];
    const auto note = [&](const std::string& what, const Attribute& attribute) {
      uses.try_emplace(what, attribute.line, std::vector<std::string>())
          .first->second.second.push_back(shown(syntax.name));
    };
    Attributes all = syntax.attributes;
    all.insert(file.defaults.begin(), file.defaults.end());
    for (const auto& [name, attribute] : all) {
      // A default fast cycle time is only for the messages that can be active.
      const bool applies = syntax.attributes.contains(name) || !name.starts_with("GenMsgCycleTime");
      if (applies && is_unused_timing(name, database.messages[index]) &&
          parse_number<Number>(attribute.text).value_or(0) != 0)
        note(shown(name), attribute);
    }
    const std::string_view type = file.label(syntax.attributes, "GenMsgSendType");
    if (syntax.attributes.contains("GenMsgSendType") && !SendType(type).is_followed())
      note(fmt::format("the send type \"{}\"", shown(type)), syntax.attributes.at("GenMsgSendType"));
  }
  for (const auto& [what, use] : uses) {
    const std::vector<std::string>& names = use.second;
    findings.warn(use.first,
                  fmt::format("the bus does not follow {}, which message {}{} has", what, names.front(),
                              names.size() == 1 ? "" : fmt::format(" (and {} more)", names.size() - 1)));
  }
}

}  // namespace sils::can::dbc
