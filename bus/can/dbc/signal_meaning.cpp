#include <set>

#include <fmt/format.h>

#include "bus/can/dbc/lexer.hpp"
#include "bus/can/dbc/meaning.hpp"

namespace sils::can::dbc {
namespace {

BitField field_of(const SignalSyntax& syntax) {
  return {static_cast<std::uint16_t>(syntax.start_bit), static_cast<std::uint8_t>(syntax.bit_count),
          syntax.is_big_endian};
}

/// Returns a defect that completes "signal X ...", or "".
std::string layout_defect(const SignalSyntax& syntax, std::size_t message_length) {
  if (syntax.bit_count < 1 || syntax.bit_count > 64)
    return fmt::format("has {} bits, and must have 1 to 64", syntax.bit_count);
  if (is_float(syntax.raw_type) && syntax.bit_count != 8 * size_in_bytes(syntax.raw_type)) {
    return fmt::format("is an {}, but has {} bits", type_name(syntax.raw_type), syntax.bit_count);
  }
  if (syntax.factor == 0) return "has the factor 0";
  const std::size_t length = std::min(message_length, kFdPayloadBytes);
  if (syntax.start_bit / 8 >= length || field_of(syntax).bytes_needed() > length) {
    return fmt::format("({}|{}@{}) reaches past the {} bytes of its {}", syntax.start_bit, syntax.bit_count,
                       syntax.is_big_endian ? 0 : 1, length, length == message_length ? "message" : "frame");
  }
  return {};
}

Conversion conversion_of(const SignalSyntax& syntax) {
  Conversion conversion{Type::kF64, syntax.raw_type, 0, Scaling(syntax.factor, syntax.offset)};
  if (!is_float(syntax.raw_type)) conversion.raw_bits = static_cast<std::uint8_t>(syntax.bit_count);
  const bool needs_own_type =
      syntax.raw_type == Type::kF32 || syntax.bit_count > std::numeric_limits<double>::digits;
  if (conversion.scaling.is_identity() && needs_own_type) conversion.signal_type = syntax.raw_type;
  return conversion;
}

/// If several values have one name, each gets its raw number as a suffix, as in "Reserved_3".
std::vector<EnumEntry> enumeration_of(const std::vector<ValueName>& names, const SignalLayout& layout) {
  std::map<std::string, std::set<std::uint64_t>> bits_by_name;
  std::vector<std::pair<const ValueName*, std::uint64_t>> distinct;
  for (const ValueName& entry : names) {
    const std::optional<std::uint64_t> bits = bits_of_raw(entry.raw, layout);
    if (bits && !entry.name.empty() && bits_by_name[entry.name].insert(*bits).second)
      distinct.emplace_back(&entry, *bits);
  }
  std::vector<EnumEntry> enumeration;
  enumeration.reserve(distinct.size());
  for (const auto& [entry, bits] : distinct) {
    std::string name = entry->name;
    if (bits_by_name[name].size() > 1) {
      name += "_" + format_number(entry->raw);
      while (!bits_by_name.try_emplace(name).second) name += '_';
    }
    enumeration.push_back({std::move(name), to_number(layout.decode(bits), layout.conversion.signal_type)});
  }
  return enumeration;
}

}  // namespace

/// Files give a signed field's raw value either as a number or as its bits, so 255 is -1 in eight bits.
std::optional<std::uint64_t> bits_of_raw(Number raw, const SignalLayout& layout) {
  const Type type = layout.conversion.raw_type;
  const std::optional<Value> value = to_value(raw, type == Type::kI64 && raw >= 0 ? Type::kU64 : type);
  if (!value || type == Type::kF64) return value;
  if (type == Type::kF32) return std::bit_cast<std::uint32_t>(static_cast<float>(raw));
  const std::uint64_t ones = layout.field.all_ones();
  if (raw < integer_range(type, layout.field.bit_count).lowest || raw > ones) return std::nullopt;
  return *value & ones;
}

void add_signal(DbcMessage& message, const SignalSyntax& syntax, const FileSyntax& file, Findings& findings) {
  DbcSignal& signal = message.signals.emplace_back(DbcSignal{{}, syntax.line, syntax.flaw});
  SignalLayout& layout = message.layouts.emplace_back();
  Signal& declaration = signal.declaration;
  declaration.name = long_name(syntax.name, syntax.attributes, "SystemSignalLongSymbol");
  declaration.unit = syntax.unit;
  declaration.description = syntax.comment;
  const auto about = [&](std::string_view cause) {
    return fmt::format("signal {} {}", shown_signal(message, signal), cause);
  };
  if (const std::string flaw = layout_defect(syntax, message.length); !flaw.empty()) {
    findings.reject(signal, signal.line, about(flaw));
  }
  if (!signal.flaw.empty()) return;

  layout.field = field_of(syntax);
  layout.conversion = conversion_of(syntax);
  if (const Attribute* start = file.find(syntax.attributes, "GenSigStartValue")) {
    const std::optional<Number> raw = parse_number<Number>(start->text);
    const std::optional<std::uint64_t> bits = raw ? bits_of_raw(*raw, layout) : std::nullopt;
    layout.start_bits = bits.value_or(0);
    // One default cannot fit every field, so only the signal's own start value causes a warning.
    if (!bits && syntax.attributes.contains("GenSigStartValue")) {
      findings.warn(start->line,
                    about(fmt::format("cannot represent the raw start value {}, so it starts at raw 0",
                                      shown(start->text))));
    }
  }
  declaration.type = layout.conversion.signal_type;
  declaration.initial = layout.decode(layout.start_bits);
  if (const double half_step = layout.conversion.half_raw_step(); half_step != 0)
    declaration.tolerance = half_step;
  if (!set_range(declaration, layout, syntax)) {
    findings.warn(signal.line, about(fmt::format(
                                   "cannot represent any value of its range [{}|{}], so the range is ignored",
                                   syntax.min, syntax.max)));
  }
  declaration.enumeration = enumeration_of(syntax.value_names, layout);
  const auto misfit = std::ranges::find_if(
      syntax.value_names, [&](const ValueName& entry) { return !bits_of_raw(entry.raw, layout); });
  if (misfit != syntax.value_names.end()) {
    findings.warn(syntax.value_names_line,
                  about(fmt::format("cannot represent the raw value {}; the names of such values are ignored",
                                    format_number(misfit->raw))));
  }
}

}  // namespace sils::can::dbc
