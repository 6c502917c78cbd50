#include "harness/adequacy/races/candidates.hpp"

#include <bit>
#include <set>

namespace sils::adequacy {
namespace {

/// A candidate with a conflict also gets runs with several pre-emptions: at least this many, and one in so
/// many.
constexpr std::size_t kCombinations = 8;

/// Sorts by `order`, and returns the position of each arrival among those of its `group`.
std::vector<std::size_t> rank_in_groups(std::vector<Arrival>& arrivals, const auto& group,
                                        const auto& order) {
  std::ranges::stable_sort(arrivals, {}, order);
  std::map<decltype(group(arrivals.front())), std::size_t> counts;
  std::vector<std::size_t> ranks;
  ranks.reserve(arrivals.size());
  for (const Arrival& arrival : arrivals) ranks.push_back(counts[group(arrival)]++);
  return ranks;
}

void sort_by_numbers(std::vector<Arrival>& arrivals, const std::vector<std::size_t>& numbers) {
  std::multimap<std::size_t, Arrival> sorted;
  for (std::size_t index = 0; index < arrivals.size(); ++index)
    sorted.emplace(numbers[index], std::move(arrivals[index]));
  arrivals.clear();
  for (auto& [number, arrival] : sorted) arrivals.push_back(std::move(arrival));
}

/// The first arrivals cover each timing, then each pattern, and then each case. Changed values and small
/// shifts come sooner.
void put_best_first(std::vector<Arrival>& arrivals) {
  constexpr std::array<std::size_t, 3> kCostByChanges = {8, 2, 1};
  const auto as_it_is = [](const Arrival& /*arrival*/) { return 0; };
  sort_by_numbers(arrivals,
                  rank_in_groups(
                      arrivals, [](const Arrival& one) { return std::pair(one.pattern, one.subject); },
                      [](const Arrival& one) { return std::pair(one.shift, one.lot); }));
  std::vector<std::size_t> costs =
      rank_in_groups(arrivals, [](const Arrival& one) { return one.pattern; }, as_it_is);
  for (std::size_t index = 0; index < arrivals.size(); ++index) {
    const Arrival& arrival = arrivals[index];
    costs[index] = (costs[index] + 1) * kCostByChanges.at(arrival.changes) *
                   (2 + std::bit_width(static_cast<std::size_t>(arrival.shift)));
  }
  sort_by_numbers(arrivals, costs);
  std::vector<std::size_t> ranks =
      rank_in_groups(arrivals, [](const Arrival& one) { return one.timing; }, as_it_is);
  for (std::size_t& rank : ranks) rank = std::min<std::size_t>(rank, 1);
  sort_by_numbers(arrivals, ranks);
}

/// One handler cannot be moved twice at the same time.
bool get_in_the_way(const Arrival& one, const Arrival& other) {
  const auto first = [](const Arrival& arrival) {
    return arrival.access.tick - (arrival.timing == Arrival::Timing::kLate ? arrival.shift : 0);
  };
  const auto last = [&](const Arrival& arrival) { return first(arrival) + arrival.shift; };
  return one.by == other.by && first(one) <= last(other) && first(other) <= last(one);
}

}  // namespace

void Candidates::add(const std::string& component, Arrival arrival, const Arrival* opener) {
  Key key{component,
          arrival.interrupted,
          arrival.by,
          arrival.access.place,
          arrival.next.place,
          arrival.position,
          arrival.access.has(LoggedAccess::kMasked),
          std::nullopt};
  if (is_sorted_ && !numbers_.contains(key)) std::get<std::optional<Arrival::Timing>>(key) = arrival.timing;
  const auto [entry, is_new] = numbers_.try_emplace(std::move(key), all_.size());
  if (is_new) all_.emplace_back();
  if (is_new && opener != nullptr) all_.back().opener = *opener;
  if (is_new || !is_sorted_) all_[entry->second].arrivals.push_back(std::move(arrival));
}

void Candidates::sort() {
  is_sorted_ = true;
  for (Candidate& candidate : all_) {
    put_best_first(candidate.arrivals);
    candidate.arrivals.resize(std::min(candidate.arrivals.size(), 4 * most_runs_));
    std::set<Arrival::Timing> timings;
    for (const Arrival& arrival : candidate.arrivals) timings.insert(arrival.timing);
    candidate.timings = timings.size();
  }
}

std::optional<std::size_t> Candidates::turn_of(const Candidate& candidate) const {
  constexpr std::size_t kMostProbesOfTiming = 6;
  constexpr std::size_t kTurnsOfRun = 8;
  if (candidate.opener) return 0;
  const bool has_arrival = candidate.taken < candidate.arrivals.size();
  if (candidate.finding == Finding::kNothing) {
    if (!has_arrival || candidate.runs >= kMostProbesOfTiming * candidate.timings) return std::nullopt;
    // The place seems to be protected, but another path to it may not be.
    return candidate.runs < candidate.timings ? 0 : candidate.runs * kTurnsOfRun * 4 / candidate.timings;
  }
  // A main loop that is always busy makes each run slow, so its places get fewer runs.
  if ((candidate.cost >= most_runs_ && candidate.combinations != 0) ||
      (!has_arrival && candidate.combinations >= kCombinations))
    return std::nullopt;
  return candidate.runs * (candidate.finding == Finding::kUnprotected ? 1 : kTurnsOfRun);
}

/// The combinations take turns: one place several times, and then that place with other places.
std::vector<Arrival> Candidates::combine(const Candidate& candidate, const IsWanted& is_wanted) const {
  constexpr std::array<std::size_t, 6> kSizes = {16, 2, 64, 3, 4, 8};
  const std::size_t number = candidate.combinations;
  const Arrival& first = candidate.arrivals[number % candidate.arrivals.size()];
  if (!is_wanted(first)) return {};
  std::multimap<std::uint64_t, const Arrival*> drawn;
  for (const Candidate& other : all_) {
    if (number % 2 == 0 ? &other != &candidate : other.finding == Finding::kNothing) continue;
    for (const Arrival& arrival : other.arrivals) {
      if (arrival.subject == first.subject && (&other != &candidate || arrival.timing == first.timing))
        drawn.emplace(mixed(mixed(seed_, first.lot), arrival.lot), &arrival);
    }
  }
  std::vector<Arrival> arrivals = {first};
  for (const auto& [lot, arrival] : drawn) {
    if (arrivals.size() == kSizes.at(number % kSizes.size())) break;
    const auto is_in_the_way = [wanted = arrival](const Arrival& one) {
      return get_in_the_way(one, *wanted);
    };
    if (std::ranges::none_of(arrivals, is_in_the_way) && is_wanted(*arrival)) arrivals.push_back(*arrival);
  }
  std::ranges::stable_sort(arrivals, {}, [](const Arrival& one) { return one.access.tick; });
  return arrivals.size() > 1 ? arrivals : std::vector<Arrival>();
}

std::optional<Candidates::Trial> Candidates::next(const IsWanted& is_wanted) {
  for (;;) {
    const auto chosen = std::ranges::min_element(
        all_, {}, [this](const Candidate& candidate) { return turn_of(candidate).value_or(SIZE_MAX); });
    if (chosen == all_.end() || !turn_of(*chosen)) return std::nullopt;
    Trial trial{static_cast<std::size_t>(chosen - all_.begin())};
    if (const std::optional<Arrival> opener = std::exchange(chosen->opener, {})) {
      if (is_wanted(*opener)) return Trial{trial.candidate, {*opener, chosen->arrivals.front()}};
    } else if (chosen->taken == chosen->arrivals.size() ||
               (chosen->finding != Finding::kNothing &&
                chosen->runs / kCombinations > chosen->combinations)) {
      trial.arrivals = combine(*chosen, is_wanted);
      ++chosen->combinations;
    } else if (const Arrival& arrival = chosen->arrivals[chosen->taken++]; is_wanted(arrival)) {
      trial.arrivals = {arrival};
    }
    if (trial.arrivals.empty()) continue;
    ++chosen->runs;
    chosen->cost += trial.arrivals.front().cost;
    return trial;
  }
}

void Candidates::note(std::size_t candidate, Finding finding) {
  all_[candidate].finding = std::max(all_[candidate].finding, finding);
}

std::size_t Candidates::untried() const {
  return static_cast<std::size_t>(std::ranges::count(all_, 0U, &Candidate::taken));
}

}  // namespace sils::adequacy
