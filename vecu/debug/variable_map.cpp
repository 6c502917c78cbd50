#include "vecu/debug/variable_map.hpp"

#include <algorithm>

#include <dwarf.h>
#include <fmt/format.h>

namespace sils::debug {
namespace {

using Bits = VariableMap::Bits;

bool holds(std::uint64_t first, std::uint64_t count, Bits bits) {
  return bits.first >= first && bits.first + bits.count <= first + count;
}

/// Returns the smallest part inside `part` that holds the bits, which count from the start of the whole
/// object.
VariablePart narrowed(const VariablePart& part, Bits bits) {
  const auto start = static_cast<std::uint64_t>(part.first_bit);
  std::optional<VariablePart> best;
  const auto try_inside = [&](const std::string& step, const CType& type, std::uint64_t first,
                              std::uint64_t count) {
    if (!holds(first, count, bits)) return;
    // Several members of a union hold the bits, and the code has probably named the one that fits best.
    const VariablePart inner =
        narrowed({part.path + step, type, static_cast<std::int64_t>(first), count}, bits);
    const auto misfit = [](const VariablePart& own) { return std::pair(own.bit_count, !own.type.scalar()); };
    if (!best || misfit(inner) < misfit(*best)) best = inner;
  };
  if (part.type.kind() == CType::Kind::kArray) {
    const std::uint64_t width = 8 * part.type.element().size();
    const std::uint64_t index = width != 0 ? (bits.first - start) / width : 0;
    try_inside(fmt::format("[{}]", index), part.type.element(), start + (index * width), width);
  }
  for (const CMember& member : part.type.members()) {
    try_inside(fmt::format(".{}", member.name), member.type, start + member.offset_bits,
               member.bit_count != 0 ? member.bit_count : 8 * member.type.size());
  }
  return best.value_or(part);
}

/// `into` is the distance from the start of the variable to the address.
std::optional<VariablePart> part_of_variable(const Definition& variable, std::uint64_t into, Bits bits) {
  auto part =
      part_of(std::string(variable.name), CType::of(variable.die), {(8 * into) + bits.first, bits.count});
  if (!part) return part;
  part->first_bit -= static_cast<std::int64_t>(8 * into);
  part->origin = variable.origin();
  return part;
}

std::optional<Dwarf_Op> only_operation(const Die& die, unsigned name) {
  Dwarf_Attribute attribute{};
  Dwarf_Op* operations = nullptr;
  std::size_t count = 0;
  if (dwarf_getlocation(dwarf_attr(die.raw(), name, &attribute), &operations, &count) != 0 || count != 1)
    return std::nullopt;
  return *operations;
}

/// `offset` counts from the frame base of the debug info.
std::optional<VariablePart> find_local(const Die& scope, std::int64_t offset, Bits bits) {
  for (const Die& child : scope.children()) {
    if (child.tag() == DW_TAG_lexical_block || child.tag() == DW_TAG_inlined_subroutine) {
      if (auto part = find_local(child, offset, bits)) return part;
      continue;
    }
    const std::optional<Dwarf_Op> place = only_operation(child, DW_AT_location);
    if (!place || place->atom != DW_OP_fbreg || child.name().empty()) continue;
    const std::int64_t into = offset - static_cast<std::int64_t>(place->number);
    if (into < 0) continue;
    if (auto part = part_of_variable({child, child.name()}, static_cast<std::uint64_t>(into), bits))
      return part;
  }
  return std::nullopt;
}

}  // namespace

std::optional<VariablePart> part_of(std::string name, const CType& type, Bits bits) {
  const VariablePart part{std::move(name), type, 0, 8 * type.size()};
  if (!holds(0, part.bit_count, bits)) return std::nullopt;
  return narrowed(part, bits);
}

VariableMap::VariableMap(const DebugIndex& index) {
  for (const Definition& variable : index.variables) {
    if (!variable.addresses.empty()) variables_.emplace(variable.addresses.front(), &variable);
  }
  for (const Definition& function : index.functions) {
    for (const std::uint64_t start : function.addresses) functions_.emplace(start, &function);
  }
}

std::optional<VariablePart> VariableMap::at(std::uint64_t offset, Bits bits) const {
  const auto after = variables_.upper_bound(offset + (bits.first / 8));
  if (after == variables_.begin()) return std::nullopt;
  const auto& [start, variable] = *std::prev(after);
  // The address may be that of a word in which the variable starts later.
  const std::uint64_t skipped = start > offset ? 8 * (start - offset) : 0;
  auto part =
      part_of_variable(*variable, start > offset ? 0 : offset - start, {bits.first - skipped, bits.count});
  if (part) part->first_bit += static_cast<std::int64_t>(skipped);
  return part;
}

std::optional<VariablePart> VariableMap::in_frame(std::uint64_t function, std::int64_t offset,
                                                  Bits bits) const {
  const Definition* found = function_at(function);
  if (found == nullptr || !found->body) return std::nullopt;
  const std::optional<Dwarf_Op> base = only_operation(*found->body, DW_AT_frame_base);
  Dwarf_Die unit{};
  std::uint8_t word = 0;
  if (!base || dwarf_diecu(found->body->raw(), &unit, &word, nullptr) == nullptr) return std::nullopt;
  // GCC counts from above the return address and the saved frame pointer, and clang from the frame pointer.
  const std::int64_t above = base->atom == DW_OP_call_frame_cfa ? 2 * word : 0;
  const auto skipped = static_cast<std::int64_t>(bits.first / 8);
  auto part = find_local(*found->body, offset + skipped - above, {bits.first % 8, bits.count});
  if (!part) return part;
  part->first_bit += 8 * skipped;
  part->is_local = true;
  return part;
}

const Definition* VariableMap::function_at(std::uint64_t offset) const {
  const auto found = functions_.find(offset);
  return found != functions_.end() ? found->second : nullptr;
}

}  // namespace sils::debug
