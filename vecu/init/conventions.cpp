#include "vecu/init/conventions.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

#include <boost/algorithm/string/case_conv.hpp>

#include "bus/base/csv_table.hpp"
#include "bus/base/text.hpp"
#include "bus/signal/signal_json.hpp"

namespace sils::init {
namespace {

using Words = std::vector<std::string>;
using Choices = std::initializer_list<std::string_view>;

bool is_name_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// Splits "BLDC_doStep10ms" into bldc, do, step, 10 and ms.
Words words_of(std::string_view name) {
  Words words;
  unsigned char before = '_';
  for (const char raw : name) {
    const auto letter = static_cast<unsigned char>(raw);
    const bool starts_word = before == '_' || (std::isupper(letter) != 0 && std::isupper(before) == 0) ||
                             (std::isdigit(letter) != 0) != (std::isdigit(before) != 0);
    if (letter != '_' && starts_word) words.emplace_back();
    if (letter != '_') words.back() += static_cast<char>(std::tolower(letter));
    before = letter;
  }
  return words;
}

bool has_word(const Words& words, Choices choices) {
  return std::ranges::find_first_of(words, choices) != words.end();
}

bool has_prefix(std::string_view name, Choices prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

/// Calls `test` with the text before and after each whole-word mention, until it returns true.
bool any_mention(std::string_view name, std::string_view source, const auto& test) {
  for (std::size_t at = source.find(name); at != std::string_view::npos; at = source.find(name, at + 1)) {
    const std::string_view before = source.substr(0, at);
    const std::string_view after = source.substr(at + name.size());
    const bool is_whole = (before.empty() || (!is_name_letter(before.back()) && before.back() != '.')) &&
                          (after.empty() || !is_name_letter(after.front()));
    if (is_whole && test(trim(before), trim(after))) return true;
  }
  return false;
}

std::string_view skip_indices(std::string_view text) {
  while (text.starts_with('[') && text.find(']') != std::string_view::npos)
    text = trim(text.substr(text.find(']') + 1));
  return text;
}

/// A name that follows a type, or a comma at the top level, is being declared.
bool is_declaration(std::string_view before) {
  if (before.empty()) return false;
  return before.back() == ',' ||
         (is_name_letter(before.back()) && !before.ends_with("else") && !before.ends_with("return"));
}

bool is_assignment(std::string_view after) { return after.starts_with('=') && !after.starts_with("=="); }

std::optional<std::int64_t> take_seconds(std::string_view& text) {
  const std::size_t end = std::min(text.find('s'), text.size());
  const std::optional<Number> seconds = parse_decimal(std::string(trim(text.substr(0, end))), '.');
  text.remove_prefix(std::min(end + 2, text.size()));
  return seconds ? nanoseconds_from(*seconds) : std::nullopt;
}

std::optional<ProcessorAction> delay_of(std::string_view function, const Words& words) {
  const bool has_unit = has_word(words, {"ms", "us", "s", "milliseconds", "microseconds", "seconds"});
  if (!has_word(words, {"delay", "sleep", "usleep", "msleep", "udelay", "mdelay"}) &&
      !(has_unit && has_word(words, {"wait"})))
    return std::nullopt;
  // Such a delay is shorter than a tick.
  if (has_word(words, {"cycles", "loop", "loops", "nop", "nops"})) return ProcessorAction();
  if (has_word(words, {"us", "microseconds", "usleep", "udelay"})) return ProcessorAction{{}, "us"};
  return ProcessorAction{{}, function == "sleep" || has_word(words, {"s", "seconds"}) ? "s" : "ms"};
}

}  // namespace

EntryKind entry_kind(std::string_view function) {
  const Words words = words_of(function);
  if (function == "main" || has_prefix(function, {"rt_", "rtIs", "rtGet", "operator", "~"}) ||
      has_word(words, {"terminate", "deinit", "shutdown"})) {
    return EntryKind::kIgnored;
  }
  if (has_prefix(function, {"get_", "set_", "is_"})) return EntryKind::kUnknown;
  if (has_word(words, {"init", "initialize", "initialise", "restart", "setup"})) return EntryKind::kInit;
  if (has_word(words, {"reset"})) return EntryKind::kReset;
  const bool is_step = has_word(words, {"step", "run", "runnable", "update", "task", "cyclic", "cycle",
                                        "periodic", "tick", "execute", "loop", "main", "ms"});
  return is_step ? EntryKind::kStep : EntryKind::kUnknown;
}

std::optional<Side> side_of(std::string_view variable, std::string_view type) {
  if (variable.ends_with("_U") || has_prefix(variable, {"rtU", "inC"}) ||
      has_prefix(type, {"ExtU", "ExternalInputs", "inC_"})) {
    return Side::kInput;
  }
  if (variable.ends_with("_Y") || has_prefix(variable, {"rtY", "outC"}) ||
      has_prefix(type, {"ExtY", "ExternalOutputs", "outC_"})) {
    return Side::kOutput;
  }
  for (const std::string_view name : {variable, type}) {
    const Words words = words_of(name);
    const bool says_in = has_word(words, {"in", "input", "inputs", "inport"});
    const bool says_out = has_word(words, {"out", "output", "outputs", "outport"});
    if (says_in != says_out) return says_in ? Side::kInput : Side::kOutput;
  }
  return std::nullopt;
}

bool is_internal_member(std::string_view member) {
  return member == "init" || has_prefix(member, {"_", "Context_", "mem_", "rem_"});
}

std::optional<TaskTiming> timing_of(std::string_view function, std::string_view source) {
  std::optional<TaskTiming> timing;
  any_mention(function, source, [&](std::string_view /*before*/, std::string_view after) {
    constexpr std::string_view kComment = "Sample time: [";
    const std::size_t comment = after.substr(0, after.find_first_of("{;")).find(kComment);
    if (comment == std::string_view::npos) return false;
    after.remove_prefix(comment + kComment.size());
    const auto period = take_seconds(after);
    const auto offset = take_seconds(after);
    if (period && offset && *offset >= 0 && *offset < *period) timing = {*period, *offset};
    return timing.has_value();
  });
  const Words words = words_of(function);
  for (std::size_t index = 1; index < words.size() && !timing; ++index) {
    const std::optional<Number> count = parse_decimal(words[index - 1], '.');
    if (!count || *count == 0 || !has_word({words[index]}, {"ms", "us"})) continue;
    if (const auto period = nanoseconds_from(*count / (words[index] == "ms" ? 1'000 : 1'000'000)))
      timing = {*period, 0};
  }
  return timing;
}

Access access_of(std::string_view function) {
  for (const std::string_view prefix :
       {"Rte_Read_", "Rte_IRead_", "Rte_DRead_", "Rte_Receive_", "get_", "read_", "Get", "Read"}) {
    if (function.starts_with(prefix) && function != prefix)
      return {Side::kInput, std::string(function.substr(prefix.size()))};
  }
  for (const std::string_view prefix :
       {"Rte_Write_", "Rte_IWrite_", "Rte_Send_", "set_", "write_", "Set", "Write"}) {
    if (function.starts_with(prefix) && function != prefix)
      return {Side::kOutput, std::string(function.substr(prefix.size()))};
  }
  const Words words = words_of(function);
  Access access{std::nullopt, std::string(function)};
  if (has_word(words, {"get", "read"})) access.side = Side::kInput;
  if (has_word(words, {"set", "write", "put", "send"})) access.side = Side::kOutput;
  return access;
}

std::optional<std::string> time_unit_of(std::string_view function) {
  const Words words = words_of(function);
  if (function.starts_with("Rte_") ||
      !has_word(words, {"time", "timer", "tick", "ticks", "clock", "now", "millis", "micros", "uptime"})) {
    return std::nullopt;
  }
  if (has_word(words, {"us", "micros", "microsecond", "microseconds"})) return "us";
  return function == "time" || has_word(words, {"s", "seconds"}) ? "s" : "ms";
}

HandlerKind handler_kind(std::string_view function) {
  const Words words = words_of(function);
  const std::string letters = boost::algorithm::to_lower_copy(std::string(function));
  const bool is_handler = has_word(words, {"isr", "vect", "vector", "irqhandler"}) ||
                          function == "SysTick_Handler" ||
                          ((contains(letters, "irq") || has_word(words, {"interrupt"})) &&
                           !has_word(words, {"enable", "disable", "on", "off", "init", "setup", "clear",
                                             "lock", "unlock", "flag", "get", "set", "config"}));
  if (!is_handler || has_prefix(function, {"HAL_", "LL_", "NVIC_", "__NVIC_", "__disable", "__enable"}))
    return HandlerKind::kNone;
  const bool is_periodic =
      contains(letters, "systick") ||
      has_word(words, {"tim", "timer", "tmr", "tick", "pit", "rtc", "tau", "adc", "pwm", "periodic"});
  return is_periodic ? HandlerKind::kPeriodic : HandlerKind::kOther;
}

std::optional<ProcessorAction> processor_action_of(std::string_view function, std::size_t parameter_count) {
  const Words words = words_of(function);
  if (parameter_count == 1) return delay_of(function, words);
  if (function == "asm_wdr") return ProcessorAction();
  if (parameter_count != 0 || has_word(words, {"watchdog", "wdt", "wdg", "is", "get"})) return std::nullopt;
  const bool is_about_interrupts =
      has_word(words, {"irq", "irqs", "interrupt", "interrupts", "int", "ints", "critical"});
  if (has_word(words, {"idle", "sleep", "wfi", "halt"}) || (is_about_interrupts && has_word(words, {"wait"})))
    return ProcessorAction{{.waits_for_interrupt = true}};
  if (has_word(words, {"cli", "di"}) || function == "noInterrupts" ||
      (is_about_interrupts && has_word(words, {"disable", "off", "lock", "enter", "mask"})))
    return ProcessorAction{{false}};
  if (has_word(words, {"sei", "ei"}) || function == "interrupts" ||
      (is_about_interrupts && has_word(words, {"enable", "on", "unlock", "exit", "leave", "unmask"})))
    return ProcessorAction{{true}};
  const bool resets =
      has_word(words, {"reboot"}) || (has_word(words, {"reset", "restart"}) &&
                                      has_word(words, {"system", "sys", "cpu", "mcu", "soft", "software"}));
  return resets ? std::optional(ProcessorAction{{.resets = true}}) : std::nullopt;
}

bool defines_main(std::string_view source) {
  return any_mention("main", source, [](std::string_view /*before*/, std::string_view after) {
    return after.starts_with('(');
  });
}

bool is_written(std::string_view path, std::string_view source) {
  return any_mention(
      path.substr(0, path.find('[')), source, [](std::string_view before, std::string_view after) {
        after = skip_indices(after);
        if (before.ends_with("++") || before.ends_with("--") || before.ends_with("(&") ||
            before.ends_with(", &"))
          return true;
        if (has_prefix(after, {"++", "--", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "<<=", ">>="}))
          return true;
        return is_assignment(after) && !is_declaration(before);
      });
}

bool is_preset(std::string_view variable, std::string_view source) {
  return any_mention(variable, source, [](std::string_view before, std::string_view after) {
    after = skip_indices(after);
    if (!is_declaration(before) || !is_assignment(after)) return false;
    const std::string_view value =
        trim(after.substr(1, after.find_first_of(after.find('{') < after.find(',') ? ";" : ",;") - 1));
    return value != "false" && value.find_first_not_of("0.{}, \t\r\nfFuUlL") != std::string_view::npos;
  });
}

}  // namespace sils::init
