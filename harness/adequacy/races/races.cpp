#include "harness/adequacy/races/races.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "bus/base/log.hpp"
#include "harness/adequacy/races/candidates.hpp"
#include "harness/adequacy/races/subject.hpp"
#include "harness/adequacy/search/found_case.hpp"
#include "harness/project/cases/case_copy.hpp"
#include "harness/run/suite/runner_pool.hpp"
#include "harness/run/suite/stopwatch.hpp"

namespace sils::adequacy {
namespace {

constexpr std::string_view kFoundByRaces = "Found by sils races in ";
/// The size does not depend on the number of jobs, so the result does not either.
constexpr std::size_t kRunsInBatch = 32;

using Judgement = Subject::Judgement;

std::size_t most_runs_of_place(const RaceOptions& options) {
  constexpr std::uint64_t kFewestPlaces = 10;
  return std::max<std::size_t>(kRunsInBatch, options.budget / kFewestPlaces);
}

SharedAccess describe_access(const LoggedAccess& access, FirmwareCode& code) {
  bind::CodeLine line = code.line_of(access);
  return {std::move(line.function),  std::move(line.file),      line.line,
          std::move(line.statement), code.data_of(access).path, access.has(LoggedAccess::kWrite)};
}

Interleaving describe_conflict(const Conflict& conflict, FirmwareCode& code) {
  return {code.name(),
          conflict.by,
          conflict.interrupted,
          describe_access(conflict.first, code),
          describe_access(conflict.other, code),
          describe_access(conflict.second, code)};
}

/// A loop that waits for a variable is meant to see it change.
bool is_polling(const Conflict& conflict, FirmwareCode& code) {
  if (conflict.extent != Conflict::Extent::kSameBytes || is_either_a_write(conflict.first, conflict.second))
    return false;
  const bind::CodeLine line = code.line_of(conflict.first);
  return conflict.first.place == conflict.second.place ||
         (line.statement.starts_with("while") && line == code.line_of(conflict.second));
}

/// A run that crashed has no log, so the undisturbed run must tell what the two sides do.
Conflict conflict_at(std::size_t index, const Arrival& arrival, const Judgement& judgement) {
  const auto seen = std::ranges::find_if(judgement.conflicts, [&](const Conflict& conflict) {
    return conflict.preemption == index && conflict.by == arrival.by;
  });
  if (seen != judgement.conflicts.end()) return *seen;
  const bool is_before = arrival.position == Arrival::Position::kBefore;
  return {.by = arrival.by,
          .interrupted = arrival.interrupted,
          .first = is_before ? arrival.next : arrival.access,
          .other = arrival.other,
          .second = is_before ? arrival.access : arrival.next};
}

class RaceSearch {
 public:
  RaceSearch(project::Workspace& workspace, const RaceOptions& options)
      : workspace_(&workspace),
        options_(&options),
        cases_(project::select_cases(workspace.target(), options.selection)),
        candidates_(options.seed, most_runs_of_place(options)),
        result_{.seed = options.seed} {
    project::require_unskipped_case(workspace.target(), cases_);
    if (!options.output.empty()) check_draft_file(std::filesystem::absolute(options.output));
    for (const project::CaseFile& file : cases_) {
      if (!file.skip_reason) add_subjects(file);
    }
    if (!subjects_.empty() || !result_.failing_cases.empty()) return;
    throw InputError(
        R"(could not analyse: no selected case runs firmware. Only an ECU with "main" or "platform" has interrupts that can arrive in the middle of its code)");
  }

  RaceResult run() {
    const run::Stopwatch stopwatch;
    run::RunnerPool pool(workspace_->target(), options_->jobs, std::max(kRunsInBatch, subjects_.size()));
    run_undisturbed(pool);
    while (run_batch(pool)) {
      if (options_->on_progress) options_->on_progress(result_.runs, options_->budget);
    }
    for (const auto& [lines, seen] : unprotected_) {
      const auto& [conflict, code] = seen;
      if (!is_explained(conflict, *code)) result_.unprotected.push_back(describe_conflict(conflict, *code));
    }
    result_.place_count = candidates_.size();
    result_.untried_places = candidates_.untried();
    result_.wall_seconds = stopwatch.seconds();
    return std::move(result_);
  }

 private:
  /// A race is reported once for each component, with the function and the variable of both accesses.
  using Site = std::array<std::string, 5>;
  using Lines =
      std::tuple<std::string, std::array<std::tuple<std::string, int, bool>, 3>, std::string, std::string>;

  void check_draft_file(const std::filesystem::path& file) const {
    check_output_file(workspace_->target(), file, cases_, options_->overwrites,
                      [](const project::CaseFile& earlier) {
                        return earlier.document->string_at("description").starts_with(kFoundByRaces);
                      });
  }

  void omit(const std::string& name, const std::string& reason) {
    if (std::ranges::count(result_.not_analysed, name, &RaceResult::Omission::name) == 0)
      result_.not_analysed.push_back({name, reason});
  }

  void add_subjects(const project::CaseFile& file) {
    project::TestCase test;
    try {
      test = project::prepare_case(file, *workspace_);
    } catch (const InputError& error) {
      result_.failing_cases.push_back({file.id, fmt::format("ENV_ERROR: {}", error.what())});
      return;
    }
    const project::Rig& rig = workspace_->target().rig(test.header.rig, {});
    project::RigPlan& plan = plans_.try_emplace(rig.name, *test.plan).first->second;
    test.plan = &plan;
    for (std::size_t position = 0; position < rig.components.size(); ++position) {
      const std::size_t index = rig.components[position];
      const project::ComponentSpec& component = workspace_->target().components[index];
      const spec::EcuSpec* ecu = component.c_code();
      if (!component.is_controller()) continue;
      if (ecu == nullptr || !ecu->is_firmware()) {
        omit(component.name,
             "it is no firmware, so each of its functions runs to its end, and has no priority");
        continue;
      }
      plan.plan.components[position].own.has_probe = true;
      const auto code =
          codes_.try_emplace(index, component.name, workspace_->ecu(index).build().library, ecu->recipe);
      subjects_.emplace_back(file, test, position, code.first->second);
    }
  }

  void run_undisturbed(run::RunnerPool& pool) {
    struct Reference {
      run::CaseResult result;
      bool is_cut = false;
      std::vector<Arrival> arrivals;
    };
    const std::size_t most_alike =
        2 + (most_runs_of_place(*options_) / std::max<std::size_t>(1, subjects_.size()));
    std::vector<Reference> references(subjects_.size());
    pool.for_each(subjects_.size(), [&](run::CaseRunner& runner, std::size_t index) {
      Subject::Run run = subjects_[index].run_undisturbed(runner);
      references[index] = {std::move(run.result), !run.log || run.log->is_cut};
      if (run.log && references[index].result.outcome == verdict::Outcome::kPass) {
        references[index].arrivals =
            find_arrivals(*run.log, {&subjects_[index].code(), index, options_->seed, most_alike});
      }
    });
    result_.other_runs += subjects_.size();
    for (std::size_t index = 0; index < subjects_.size(); ++index) {
      Reference& reference = references[index];
      const std::string& id = subjects_[index].file().id;
      const bool is_first = index == 0 || id != subjects_[index - 1].file().id;
      if (reference.result.outcome != verdict::Outcome::kPass) {
        if (is_first) {
          result_.failing_cases.push_back(
              {id, fmt::format("{}: {}", verdict::outcome_name(reference.result.outcome),
                               reference.result.reason)});
        }
        continue;
      }
      result_.case_count += is_first ? 1 : 0;
      if (reference.is_cut)
        omit(id, "it makes too many accesses, so only the first part of its run was searched");
      for (Arrival& arrival : std::exchange(reference.arrivals, {}))
        candidates_.add(subjects_[index].code().name(), std::move(arrival));
    }
    candidates_.sort();
  }

  static Site site_of(const LoggedAccess& first, const LoggedAccess& second, FirmwareCode& code) {
    return {code.name(), code.line_of(first).function, code.data_of(first).variable,
            code.line_of(second).function, code.data_of(second).variable};
  }

  [[nodiscard]] bool is_explained(const Conflict& conflict, FirmwareCode& code) const {
    return reported_.contains(site_of(conflict.first, conflict.second, code));
  }

  [[nodiscard]] bool is_wanted(const Arrival& arrival) const {
    return !is_explained({.first = arrival.access, .second = arrival.next},
                         subjects_[arrival.subject].code());
  }

  bool run_batch(run::RunnerPool& pool) {
    std::vector<Candidates::Trial> trials;
    while (trials.size() < kRunsInBatch && result_.runs + trials.size() < options_->budget) {
      auto trial = candidates_.next([this](const Arrival& arrival) { return is_wanted(arrival); });
      if (!trial) break;
      trials.push_back(std::move(*trial));
    }
    std::vector<Judgement> judgements(trials.size());
    pool.for_each(trials.size(), [&](run::CaseRunner& runner, std::size_t index) {
      const std::vector<Arrival>& arrivals = trials[index].arrivals;
      judgements[index] = subjects_[arrivals.front().subject].judge(runner, arrivals);
    });
    for (std::size_t index = 0; index < trials.size(); ++index) take(trials[index], judgements[index]);
    return !trials.empty();
  }

  void take(const Candidates::Trial& trial, const Judgement& judgement) {
    FirmwareCode& code = subjects_[trial.arrivals.front().subject].code();
    ++result_.runs;
    result_.other_runs += judgement.control_runs;
    result_.delayed_runs += judgement.kind == Judgement::Kind::kDelay ? 1 : 0;
    // A late handler has only one run to give.
    for (const Arrival& arrival : judgement.further_arrivals) {
      candidates_.add(code.name(), arrival,
                      arrival.timing != Arrival::Timing::kLate ? trial.arrivals.data() : nullptr);
    }
    for (const Conflict& conflict : judgement.conflicts) {
      const bool is_narrow =
          conflict.extent != Conflict::Extent::kSeveralVariables && !is_polling(conflict, code);
      if (conflict.is_unprotected && is_narrow) add_unprotected(conflict, code);
      if (trial.arrivals.size() != 1 || conflict.by != trial.arrivals.front().by) continue;
      candidates_.note(trial.candidate, conflict.is_unprotected && is_narrow
                                            ? Candidates::Finding::kUnprotected
                                            : Candidates::Finding::kConflict);
      if (!conflict.is_unprotected && is_narrow) try_second_access(trial.arrivals.front(), conflict, code);
    }
    if (judgement.kind == Judgement::Kind::kCounterexample) report(trial.arrivals, judgement);
  }

  /// The first access was protected, but the second may not be.
  void try_second_access(Arrival arrival, const Conflict& conflict, const FirmwareCode& code) {
    if (arrival.position != Arrival::Position::kAfter) return;
    const std::uint32_t tick = arrival.access.tick;
    arrival.position = Arrival::Position::kBefore;
    arrival.access = conflict.second;
    arrival.access.tick = tick;
    arrival.next = conflict.first;
    candidates_.add(code.name(), std::move(arrival));
  }

  void add_unprotected(const Conflict& conflict, FirmwareCode& code) {
    const auto line_of = [&](const LoggedAccess& access) {
      const bind::CodeLine line = code.line_of(access);
      return std::tuple(line.file, line.line, access.has(LoggedAccess::kWrite));
    };
    unprotected_.try_emplace({code.name(),
                              {line_of(conflict.first), line_of(conflict.second), line_of(conflict.other)},
                              conflict.by,
                              code.data_of(conflict.first).variable},
                             conflict, &code);
  }

  Judgement judge_again(std::span<const Arrival> arrivals) {
    Judgement judgement = subjects_[arrivals.front().subject].judge(runner_, arrivals);
    result_.other_runs += 1 + judgement.control_runs;
    return judgement;
  }

  /// Drops halves, then quarters and so on, until no single arrival can be dropped.
  void shrink_arrivals(std::vector<Arrival>& arrivals, Judgement& judgement) {
    for (std::size_t length = arrivals.size() / 2; length != 0;) {
      const std::size_t size = arrivals.size();
      for (std::size_t start = 0; start + length <= arrivals.size() && length < arrivals.size();) {
        std::vector<Arrival> fewer = arrivals;
        const auto first = fewer.begin() + static_cast<std::ptrdiff_t>(start);
        fewer.erase(first, first + static_cast<std::ptrdiff_t>(length));
        Judgement again = judge_again(fewer);
        if (again.kind == Judgement::Kind::kCounterexample) {
          arrivals = std::move(fewer);
          judgement = std::move(again);
        } else {
          start += length;
        }
      }
      if (length > 1 || arrivals.size() == size) length /= 2;
    }
  }

  /// The optimiser can merge a read with an earlier one. So a place right before the second access is more
  /// likely to show the race in the debugger's build too.
  void move_to_second_accesses(std::vector<Arrival>& arrivals) {
    for (std::size_t index = 0; index < arrivals.size(); ++index) {
      std::vector<Arrival> moved = arrivals;
      Arrival& arrival = moved[index];
      if (arrival.position != Arrival::Position::kAfter || arrival.access.has(LoggedAccess::kWrite) ||
          arrival.next.tick != arrival.access.tick)
        continue;
      arrival.position = Arrival::Position::kBefore;
      std::swap(arrival.access, arrival.next);
      if (judge_again(moved).kind == Judgement::Kind::kCounterexample) arrivals = std::move(moved);
    }
  }

  void report(std::vector<Arrival> arrivals, Judgement judgement) {
    const auto is_wanted_one = [this](const Arrival& arrival) { return is_wanted(arrival); };
    if (std::ranges::none_of(arrivals, is_wanted_one)) return;
    shrink_arrivals(arrivals, judgement);
    const Subject& subject = subjects_[arrivals.front().subject];
    FirmwareCode& code = subject.code();
    const TimeBase time = workspace_->target().time;
    RaceResult::Counterexample found{subject.file().id};
    std::set<Site> sites;
    bool is_new = false;
    for (std::size_t index = 0; index < arrivals.size(); ++index) {
      const Arrival& arrival = arrivals[index];
      const Conflict conflict = conflict_at(index, arrival, judgement);
      is_new = is_new || !is_explained(conflict, code);
      sites.insert(
          {site_of(conflict.first, conflict.second, code), site_of(arrival.access, arrival.next, code)});
      found.preemptions.push_back({describe_conflict(conflict, code), time.seconds(arrival.access.tick),
                                   std::string(project::timing_name(arrival.timing)),
                                   time.seconds(arrival.shift)});
    }
    reported_.merge(sites);
    if (!is_new) return;
    move_to_second_accesses(arrivals);
    found.verdict = write_draft(subject, arrivals);
    result_.counterexamples.push_back(std::move(found));
  }

  run::CaseResult write_draft(const Subject& subject, std::span<const Arrival> arrivals) {
    constexpr std::size_t kLongestStem = 170;
    const project::Target& target = workspace_->target();
    const project::CaseFile& searched = subject.file();
    Json draft = json_of(*subject.test().document);
    for (std::size_t count = 1; count <= arrivals.size(); ++count) {
      draft["preemptions"].push_back(
          preemption_json(subject.name_last(runner_, arrivals.first(count)), target.time));
    }
    result_.other_runs += arrivals.size() + 1;
    const std::string id =
        fmt::format("{}-race{}", searched.id.substr(0, kLongestStem), result_.counterexamples.size() + 1);
    const std::filesystem::path file = options_->output.empty() || !result_.counterexamples.empty()
                                           ? default_output_file(target, id)
                                           : std::filesystem::absolute(options_->output);
    project::write_case_copy(*parse_json(dump_json(draft), id), searched.file, id,
                             std::string(kFoundByRaces) + searched.id, file);
    run::CaseRunner runner({.folder = target.products_folder() / "traces"});
    run::CaseResult verdict =
        run_found_case(project::select_cases(target, {file}).at(0), *workspace_, runner);
    if (verdict.outcome == verdict::Outcome::kPass || verdict.outcome == verdict::Outcome::kEnvError)
      log_warning(verdict.file + ": the draft does not repeat the counterexample");
    return verdict;
  }

  project::Workspace* workspace_;
  const RaceOptions* options_;
  std::vector<project::CaseFile> cases_;
  /// These plans have room for the logs.
  std::map<std::string, project::RigPlan> plans_;
  std::map<std::size_t, FirmwareCode> codes_;
  std::vector<Subject> subjects_;
  Candidates candidates_;
  run::CaseRunner runner_;
  std::set<Site> reported_;
  std::map<Lines, std::pair<Conflict, FirmwareCode*>> unprotected_;
  RaceResult result_;
};

}  // namespace

RaceResult find_races(project::Workspace& workspace, const RaceOptions& options) {
  return RaceSearch(workspace, options).run();
}

}  // namespace sils::adequacy
