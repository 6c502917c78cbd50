#include "harness/adequacy/races/subject.hpp"

#include "bus/base/wire.hpp"

namespace sils::adequacy {
namespace {

constexpr std::pair<Tick, Tick> kNoTicks = {0, -1};

std::pair<Tick, Tick> ticks_around(std::span<const Arrival> arrivals) {
  Tick end = 0;
  Tick stalls = 0;
  for (const Arrival& arrival : arrivals) {
    end = std::max<Tick>(end, arrival.last.tick);
    stalls += arrival.timing == Arrival::Timing::kSlow ? arrival.shift : 0;
  }
  // The job may have begun in the tick before, and the pre-emption may move its end into a further tick.
  return {Tick{arrivals.front().access.tick} - 1, end + stalls + 1};
}

/// Returns true if the control has each problem that the run has.
bool explains(const run::CaseResult& control, const run::CaseResult& run) {
  if (control.outcome == verdict::Outcome::kPass) return false;
  const auto is_met = [](const run::CaseResult& result, std::size_t eval) {
    return eval >= result.evals.size() || result.evals[eval].result.status == verdict::Status::kSuccess;
  };
  if (run.outcome != verdict::Outcome::kFail) return control.outcome <= run.outcome;
  for (std::size_t eval = 0; eval < run.evals.size(); ++eval) {
    if (!is_met(run, eval) && is_met(control, eval)) return false;
  }
  return true;
}

/// A late handler whose place is not reached in its tick comes after its own next run, or never.
bool loses_interrupt(const AccessLog& log, std::span<const Arrival> arrivals) {
  std::vector<bool> is_lost;
  for (const Arrival& arrival : arrivals) is_lost.push_back(arrival.timing == Arrival::Timing::kLate);
  for (const LoggedAccess& access : log.accesses) {
    if (access.has(LoggedAccess::kArrival) && access.occurrence < is_lost.size()) {
      is_lost[access.occurrence] =
          is_lost[access.occurrence] && access.tick != arrivals[access.occurrence].access.tick;
    }
  }
  return !log.is_cut && std::ranges::count(is_lost, true) != 0;
}

/// Returns true if the other side of a stall made its conflict only after the stall.
bool has_deferred_stall(std::span<const Arrival> arrivals, std::span<const Conflict> conflicts) {
  for (std::size_t index = 0; index < arrivals.size(); ++index) {
    const auto came_at_once = [&](const Conflict& conflict) {
      return conflict.preemption == index && conflict.by == arrivals[index].by && conflict.came_at_once;
    };
    if (arrivals[index].timing == Arrival::Timing::kSlow && std::ranges::none_of(conflicts, came_at_once))
      return true;
  }
  return false;
}

/// Returns true if the code stalled at a place where the other side had to wait for the end of the stall.
bool has_blocking_stall(const AccessLog& log, std::span<const Arrival> arrivals) {
  return std::ranges::any_of(log.accesses, [&](const LoggedAccess& mark) {
    if (!mark.has(LoggedAccess::kArrival) || mark.occurrence >= arrivals.size()) return false;
    const Arrival& arrival = arrivals[mark.occurrence];
    const LoggedAccess* first =
        std::find_if(&mark + 1, std::to_address(log.accesses.end()), [&](const LoggedAccess& one) {
          return one.job == mark.job || log.contexts[one.context].name == arrival.by;
        });
    return arrival.timing == Arrival::Timing::kSlow &&
           (first == std::to_address(log.accesses.end()) || first->job == mark.job);
  });
}

}  // namespace

Subject::Subject(project::CaseFile file, project::TestCase test, std::size_t position, FirmwareCode& code)
    : file_(std::move(file)),
      test_(std::move(test)),
      position_(position),
      code_(&code),
      plan_{test_.plan->plan.components[position].own.functions} {
  if (const std::string& own = test_.request.setup.components[position]; !own.empty())
    setup_ = wire::decode<runtime::EcuSetup>(own);
  if (!setup_.preemptions.empty()) plan_ = wire::decode<runtime::PreemptionPlan>(setup_.preemptions);
}

Subject::Run Subject::run(run::CaseRunner& runner, std::span<const Arrival> arrivals,
                          std::pair<Tick, Tick> logged, Arrival::Variant variant) const {
  constexpr double kAllowanceForLogging = 10;
  runtime::PreemptionPlan plan = plan_;
  std::tie(plan.first_logged, plan.last_logged) = logged;
  // The arrivals come first, so that the log gives their positions.
  plan.preemptions.clear();
  for (const Arrival& arrival : arrivals) plan.preemptions.push_back(arrival.preemption(variant));
  std::ranges::copy(plan_.preemptions, std::back_inserter(plan.preemptions));
  runtime::EcuSetup setup = setup_;
  setup.preemptions = wire::encode(plan);
  project::TestCase test = test_;
  test.request.setup.components[position_] = wire::encode(setup);
  test.request.reads_probes = logged != kNoTicks;
  Run run;
  const run::WorkerEnding ending =
      runner.judge(test, test.wall_limit_seconds * kAllowanceForLogging, run.result);
  if (!ending.probes.empty()) code_->keep_shared(run.log.emplace(AccessLog::read(ending.probes[position_])));
  return run;
}

Subject::Judgement Subject::judge(run::CaseRunner& runner, std::span<const Arrival> arrivals) const {
  const Run tried = run(runner, arrivals, ticks_around(arrivals));
  Judgement judgement;
  if (tried.log) {
    judgement.conflicts = find_conflicts(*tried.log, arrivals, *code_);
    if (arrivals.size() == 1)
      judgement.further_arrivals = find_further_arrivals(*tried.log, arrivals[0], *code_);
  }
  if (tried.result.outcome == verdict::Outcome::kPass || (tried.log && loses_interrupt(*tried.log, arrivals)))
    return judgement;
  judgement.kind = Judgement::Kind::kDelay;
  const bool has_conflict = std::ranges::any_of(
      judgement.conflicts, [&](const Conflict& one) { return one.by == arrivals[one.preemption].by; });
  if (tried.result.outcome == verdict::Outcome::kEnvError ||
      (tried.log && !tried.log->is_cut && !has_conflict))
    return judgement;
  if (!is_explained_by_shift(runner, arrivals, tried, judgement))
    judgement.kind = Judgement::Kind::kCounterexample;
  return judgement;
}

bool Subject::is_explained_by_shift(run::CaseRunner& runner, std::span<const Arrival> arrivals,
                                    const Run& tried, Judgement& judgement) const {
  const auto control = [&](Arrival::Variant variant, std::pair<Tick, Tick> logged = kNoTicks) {
    ++judgement.control_runs;
    return run(runner, arrivals, logged, variant);
  };
  if (tried.log && has_deferred_stall(arrivals, judgement.conflicts)) {
    // If the next access is not protected too, a stall right before it finds the race without blocking
    // anything.
    const Run next = control(Arrival::Variant::kControlNext, ticks_around(arrivals));
    if (explains(next.result, tried.result) || !next.log || !has_blocking_stall(*next.log, arrivals))
      return true;
  }
  const run::CaseResult after = control(Arrival::Variant::kControlAfter).result;
  if (explains(after, tried.result)) return true;
  const bool passes_after = after.outcome == verdict::Outcome::kPass;
  const run::CaseResult before = control(Arrival::Variant::kControlBefore).result;
  if (!explains(before, tried.result)) return !passes_after && before.outcome != verdict::Outcome::kPass;
  // Two runs of a handler before the job can overrun a flag, which the job has taken by the time of the
  // place.
  return !passes_after ||
         control(Arrival::Variant::kControlPrevious).result.outcome != verdict::Outcome::kPass;
}

project::NamedPreemption Subject::name_last(run::CaseRunner& runner,
                                            std::span<const Arrival> arrivals) const {
  const LoggedAccess& place = arrivals.back().access;
  const bind::CodeLine line = code_->line_of(place);
  project::NamedPreemption named{code_->name(), line.function, line.statement, code_->data_of(place).path,
                                 arrivals.back().preemption()};
  const auto [code, data] = code_->with_places([&](bind::CodePlaces& places) {
    return std::pair(places.code_of(named.function, named.statement), places.data_of(named.variable));
  });
  if (data.empty()) named.variable.clear();
  const auto is_in = [](const std::vector<runtime::RegisterRange>& ranges,
                        const runtime::RegisterRange& range) {
    return std::ranges::any_of(ranges,
                               [&](const runtime::RegisterRange& one) { return one.overlaps(range); });
  };
  // The statement can have further accesses to the variable, and those count too. After a crash, only a run
  // without this arrival shows them.
  const std::pair<Tick, Tick> logged = {place.tick, ticks_around(arrivals).second};
  std::optional<AccessLog> log = run(runner, arrivals, logged).log;
  if (!log) log = run(runner, arrivals.first(arrivals.size() - 1), logged).log;
  if (!log) return named;
  const auto source_of = [](const LoggedAccess& access) {
    return std::pair(access.place, access.stable_address());
  };
  std::map<std::tuple<std::uint32_t, std::pair<std::uint32_t, std::uint64_t>>, std::uint32_t> others;
  std::uint32_t own = 0;
  for (const LoggedAccess& access : log->accesses) {
    if (access.has(LoggedAccess::kArrival) && access.occurrence + 1U == arrivals.size()) break;
    if (log->contexts[access.context].name != named.plan.interrupted ||
        access.has(LoggedAccess::kWrite) != named.plan.is_write || !is_in(code, {access.place, 1}) ||
        (!data.empty() && !is_in(data, access.range())))
      continue;
    if (source_of(access) != source_of(place)) {
      others[{access.tick, source_of(access)}] = access.occurrence;
    } else if (++own == place.occurrence) {
      break;
    }
  }
  for (const auto& [source, count] : others) named.plan.occurrence += count;
  return named;
}

}  // namespace sils::adequacy
