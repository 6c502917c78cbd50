#include "harness/adequacy/races/conflicts.hpp"

#include <set>

namespace sils::adequacy {
namespace {

using Accesses = std::span<const LoggedAccess>;

/// Two reads must see the same value, a read must see the job's own write, an update must not overwrite a
/// newer value, and nobody may read a value that the job goes on to replace.
bool is_unserialisable(const LoggedAccess& first, const LoggedAccess& other, const LoggedAccess& second) {
  const bool writes_twice = first.has(LoggedAccess::kWrite) && second.has(LoggedAccess::kWrite);
  return writes_twice != other.has(LoggedAccess::kWrite);
}

/// Examines one stretch of the log in which other sides ran in the middle of a job.
class Intrusion {
 public:
  Intrusion(const AccessLog& log, FirmwareCode& code, Accesses job, std::size_t done,
            const LoggedAccess* at_place, Conflict model)
      : log_(&log),
        code_(&code),
        index_(job),
        middle_(job.data() + done),
        at_place_(at_place),
        model_(std::move(model)) {}

  void examine(Accesses intruders, std::vector<Conflict>& conflicts) {
    for (const LoggedAccess& other : intruders) {
      if (other.size == 0) continue;
      Around any;
      Around conflicting;
      index_.for_each_overlap(other, [&](const LoggedAccess& own) {
        any.add(&own, &other, middle_);
        if (is_either_a_write(own, other)) conflicting.add(&own, &other, middle_);
      });
      if (conflicting.before == nullptr && conflicting.after == nullptr) continue;
      const bool are_same_bytes =
          any.before != nullptr && any.after != nullptr && any.before->range().overlaps(any.after->range());
      if (are_same_bytes && is_unserialisable(*any.before, other, *any.after))
        conflicts.push_back(conflict_of(any, Conflict::Extent::kSameBytes));
      const std::string variable = code_->data_of(other).variable;
      if (!variable.empty()) by_variable_[{other.context, variable}].add(conflicting, middle_);
      by_context_[other.context].add(conflicting, middle_);
    }
    for (const auto& [variable, around] : by_variable_) {
      if (is_wide(around) &&
          around.before->has(LoggedAccess::kWrite) == around.after->has(LoggedAccess::kWrite))
        conflicts.push_back(conflict_of(around, Conflict::Extent::kOneVariable));
    }
    for (const auto& [context, around] : by_context_) {
      if (around.before != nullptr && around.after != nullptr)
        conflicts.push_back(conflict_of(around, Conflict::Extent::kSeveralVariables));
    }
  }

 private:
  /// These are the job's nearest accesses on both sides of the stretch.
  struct Around {
    const LoggedAccess* before = nullptr;
    const LoggedAccess* after = nullptr;
    const LoggedAccess* other = nullptr;

    void add(const LoggedAccess* own, const LoggedAccess* its_other, const LoggedAccess* middle) {
      if (own >= middle && (after == nullptr || own < after)) after = own;
      if (own >= middle || (before != nullptr && own < before)) return;
      before = own;
      other = its_other;
    }
    void add(const Around& more, const LoggedAccess* middle) {
      for (const LoggedAccess* own : {more.before, more.after}) {
        if (own != nullptr) add(own, more.other, middle);
      }
    }
  };

  static bool is_wide(const Around& around) {
    return around.before != nullptr && around.after != nullptr &&
           !around.before->range().overlaps(around.after->range());
  }

  [[nodiscard]] Conflict conflict_of(const Around& around, Conflict::Extent extent) const {
    Conflict conflict = model_;
    conflict.extent = extent;
    conflict.is_unprotected = around.before == at_place_ || around.after == at_place_;
    conflict.by = log_->contexts[around.other->context].name;
    conflict.first = *around.before;
    conflict.other = *around.other;
    conflict.second = *around.after;
    conflict.distance = around.after - around.before;
    return conflict;
  }

  const AccessLog* log_;
  FirmwareCode* code_;
  AccessIndex index_;
  const LoggedAccess* middle_;
  /// The stretch began next to this access. It is null if the other sides had to wait.
  const LoggedAccess* at_place_;
  Conflict model_;
  std::map<std::pair<std::uint8_t, std::string>, Around> by_variable_;
  std::map<std::uint8_t, Around> by_context_;
};

/// A task that waits for a mutex runs once before the job releases the mutex, and again after that.
void add_conflicts_at(const LoggedAccess& mark, const Arrival& arrival, const AccessLog& log,
                      FirmwareCode& code, std::vector<Conflict>& conflicts) {
  constexpr std::size_t kMostStretches = 3;
  struct Stretch {
    Accesses intruders;
    std::size_t done = 0;
    bool is_at_place = false;
  };
  std::vector<LoggedAccess> job;
  std::vector<Stretch> stretches;
  const LoggedAccess* start = nullptr;
  bool is_at_place = false;
  for (const LoggedAccess& access : log.accesses) {
    if (access.job != mark.job) {
      if (start == nullptr && &access > &mark) start = &access;
      continue;
    }
    if (start != nullptr && stretches.size() < kMostStretches)
      stretches.push_back({{start, &access}, job.size(), is_at_place});
    start = nullptr;
    is_at_place = &access == &mark;
    if (access.size != 0) job.push_back(access);
  }
  const bool waited_for_mask =
      arrival.timing == Arrival::Timing::kSlow && arrival.access.has(LoggedAccess::kMasked);
  for (const Stretch& stretch : stretches) {
    if (stretch.done == 0) continue;
    const LoggedAccess* place =
        job.data() + stretch.done - (arrival.position == Arrival::Position::kBefore ? 0 : 1);
    Intrusion(log, code, job, stretch.done, stretch.is_at_place && !waited_for_mask ? place : nullptr,
              {.came_at_once = stretch.is_at_place,
               .preemption = mark.occurrence,
               .interrupted = log.contexts[mark.context].name})
        .examine(stretch.intruders, conflicts);
  }
}

}  // namespace

std::vector<Conflict> find_conflicts(const AccessLog& log, std::span<const Arrival> arrivals,
                                     FirmwareCode& code) {
  std::vector<Conflict> conflicts;
  for (const LoggedAccess& access : log.accesses) {
    if (access.has(LoggedAccess::kArrival) && access.occurrence < arrivals.size())
      add_conflicts_at(access, arrivals[access.occurrence], log, code, conflicts);
  }
  std::ranges::stable_sort(conflicts, {}, [](const Conflict& conflict) {
    return std::tuple(!conflict.is_unprotected, conflict.distance, conflict.extent);
  });
  std::set<std::tuple<std::size_t, std::uint8_t, std::uint32_t, std::uint32_t, std::uint32_t>> seen;
  std::erase_if(conflicts, [&](const Conflict& one) {
    return !seen.emplace(one.preemption, one.other.context, one.first.place, one.other.place,
                         one.second.place)
                .second;
  });
  std::ranges::stable_partition(conflicts, [&](const Conflict& one) {
    return one.extent == Conflict::Extent::kSameBytes && one.is_unprotected &&
           code.line_of(one.first).function == code.line_of(one.second).function;
  });
  return conflicts;
}

}  // namespace sils::adequacy
