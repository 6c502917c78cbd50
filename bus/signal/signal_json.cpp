#include "bus/signal/signal_json.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace sils::inline signal {
namespace {

using Kind = JsonNode::Kind;

std::string describe_type_error(Number number, const Signal& signal) {
  std::string text = fmt::format(R"({} does not fit "{}", whose type is {})", format_number(number),
                                 signal.name, type_name(signal.type));
  if (is_float(signal.type)) return text;
  const IntegerRange range = integer_range(signal.type);
  return fmt::format("{} (whole numbers from {} to {})", text, range.lowest, range.highest);
}

void read_enumeration(const JsonNode& declaration, Signal& signal) {
  for (const JsonNode& entry : declaration.members_at("enum")) {
    if (!to_value(entry.number(), signal.type)) entry.fail(describe_type_error(entry.number(), signal));
    signal.enumeration.push_back({entry.key(), round_literal(entry.number(), signal.type)});
  }
}

}  // namespace

SignalCatalog::SignalCatalog(std::span<const JsonNode> declarations, std::string owner)
    : owner_(std::move(owner)) {
  for (const JsonNode& declaration : declarations) {
    check_declared_name(declaration.key(), declaration);
    const Signal signal = read_signal(declaration, declaration.key());
    // A start value in a DBC file may be outside its range, but an initial value in a target must not be.
    if (const JsonNode* initial = declaration.find("initial"))
      static_cast<void>(read_value(*initial, signal));
    add(signal);
  }
}

void SignalCatalog::add(Signal signal) {
  ids_.emplace(signal.name, size());
  signals_.push_back(std::move(signal));
}

std::optional<SignalId> SignalCatalog::find(const std::string& name) const {
  const auto found = ids_.find(name);
  return found == ids_.end() ? std::nullopt : std::optional(found->second);
}

SignalId SignalCatalog::require(const std::string& name, const JsonNode& where) const {
  if (const auto id = find(name)) return *id;
  where.fail(describe_missing(name));
}

std::string SignalCatalog::describe_missing(const std::string& name) const {
  if (const auto cause = explainer_ ? explainer_(name) : std::nullopt) return *cause;
  return fmt::format("no signal \"{}\" in {}{}", name, owner_, suggestion(name, names_of(signals_)));
}

Signal read_signal(const JsonNode& declaration, std::string name) {
  declaration.allow_keys({"type", "initial", "unit", "min", "max", "enum", "tolerance", "description"});
  Signal signal;
  signal.name = std::move(name);
  signal.type = static_cast<Type>(declaration.at("type").choice(type_names(), "type"));
  signal.unit = declaration.string_at("unit");
  signal.description = declaration.string_at("description");
  read_enumeration(declaration, signal);
  if (const JsonNode* min = declaration.find("min")) signal.min = round_literal(min->number(), signal.type);
  if (const JsonNode* max = declaration.find("max")) {
    signal.max = round_literal(max->number(), signal.type);
    if (signal.min && *signal.min > *signal.max) max->fail(R"("max" is below "min")");
  }
  if (const JsonNode* tolerance = declaration.find("tolerance")) {
    signal.tolerance = read_nonnegative(*tolerance);
  }
  if (const JsonNode* initial = declaration.find("initial"))
    signal.initial = read_unbounded_value(*initial, signal);
  return signal;
}

void check_declared_name(const std::string& name, const JsonNode& where) {
  if (name.empty()) where.fail("a name must not be empty");
  if (name.find('.') != std::string::npos) {
    where.fail(fmt::format("the name \"{}\" contains a dot, which is reserved for component.path", name));
  }
  if (std::ranges::any_of(name, [](unsigned char letter) { return letter < ' '; })) {
    where.fail("a name cannot contain a control character");
  }
}

Number read_literal(const JsonNode& node, const Signal& signal) {
  if (node.is(Kind::kBoolean)) return node.boolean() ? 1 : 0;
  if (node.is(Kind::kNumber)) return node.number();
  if (!node.is(Kind::kString) || signal.enumeration.empty()) {
    node.fail_expected(fmt::format("a number for \"{}\"", signal.name));
  }
  for (const EnumEntry& entry : signal.enumeration) {
    if (entry.name == node.string()) return entry.value;
  }
  node.fail(fmt::format(R"("{}" has no enum name "{}"{})", signal.name, node.string(),
                        suggestion_or_list(node.string(), names_of(signal.enumeration))));
}

std::optional<std::string> refuse_value(Number number, const Signal& signal) {
  if (!to_value(number, signal.type)) return describe_type_error(number, signal);
  const Number rounded = round_literal(number, signal.type);
  const auto outside = [&](std::string_view side, Number bound) {
    return fmt::format(R"({} is outside the range of "{}", whose {} is {})", format_number(number),
                       signal.name, side, format_number(bound));
  };
  if (signal.min == kAboveZero && rounded <= 0) return fmt::format("\"{}\" must be above 0", signal.name);
  if (signal.min && (std::isnan(rounded) || rounded < *signal.min)) return outside("minimum", *signal.min);
  if (signal.max && (std::isnan(rounded) || rounded > *signal.max)) return outside("maximum", *signal.max);
  return std::nullopt;
}

Value read_value(const JsonNode& node, const Signal& signal) {
  const Number number = read_literal(node, signal);
  if (const auto error = refuse_value(number, signal)) node.fail(*error);
  return to_value(number, signal.type).value_or(0);
}

Value read_unbounded_value(const JsonNode& node, const Signal& signal) {
  if (node.is(Kind::kString) && is_float(signal.type)) {
    using Limits = std::numeric_limits<double>;
    if (node.string() == "NaN") return from_double(Limits::quiet_NaN());
    if (node.string() == "inf") return from_double(Limits::infinity());
    if (node.string() == "-inf") return from_double(-Limits::infinity());
  }
  const Number number = read_literal(node, signal);
  if (const auto value = to_value(number, signal.type)) return *value;
  node.fail(describe_type_error(number, signal));
}

double read_nonnegative(const JsonNode& node) {
  if (node.number() < 0) node.fail_expected("a number that is not negative");
  return node.real();
}

std::uint64_t read_hexadecimal(const JsonNode& node, std::int64_t highest, std::string_view example) {
  if (!node.is(Kind::kString)) return static_cast<std::uint64_t>(node.integer(0, highest));
  const std::string_view text = node.string();
  std::uint64_t number = 0;
  const bool is_hexadecimal = (text.starts_with("0x") || text.starts_with("0X")) &&
                              std::from_chars(text.begin() + 2, text.end(), number, 16) ==
                                  std::from_chars_result{text.end(), std::errc()};
  if (!is_hexadecimal || number > static_cast<std::uint64_t>(highest)) {
    node.fail_expected(fmt::format("a hexadecimal number such as \"{}\", up to {:#x}", example, highest));
  }
  return number;
}

Scaling read_scaling(const JsonNode& object) {
  const JsonNode* factor = object.find("factor");
  const JsonNode* offset = object.find("offset");
  if (factor != nullptr && factor->real() == 0) factor->fail("the factor must not be 0");
  return {factor != nullptr ? factor->real() : 1, offset != nullptr ? offset->real() : 0};
}

std::optional<std::int64_t> nanoseconds_from(Number seconds) {
  // Rounding the product to a double first cancels the rounding error of the literal, even for long times.
  const auto nanoseconds = static_cast<double>(seconds * kNanosecondsPerSecond);
  if (std::isnan(nanoseconds) || std::fabs(nanoseconds) > static_cast<double>(kLongestTimeNs)) {
    return std::nullopt;
  }
  return std::llround(nanoseconds);
}

std::int64_t read_nanoseconds(const JsonNode& seconds) {
  if (const auto nanoseconds = nanoseconds_from(seconds.number())) return *nanoseconds;
  seconds.fail_expected(fmt::format("at most {} seconds", kLongestTimeNs / kNanosecondsPerSecond));
}

Tick whole_ticks(Number seconds, TimeBase time, const Origin& where) {
  const std::optional<std::int64_t> nanoseconds = nanoseconds_from(seconds);
  if (!nanoseconds) where.fail(fmt::format("the time {} s is out of range", format_number(seconds)));
  const Tick ticks = *nanoseconds / time.step_ns;
  if (*nanoseconds % time.step_ns == 0) return ticks;
  const Tick below = *nanoseconds < 0 ? ticks - 1 : ticks;
  where.fail(fmt::format("{} s is not a whole number of {} s ticks; use {} or {}", format_number(seconds),
                         format_number(time.seconds(1)), format_number(time.seconds(below)),
                         format_number(time.seconds(below + 1))));
}

Tick read_signed_ticks(const JsonNode& seconds, TimeBase time) {
  const std::int64_t nanoseconds = read_nanoseconds(seconds);
  // Finding the place costs more than reading the time.
  return nanoseconds % time.step_ns == 0 ? nanoseconds / time.step_ns
                                         : whole_ticks(seconds.number(), time, seconds.origin());
}

Tick read_ticks(const JsonNode& seconds, TimeBase time) {
  if (seconds.number() < 0) seconds.fail_expected("a time that is not negative");
  return read_signed_ticks(seconds, time);
}

int check_format(const JsonNode& root, int newest) {
  const JsonNode* format = root.find("format");
  if (format == nullptr) return 1;
  for (int known = 1; known <= newest; ++known) {
    if (format->number() == known) return known;
  }
  format->fail(fmt::format("this version of sils reads format {}, not {}",
                           newest == 1 ? "1" : fmt::format("1 to {}", newest),
                           format_number(format->number())));
}

Json declaration_json(const Signal& signal) {
  const bool whole = !is_float(signal.type);
  Json json = {{"type", type_name(signal.type)}};
  if (signal.initial != 0) json["initial"] = number_json(to_number(signal.initial, signal.type), whole);
  if (!signal.unit.empty()) json["unit"] = signal.unit;
  if (signal.min && std::isfinite(*signal.min)) json["min"] = number_json(*signal.min, whole);
  if (signal.max && std::isfinite(*signal.max)) json["max"] = number_json(*signal.max, whole);
  if (signal.tolerance) json["tolerance"] = *signal.tolerance;
  for (const EnumEntry& entry : signal.enumeration) json["enum"][entry.name] = number_json(entry.value, true);
  if (!signal.description.empty()) json["description"] = signal.description;
  return json;
}

}  // namespace sils::inline signal
