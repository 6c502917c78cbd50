#include "vecu/spec/memory_spec.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace sils::spec {

std::uint64_t read_memory_number(const JsonNode& node) {
  return read_hexadecimal(node, std::int64_t{1} << 47U, "0x40000000");
}

runtime::RegisterRange read_register_range(const JsonNode& node, const EcuSpec& spec) {
  constexpr std::uint64_t kLargestSize = std::uint64_t{1} << 26U;
  node.allow_keys({"address", "size"});
  const runtime::RegisterRange range{read_memory_number(node.at("address")),
                                     read_memory_number(node.at("size"))};
  if (range.address < runtime::kLowestRegister) node.at("address").fail(runtime::kLowAddressAdvice);
  if (range.size == 0 || range.size > kLargestSize)
    node.at("size").fail_expected("a size from 1 byte to 64 MiB");
  if (spec.recipe.profile.data_model == build::DataModel::kIlp32 &&
      range.address + range.size > std::uint64_t{1} << 32U) {
    node.fail("this range cannot be addressed with 32-bit pointers");
  }
  for (const runtime::RegisterRange& other : spec.registers) {
    if (range.overlaps(other)) node.fail(fmt::format("this range overlaps the one at {:#x}", other.address));
  }
  return range;
}

runtime::Location read_register(const JsonNode& node, std::span<const runtime::RegisterRange> mapped) {
  runtime::Location location;
  location.base = runtime::Location::Base::kAbsolute;
  location.offset = read_memory_number(node.at("address"));
  location.type = static_cast<Type>(node.at("type").choice(type_names(), "type"));
  location.path = fmt::format("{:#x}", location.offset);
  if (location.offset < runtime::kLowestRegister) node.at("address").fail(runtime::kLowAddressAdvice);
  const unsigned size = size_in_bytes(location.type);
  const auto holds_it = [&](const runtime::RegisterRange& range) {
    return location.offset >= range.address && location.offset + size <= range.address + range.size;
  };
  if (std::ranges::none_of(mapped, holds_it)) {
    node.at("address").fail(
        fmt::format("the {} bytes at {} are not within a range of \"memory\"", size, location.path));
  }
  const JsonNode* bits = node.find("bits");
  if (node.find("bit") == nullptr && bits == nullptr) return location;
  if (is_float(location.type)) node.at("type").fail_expected("an integer type, since bits are named");
  const std::int64_t width = std::int64_t{8} * size;
  const std::int64_t first = node.at("bit").integer(0, width - 1);
  location.offset += static_cast<std::uint64_t>(first / 8);
  location.bit_offset = static_cast<std::uint8_t>(first % 8);
  location.bit_count = static_cast<std::uint8_t>(bits != nullptr ? bits->integer(1, width - first) : 1);
  return location;
}

}  // namespace sils::spec
