#include "harness/adequacy/races/arrivals.hpp"

#include <ranges>

namespace sils::adequacy {
namespace {

constexpr std::uint64_t kAccessesOfUsualRun = 2'000'000;

/// The shared accesses of one job in one tick.
struct Segment {
  std::vector<LoggedAccess> accesses;
  std::uint64_t signature = 0;
  /// The job goes on with this segment, in a later tick.
  std::optional<std::size_t> sequel;
  /// The next segment of the context takes another path, so a limit may be near.
  bool is_turning = false;
  /// This earlier segment of the context took another path. A pre-emption can make this one take that path
  /// too.
  const Segment* other_path = nullptr;
  /// For each access, its context next makes an access at that place in this later tick.
  std::vector<Tick> repeats_at;

  [[nodiscard]] Tick tick() const { return accesses.front().tick; }
  [[nodiscard]] std::size_t context() const { return accesses.front().context; }
};

std::uint64_t with_access(std::uint64_t hash, const LoggedAccess& access) {
  return mixed(mixed(hash + access.flags, access.stable_address() + access.context),
               (std::uint64_t{access.place} << 32U) | access.changes);
}

std::vector<Segment> segments_of(const AccessLog& log) {
  std::vector<Segment> segments;
  std::unordered_map<std::uint32_t, std::size_t> latest_of_job;
  for (const LoggedAccess& access : log.accesses) {
    if (access.size == 0) continue;
    const auto [latest, is_new] = latest_of_job.try_emplace(access.job, segments.size());
    if (!is_new && segments[latest->second].tick() != access.tick)
      segments[std::exchange(latest->second, segments.size())].sequel = segments.size();
    Segment& segment = latest->second == segments.size() ? segments.emplace_back() : segments[latest->second];
    segment.accesses.push_back(access);
    segment.signature = with_access(segment.signature, access);
  }
  // These are the two earliest ticks that have been seen so far, from the end backwards.
  std::unordered_map<std::uint64_t, std::pair<Tick, Tick>> ticks_of_place;
  std::vector<Segment*> next_of_context(log.contexts.size());
  for (Segment& segment : std::views::reverse(segments)) {
    Segment* next = std::exchange(next_of_context[segment.context()], &segment);
    segment.is_turning = next != nullptr && !std::ranges::equal(segment.accesses, next->accesses, {},
                                                                &LoggedAccess::place, &LoggedAccess::place);
    if (segment.is_turning) {
      next->other_path = &segment;
      next->signature = mixed(next->signature, segment.signature);
      segment.signature = ~segment.signature;
    }
    if (segment.sequel)
      segment.signature = mixed(segment.signature, segments[*segment.sequel].accesses[0].place);
    for (const LoggedAccess& access : segment.accesses) {
      auto& [earliest, later] =
          ticks_of_place.try_emplace((std::uint64_t{access.place} << 8U) | access.context, kNever, kNever)
              .first->second;
      if (access.tick < earliest) later = std::exchange(earliest, access.tick);
      segment.repeats_at.push_back(later);
    }
  }
  return segments;
}

bool changes_part(const LoggedAccess& write, const LoggedAccess& part) {
  const std::uint64_t end = std::min(write.address + write.size, part.address + part.size);
  for (std::uint64_t byte = std::max(write.address, part.address); write.changes != 0 && byte < end; ++byte) {
    if ((write.changes & write.change_bit(byte - write.address)) != 0) return true;
  }
  return false;
}

/// An access of the interrupted code, and what the other side does to the same bytes.
struct Contact {
  LoggedAccess own;
  const LoggedAccess* other = nullptr;
  bool has_change = false;
  std::uint64_t pattern = 0;
};

Contact contact_of(const LoggedAccess& whole, runtime::RegisterRange range, const AccessIndex& others) {
  Contact contact{whole};
  LoggedAccess part = whole;
  part.address = range.address;
  part.size = static_cast<std::uint32_t>(range.size);
  others.for_each_overlap(part, [&](const LoggedAccess& other) {
    if (!is_either_a_write(whole, other)) return;
    if (contact.other == nullptr || other.has(LoggedAccess::kWrite)) contact.other = &other;
    contact.has_change = contact.has_change || changes_part(whole, part) || changes_part(other, part);
    contact.pattern = with_access(contact.pattern, other);
  });
  return contact;
}

/// Returns the places between the contacts of a job. Only the places are filled in. The job's first
/// `place_count` accesses can be places.
std::vector<Arrival> places_in(std::span<const LoggedAccess> job, std::size_t place_count,
                               std::span<const LoggedAccess> other_side, FirmwareCode& code) {
  constexpr unsigned kMostLapsOfPlace = 8;
  const AccessIndex others(other_side);
  std::vector<Contact> contacts;
  std::size_t usable = 0;
  std::uint64_t pattern = 0;
  for (const LoggedAccess& access : job) {
    const Contact contact = contact_of(access, access.range(), others);
    if (contact.other == nullptr) continue;
    contacts.push_back(contact);
    if (&access < job.data() + place_count) usable = contacts.size();
    pattern = with_access(mixed(pattern, contact.pattern), access);
  }
  std::vector<Arrival> places;
  std::map<std::pair<std::uint32_t, std::uint32_t>, unsigned> laps;
  const auto add = [&](const Contact& first, const Contact& second, std::uint32_t bytes_done) {
    if (first.other == nullptr || second.other == nullptr ||
        ++laps[{first.own.place, second.own.place}] > kMostLapsOfPlace)
      return;
    const bool ends_in_place = second.own.tick == job[place_count - 1].tick;
    places.push_back({.position = bytes_done != 0 ? Arrival::Position::kWithin : Arrival::Position::kAfter,
                      .bytes_done = bytes_done,
                      .access = first.own,
                      .other = *first.other,
                      .next = second.own,
                      .last = ends_in_place ? job[place_count - 1] : job.back(),
                      .changes = (first.has_change ? 1U : 0U) + (second.has_change ? 1U : 0U),
                      .pattern = mixed(pattern, places.size())});
  };
  for (std::size_t index = 0; index < usable; ++index) {
    const LoggedAccess& own = contacts[index].own;
    for (const std::uint32_t bytes : code.splits_of(own)) {
      add(contact_of(own, {own.address, bytes}, others),
          contact_of(own, {own.address + bytes, own.size - bytes}, others), bytes);
    }
    if (index + 1 == contacts.size()) break;
    const LoggedAccess& next = contacts[index + 1].own;
    const bool is_one_update = own.has(LoggedAccess::kAtomic) && own.place == next.place &&
                               !own.has(LoggedAccess::kWrite) && next.has(LoggedAccess::kWrite);
    if (!is_one_update) add(contacts[index], contacts[index + 1], 0);
  }
  return places;
}

bool may_interrupt(const runtime::LoggedContext& by, const runtime::LoggedContext& interrupted) {
  // Only a run shows the priorities of tasks, because the scheduler is part of the firmware.
  return &by != &interrupted &&
         (!interrupted.is_handler || (by.is_handler && by.priority < interrupted.priority));
}

class ArrivalFinder {
 public:
  ArrivalFinder(const AccessLog& log, const ArrivalSource& source)
      : log_(&log), source_(&source), segments_(segments_of(log)), by_context_(log.contexts.size()) {
    for (std::size_t index = 0; index < segments_.size(); ++index)
      by_context_[segments_[index].context()].push_back(index);
  }

  std::vector<Arrival> find() {
    for (std::size_t index = 0; index < segments_.size(); ++index) {
      for (std::size_t by = 0; by < by_context_.size(); ++by) {
        if (may_interrupt(log_->contexts[by], log_->contexts[segments_[index].context()]))
          pair_with_neighbours(index, by);
      }
    }
    std::vector<Arrival> arrivals;
    for (const auto& [signature, pairs] : alike_) {
      for (const Pair& pair : pairs) {
        if (!add_arrivals(pair, arrivals)) break;
      }
    }
    return arrivals;
  }

 private:
  /// A segment, and a segment of another context that can be moved into it.
  struct Pair {
    Tick shift = 0;
    std::uint64_t lot = 0;
    std::size_t own = 0;
    std::size_t other = 0;
    Arrival::Timing timing = Arrival::Timing::kSlow;

    auto operator<=>(const Pair&) const = default;
  };

  void pair_with_neighbours(std::size_t own, std::size_t by) {
    constexpr std::ptrdiff_t kMostRunsInStall = 16;
    const std::vector<std::size_t>& others = by_context_[by];
    const runtime::LoggedContext& context = log_->contexts[by];
    if (const auto after = std::ranges::lower_bound(others, own);
        after != others.begin() && context.is_handler &&
        !segments_[*std::prev(after)].accesses.front().has(LoggedAccess::kTriggered))
      add_pair(own, *std::prev(after), Arrival::Timing::kLate);
    const auto first = std::ranges::upper_bound(
        others, segments_[own].tick(), {}, [this](std::size_t index) { return segments_[index].tick(); });
    if (first != others.end() && context.is_periodic) add_pair(own, *first, Arrival::Timing::kEarly);
    const Tick latest = std::ranges::max(segments_[own].repeats_at);
    for (auto other = first; other != others.end() && other - first < kMostRunsInStall; ++other) {
      if (segments_[*other].tick() > latest) break;
      add_pair(own, *other, Arrival::Timing::kSlow);
    }
  }

  void add_pair(std::size_t own, std::size_t other, Arrival::Timing timing) {
    const auto salt = static_cast<std::uint64_t>(timing);
    const Pair pair{std::abs(segments_[own].tick() - segments_[other].tick()),
                    mixed(mixed(source_->seed, source_->subject), mixed(own, other) + salt), own, other,
                    timing};
    std::vector<Pair>& best = alike_[mixed(segments_[own].signature + salt, segments_[other].signature)];
    if (best.size() == source_->most_alike && best.back() < pair) return;
    best.insert(std::ranges::upper_bound(best, pair), pair);
    best.resize(std::min(best.size(), source_->most_alike));
  }

  bool add_arrivals(const Pair& pair, std::vector<Arrival>& arrivals) const {
    const Segment& own = segments_[pair.own];
    const Segment& other = segments_[pair.other];
    std::vector<LoggedAccess> job = own.accesses;
    if (own.sequel) std::ranges::copy(segments_[*own.sequel].accesses, std::back_inserter(job));
    std::vector<LoggedAccess> other_side = other.accesses;
    if (other.other_path != nullptr)
      std::ranges::copy(other.other_path->accesses, std::back_inserter(other_side));
    std::vector<Arrival> places = places_in(job, own.accesses.size(), other_side, *source_->code);
    for (Arrival& arrival : places) {
      // Code that is slower than its own period is overloaded, and would fail without any race.
      const auto place = std::ranges::find(own.accesses, arrival.access.place, &LoggedAccess::place);
      if (pair.timing == Arrival::Timing::kSlow &&
          other.tick() > own.repeats_at[static_cast<std::size_t>(place - own.accesses.begin())])
        continue;
      arrival.subject = source_->subject;
      arrival.by = log_->contexts[other.context()].name;
      arrival.interrupted = log_->contexts[own.context()].name;
      arrival.timing = pair.timing;
      arrival.shift = pair.shift;
      arrival.pattern = mixed(arrival.pattern + static_cast<std::uint64_t>(pair.timing),
                              (own.is_turning ? 1U : 0U) + (other.is_turning ? 2U : 0U));
      arrival.cost = 1 + (log_->all_accesses / kAccessesOfUsualRun);
      arrival.lot = mixed(pair.lot, arrival.pattern);
      arrivals.push_back(std::move(arrival));
    }
    return !places.empty();
  }

  const AccessLog* log_;
  const ArrivalSource* source_;
  std::vector<Segment> segments_;
  std::vector<std::vector<std::size_t>> by_context_;
  std::map<std::uint64_t, std::vector<Pair>> alike_;
};

}  // namespace

std::uint64_t mixed(std::uint64_t first, std::uint64_t second) {
  // These are the steps of SplitMix64.
  std::uint64_t bits = (first * 0x9E37'79B9'7F4A'7C15) + second + 1;
  bits = (bits ^ (bits >> 30U)) * 0xBF58'476D'1CE4'E5B9;
  bits = (bits ^ (bits >> 27U)) * 0x94D0'49BB'1331'11EB;
  return bits ^ (bits >> 31U);
}

runtime::Preemption Arrival::preemption() const {
  runtime::Preemption plan{.by = by,
                           .interrupted = interrupted,
                           .timing = timing,
                           .shift = shift,
                           .code = {{access.place, 1}},
                           .is_write = access.has(LoggedAccess::kWrite),
                           .position = position,
                           .bytes_done = bytes_done,
                           .at = access.tick,
                           .occurrence = access.occurrence};
  if (!access.is_unnamed()) plan.data = {access.range()};
  return plan;
}

runtime::Preemption Arrival::preemption(Variant variant) const {
  if (variant == Variant::kItself) return preemption();
  if (variant == Variant::kControlBefore) {
    return {.by = by,
            .interrupted = interrupted,
            .timing = timing,
            .shift = shift,
            .position = Position::kStart,
            .at = access.tick};
  }
  Arrival moved = *this;
  if (variant == Variant::kControlPrevious) {
    moved.position = Position::kBefore;
    return moved.preemption();
  }
  moved.access = variant == Variant::kControlNext && timing == Timing::kSlow ? next : last;
  moved.position = Position::kAfter;
  if (timing == Timing::kLate) moved.shift += last.tick - access.tick;
  return moved.preemption();
}

std::vector<Arrival> find_arrivals(const AccessLog& log, const ArrivalSource& source) {
  return ArrivalFinder(log, source).find();
}

std::vector<Arrival> find_further_arrivals(const AccessLog& log, const Arrival& tried, FirmwareCode& code) {
  const auto mark = std::ranges::find_if(
      log.accesses, [](const LoggedAccess& access) { return access.has(LoggedAccess::kArrival); });
  if (mark == log.accesses.end() || tried.position == Arrival::Position::kWithin) return {};
  const Tick end = mark->tick + (tried.timing == Arrival::Timing::kSlow ? tried.shift : 0);
  std::vector<LoggedAccess> job;
  std::vector<std::vector<LoggedAccess>> others(log.contexts.size());
  for (const LoggedAccess& access : log.accesses) {
    if (access.size == 0 || access.tick < mark->tick || access.tick > end) continue;
    if (access.job == mark->job) job.emplace_back(access).tick = mark->tick;
    if (access.context != mark->context && &access > &*mark) others[access.context].push_back(access);
  }
  std::vector<Arrival> arrivals;
  for (std::size_t by = 0; by < others.size() && !job.empty(); ++by) {
    const std::string& name = log.contexts[by].name;
    // During a stall, any other side can arrive.
    if ((name != tried.by && tried.timing != Arrival::Timing::kSlow) ||
        !may_interrupt(log.contexts[by], log.contexts[mark->context]))
      continue;
    for (Arrival& arrival : places_in(job, job.size(), others[by], code)) {
      arrival.subject = tried.subject;
      arrival.by = name;
      arrival.interrupted = tried.interrupted;
      arrival.timing = tried.timing;
      arrival.shift = tried.shift;
      arrival.cost = tried.cost;
      arrivals.push_back(std::move(arrival));
    }
  }
  return arrivals;
}

}  // namespace sils::adequacy
