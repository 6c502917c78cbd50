#include "bus/can/runtime/message_index.hpp"

#include "bus/can/runtime/j1939.hpp"

namespace sils::can {
namespace {

/// A DBC file has the null address or the global address where any address is allowed.
int rate_address(std::uint8_t described, std::uint8_t actual) {
  if (described == actual) return 2;
  return described >= j1939::kNullAddress ? 1 : 0;
}

}  // namespace

void MessageIndex::add(std::uint32_t message, std::uint32_t key, bool is_j1939) {
  by_key_.emplace(key, message);
  if (is_j1939) by_group_.emplace(j1939::group_of(key), Entry{message, key});
}

std::uint32_t MessageIndex::find(std::uint32_t key) const {
  if (const auto exact = by_key_.find(key); exact != by_key_.end()) return exact->second;
  if ((key & kExtendedIdFlag) == 0 || j1939::is_transport(key)) return kNoMessage;
  std::uint32_t best = kNoMessage;
  int best_rate = -1;
  for (auto [entry, end] = by_group_.equal_range(j1939::group_of(key)); entry != end; ++entry) {
    const std::uint32_t described = entry->second.key;
    const int rate = (3 * rate_address(j1939::source_of(described), j1939::source_of(key))) +
                     rate_address(j1939::destination_of(described), j1939::destination_of(key));
    if (rate >= best_rate) best = rate == best_rate ? kNoMessage : entry->second.message;
    best_rate = std::max(best_rate, rate);
  }
  return best;
}

}  // namespace sils::can
