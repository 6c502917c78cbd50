#include "harness/run/why/skipped_finder.hpp"

#include <set>

namespace sils::run {
namespace {

bool could_change(const flow::SkippedWrite& write, const Sources::Unchanged& place) {
  const int shift = 8 * static_cast<std::int32_t>(write.address - place.address);
  const flow::Bits bits = flow::shifted(observe::mask_of(write.size), shift) & place.bits;
  if (!write.value || !place.value || write.size > 8) return bits != 0;
  return ((flow::shifted(*write.value, shift) ^ *place.value) & bits) != 0;
}

std::optional<Obstacle> obstacle_of(const flow::Graph& graph, const flow::SkippedWrite& write,
                                    const Sources::Unchanged& place, Focus focus) {
  if (!write.decisions) return Obstacle{&write};
  const std::vector<flow::NodeId>& all = graph.decisions[*write.decisions];
  const auto first = std::ranges::upper_bound(all, place.after);
  const auto end = std::ranges::lower_bound(all, place.before);
  if (first >= end) return std::nullopt;
  const auto triggered = focus.starts_with_trigger ? std::lower_bound(first, end, focus.since) : end;
  return Obstacle{&write, {first, end}, *std::min(triggered, std::prev(end))};
}

}  // namespace

std::vector<Obstacle> find_obstacles(const flow::Graph& graph, const Sources::Unchanged& place, Focus focus) {
  std::vector<Obstacle> obstacles;
  const auto& skipped = graph.ecus[place.component].skipped;
  for (const std::uint32_t word : std::set{place.address / 8, (place.address + 7) / 8}) {
    const auto found = skipped.find(word);
    if (found == skipped.end()) continue;
    for (const flow::SkippedWrite& write : found->second) {
      if (!could_change(write, place)) continue;
      if (const std::optional<Obstacle> obstacle = obstacle_of(graph, write, place, focus))
        obstacles.push_back(*obstacle);
    }
  }
  std::ranges::stable_sort(obstacles, {}, [&](const Obstacle& own) {
    const bool is_early = own.example < focus.since;
    const std::int64_t time =
        focus.starts_with_trigger && !is_early ? own.example : -std::int64_t{own.example};
    return std::tuple(own.write->instruction, is_early, own.write->depth, time);
  });
  for (std::size_t index = 0; index < obstacles.size(); ++index) {
    obstacles[index].is_nearest =
        index == 0 || obstacles[index - 1].write->instruction != obstacles[index].write->instruction;
  }
  return obstacles;
}

}  // namespace sils::run
