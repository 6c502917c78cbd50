#include "harness/assurance/review/conflicts.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include <fmt/format.h>

#include "harness/assurance/review/claim_index.hpp"
#include "harness/assurance/review/claims.hpp"
#include "harness/project/cases/canonical.hpp"

namespace sils::assurance {
namespace {

using Kind = Claim::Kind;

/// Without this limit, one wrong case could raise an escalation with each of thousands of other cases.
constexpr std::size_t kMostForOneCase = 8;

struct AnalysedCase {
  AnalysedCase(const project::TestCase& test, const project::Target& target, std::size_t given_position)
      : position(given_position),
        schedule(test, target),
        formulas(test, schedule, FormulaMaker::Ranges::kOfTypes),
        claims(claims_of(test, schedule, formulas)) {
    const JsonNode* parameters = test.document->find("parameters");
    setting = test.header.rig + " " + (parameters != nullptr ? project::canonical(*parameters) : "{}");
    if (const JsonNode* preemptions = test.document->find("preemptions"))
      setting += project::canonical(*preemptions);
  }

  [[nodiscard]] Formula facts(const Claim& claim, Moment moment) const {
    return claim.condition ? formulas.facts(*claim.condition, moment) : Formula();
  }

  std::size_t position;
  /// This text identifies the rig, the parameters and the pre-emptions.
  std::string setting;
  Schedule schedule;
  FormulaMaker formulas;
  std::vector<Claim> claims;
};

/// Returns the moment at which the two stimuli start to differ.
Moment divergence_of(const AnalysedCase& one, const AnalysedCase& other) {
  const auto [mine, theirs] = std::ranges::mismatch(one.schedule.events(), other.schedule.events());
  if (mine == one.schedule.events().end()) return one.schedule.events().back().at;
  return {std::min(mine->at.waits, theirs->at.waits), std::min(mine->at.tick, theirs->at.tick)};
}

/// Returns true if the cases expect the same while their stimuli are the same, as with a shared set-up.
bool expect_the_same(const AnalysedCase& one, const AnalysedCase& other) {
  const Moment divergence = divergence_of(one, other);
  const auto early_claims = [divergence](const AnalysedCase& analysed) {
    std::vector<std::tuple<Kind, Moment, Moment, const Formula&>> early;
    for (const Claim& claim : analysed.claims) {
      const Moment to = divergence.is_no_later_than(claim.to) ? divergence : claim.to;
      if (claim.from.is_before(divergence)) early.emplace_back(claim.kind, claim.from, to, claim.formula);
    }
    return early;
  };
  return early_claims(one) == early_claims(other);
}

/// Finds where `first` contradicts `second`. The caller also tries the opposite order.
std::optional<Span> find_clash(const AnalysedCase& one, const Claim& first, const AnalysedCase& other,
                               const Claim& second, Moment divergence) {
  const auto is_contradiction = [&](Formula facts) {
    return !can_hold(all_of({first.formula, second.formula, facts})) &&
           can_hold(all_of({first.formula, facts})) && can_hold(all_of({second.formula, std::move(facts)}));
  };
  if (!second.from.is_no_later_than(first.from) || !first.from.is_before(divergence)) return std::nullopt;
  if (first.kind != Kind::kAlways) {
    const bool is_covered =
        first.kind == Kind::kSometime
            ? second.kind == Kind::kAlways && first.to.is_no_later_than(second.to)
            : second.kind == Kind::kFigure && first.from == second.from && first.to == second.to;
    const bool clashes = is_covered && first.to.is_before(divergence) && is_contradiction({});
    return clashes ? std::optional(Span{first.from, first.to}) : std::nullopt;
  }
  if (second.kind != Kind::kAlways) return std::nullopt;
  std::vector<Moment> moments = changes_between(one.schedule, first.from, first.to);
  if (moments.empty()) moments.push_back(first.from);
  for (const Moment moment : moments) {
    if (!moment.is_no_later_than(first.to) || !moment.is_no_later_than(second.to) ||
        !moment.is_before(divergence))
      break;
    if (is_contradiction(all_of({one.facts(first, moment), other.facts(second, moment)})))
      return Span{moment, moment};
  }
  return std::nullopt;
}

std::optional<Conflict> find_conflict(const AnalysedCase& left, const AnalysedCase& right, Moment divergence,
                                      TimeBase time) {
  for (const Claim& mine : left.claims) {
    for (const Claim& theirs : right.claims) {
      std::optional<Span> span = find_clash(left, mine, right, theirs, divergence);
      if (!span) span = find_clash(right, theirs, left, mine, divergence);
      if (span)
        return Conflict{{left.position, right.position}, {mine.eval, theirs.eval}, span->describe(time)};
    }
  }
  return std::nullopt;
}

void add_quantities(const Formula& formula, std::set<std::string_view>& quantities) {
  if (formula.kind == Formula::Kind::kWithin) quantities.insert(formula.quantity);
  for (const Formula& part : formula.of) add_quantities(part, quantities);
}

/// Returns the quantities of which `find_clash` may learn something from the stimulus.
std::set<std::string, std::less<>> stimulated_quantities(std::span<const AnalysedCase* const> cases) {
  std::set<std::string, std::less<>> quantities;
  for (const AnalysedCase* analysed : cases) {
    for (const Claim& claim : analysed->claims) {
      if (!claim.condition) continue;
      for (const Moment moment : analysed->schedule.changes_of(*claim.condition, claim.from, claim.to)) {
        for (Formula& fact : analysed->facts(claim, moment).of) quantities.insert(std::move(fact.quantity));
      }
    }
  }
  return quantities;
}

std::vector<ClaimIndex::Entry> index_entries(const AnalysedCase& analysed,
                                             const std::set<std::string, std::less<>>& stimulated) {
  constexpr Range kEmpty{Range().high, Range().low};
  std::vector<ClaimIndex::Entry> entries;
  for (const Claim& claim : analysed.claims) {
    std::set<std::string_view> quantities;
    add_quantities(claim.formula, quantities);
    std::optional<Box> box = box_inside(claim.formula);
    // The stimulus could rule out the alternative that the box stands for.
    const auto is_stimulated = [&](std::string_view quantity) { return stimulated.contains(quantity); };
    if (!box || (std::ranges::any_of(quantities, is_stimulated) && !is_box(claim.formula))) {
      box.emplace();
      for (const std::string_view quantity : quantities) box->emplace(quantity, kEmpty);
    }
    for (const auto& [quantity, range] : *box)
      entries.push_back({quantity, claim.from.tick, std::max(claim.from.tick, claim.to.tick), range});
  }
  return entries;
}

/// The cases have the same setting, and are sorted by stimulus.
void add_conflicts(std::span<const AnalysedCase* const> cases, TimeBase time,
                   std::vector<Conflict>& conflicts) {
  const auto stimulated = stimulated_quantities(cases);
  std::vector<std::vector<ClaimIndex::Entry>> entries;
  entries.reserve(cases.size());
  for (const AnalysedCase* analysed : cases) entries.push_back(index_entries(*analysed, stimulated));
  ClaimIndex index(entries);
  std::size_t first_added = cases.size();
  for (std::size_t one = cases.size() - 1; one-- > 0;) {
    if (!expect_the_same(*cases[one], *cases[one + 1])) {
      while (first_added > one + 1) index.add(--first_added);
    }
    const std::size_t enough = conflicts.size() + kMostForOneCase;
    const auto divergence = [&](std::size_t other) { return divergence_of(*cases[one], *cases[other]); };
    index.search(
        one, [&](std::size_t other) { return divergence(other).tick; },
        [&](std::size_t other) {
          const auto [first, second] =
              std::ranges::minmax(cases[one], cases[other], {}, &AnalysedCase::position);
          if (auto conflict = find_conflict(*first, *second, divergence(other), time))
            conflicts.push_back(std::move(*conflict));
          return conflicts.size() < enough;
        });
  }
}

}  // namespace

std::vector<Conflict> find_conflicts(std::span<const project::TestCase* const> cases,
                                     const project::Target& target) {
  std::deque<AnalysedCase> analysed_cases;
  std::vector<const AnalysedCase*> order;
  order.reserve(cases.size());
  for (const project::TestCase* test : cases)
    order.push_back(&analysed_cases.emplace_back(*test, target, order.size()));
  // In this order, the further apart two cases are, the earlier their stimuli start to differ.
  std::ranges::stable_sort(order, [](const AnalysedCase* one, const AnalysedCase* other) {
    return std::tie(one->setting, one->schedule.events()) <
           std::tie(other->setting, other->schedule.events());
  });
  std::vector<Conflict> conflicts;
  for (auto first = order.begin(); first != order.end();) {
    const auto end =
        std::ranges::upper_bound(first, order.end(), (*first)->setting, {}, &AnalysedCase::setting);
    add_conflicts({std::exchange(first, end), end}, target.time, conflicts);
  }
  std::ranges::sort(conflicts, {}, &Conflict::cases);
  return conflicts;
}

bool contradict_each_other(const project::TestCase& one, const project::TestCase& other,
                           const project::Target& target) {
  const AnalysedCase left(one, target, 0);
  const AnalysedCase right(other, target, 1);
  return left.setting == right.setting && !expect_the_same(left, right) &&
         find_conflict(left, right, divergence_of(left, right), target.time);
}

}  // namespace sils::assurance
