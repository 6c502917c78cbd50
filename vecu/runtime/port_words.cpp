#include "vecu/runtime/port_words.hpp"

#include <algorithm>

namespace sils::runtime {
namespace {

constexpr unsigned kWordBytes = sizeof(std::uint64_t);

struct PortGroup {
  std::span<const EcuBinding* const> bindings;
  unsigned bytes = 0;
};

/// Returns the longest start of the list that has no gap and is exactly a word.
PortGroup first_group(std::span<const EcuBinding* const> bindings, const EcuMemory& memory) {
  const std::byte* start = memory.start_of(bindings.front()->location);
  PortGroup group;
  unsigned bytes = 0;
  for (std::size_t index = 0; index < bindings.size(); ++index) {
    if (memory.start_of(bindings[index]->location) != start + bytes) break;
    bytes += size_in_bytes(bindings[index]->location.type);
    if (bytes > kWordBytes) break;
    if (std::has_single_bit(bytes)) group = {bindings.first(index + 1), bytes};
  }
  return group;
}

}  // namespace

PortWords::PortWords(std::vector<const EcuBinding*> bindings, const EcuMemory& memory) {
  std::ranges::stable_sort(bindings, {},
                           [&](const EcuBinding* binding) { return memory.start_of(binding->location); });
  std::vector<PortGroup> groups;
  for (std::span<const EcuBinding* const> rest = bindings; !rest.empty();
       rest = rest.subspan(groups.back().bindings.size()))
    groups.push_back(first_group(rest, memory));
  ports_.reserve(bindings.size());
  unsigned word_bytes = kWordBytes;
  for (std::size_t& end : ends_) {
    for (const PortGroup& group : groups) {
      if (group.bytes != word_bytes) continue;
      unsigned shift = 0;
      for (const EcuBinding* binding : group.bindings) {
        const unsigned bytes = size_in_bytes(binding->location.type);
        ports_by_byte_.insert(ports_by_byte_.end(), bytes, static_cast<std::uint32_t>(ports_.size()));
        ports_.push_back({binding->link, binding, static_cast<std::uint32_t>(words_.size()), shift,
                          (~std::uint64_t{0} >> (8 * (kWordBytes - bytes))) << shift});
        shift += 8 * bytes;
      }
      words_.push_back({memory.start_of(group.bindings.front()->location)});
      ports_by_byte_.resize(words_.size() * kWordBytes);
    }
    end = words_.size();
    word_bytes /= 2;
  }
}

}  // namespace sils::runtime
