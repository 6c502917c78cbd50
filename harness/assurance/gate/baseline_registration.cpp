// Registers baselines.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "bus/os/files.hpp"
#include "bus/trace/decoded_trace.hpp"
#include "harness/assurance/gate/baselines.hpp"
#include "harness/assurance/gate/deviation.hpp"
#include "harness/assurance/gate/passes.hpp"
#include "harness/assurance/ledger/case_selection.hpp"
#include "harness/assurance/ledger/known_failures.hpp"

namespace sils::assurance {
namespace {

using Result = BaselineReport::Result;

Parts read_tolerances(const std::vector<std::string>& texts, const project::Target& target) {
  Parts tolerances;
  for (const std::string& text : texts) {
    const auto [name, amount] = read_tolerance(text);
    const bool is_variable = std::ranges::count(target.components, name.substr(0, name.find('.')),
                                                &project::ComponentSpec::name) != 0;
    if (!target.signals.find(name) && !target.buses->find(name) && !is_variable)
      throw InputError(target.signals.describe_missing(name));
    tolerances[name] = format_number(amount);
  }
  return tolerances;
}

class BaselineRegistration {
 public:
  BaselineRegistration(CaseInventory& inventory, const BaselineRequest& request)
      : inventory_(&inventory),
        request_(&request),
        questions_(inventory),
        known_failures_(inventory),
        tolerances_(read_tolerances(request.tolerances, inventory.target())) {
    if (!std::isfinite(request.time_tolerance_seconds))
      throw InputError("the time tolerance must be a number of seconds");
    static_cast<void>(
        read_ticks(*parse_json(format_number(request.time_tolerance_seconds), "the time tolerance"),
                   inventory.target().time));
  }

  BaselineReport run() {
    CaseList frozen = inventory_->runs();
    std::erase_if(frozen, [](const CaseStatus* run) { return !run->is_frozen(); });
    CaseList chosen = request_->cases.empty() ? frozen : choose();
    std::erase_if(chosen, [](const CaseStatus* run) { return run->is_drawn(); });
    if (frozen.empty() && report_.entries.empty())
      report_.entries.push_back({"", Result::kRefused, "no case is frozen yet; see sils review"});
    if (chosen.empty()) return std::move(report_);
    provenance_ = find_provenance(inventory_->workspace());
    // All frozen cases run, so that the gate can later distinguish a new failure from an old failure.
    const run::SuiteResult first =
        run_listed_cases(*inventory_, frozen, {.jobs = request_->jobs, .keeps_failures = false});
    const std::filesystem::path traces = inventory_->target().products_folder() / "traces";
    const run::SuiteResult second =
        run_listed_cases(*inventory_, chosen, {.jobs = request_->jobs, .trace_folder = traces});
    for (std::size_t index = 0; index < chosen.size(); ++index) {
      const auto position =
          static_cast<std::size_t>(std::ranges::find(frozen, chosen[index]) - frozen.begin());
      report_.entries.push_back(
          register_case(*chosen[index], first.verdicts[position], second.verdicts[index]));
    }
    inventory_->refresh();
    note_passes(*inventory_, frozen, first, provenance_.build_hash);
    report_.questions = questions_.open();
    std::erase_if(report_.questions, [&](const Question& question) {
      return std::ranges::none_of(chosen, [&](const CaseStatus* case_status) {
        return question.escalation.cases.contains(case_status->case_id);
      });
    });
    return std::move(report_);
  }

 private:
  CaseList choose() {
    std::set<const CaseStatus*> named;
    std::vector<std::string> others;
    const CaseList runs = inventory_->runs();
    for (const std::string& name : request_->cases) {
      const auto run = std::ranges::find(runs, name, &CaseStatus::case_id);
      if (run != runs.end() && (*run)->whole_id() != name) {
        named.insert(*run);
      } else {
        others.push_back(name);
      }
    }
    for (const CaseStatus* whole : select_from(*inventory_, others)) named.insert(whole);
    CaseList chosen;
    for (const CaseStatus* case_status : named) {
      if (case_status->runs().front().is_drawn()) {
        report_.entries.push_back(
            {case_status->case_id, Result::kRefused,
             "a case with draws has other rows for each build, so it can have no baseline"});
      } else if (case_status->is_frozen()) {
        for (const CaseStatus& run : case_status->runs()) {
          if (std::ranges::count(chosen, &run) == 0) chosen.push_back(&run);
        }
      } else {
        report_.entries.push_back(
            {case_status->case_id, Result::kRefused,
             fmt::format("the case is not frozen; its state is {}", case_status->state_name())});
      }
    }
    return chosen;
  }

  BaselineReport::Entry register_case(const CaseStatus& case_status, const run::CaseResult& first,
                                      const run::CaseResult& result) {
    const auto refuse = [&](std::string why) {
      return BaselineReport::Entry{case_status.case_id, Result::kRefused, std::move(why)};
    };
    if (first.trace_digest && result.trace_digest && first.trace_digest != result.trace_digest) {
      return refuse(questions_.raise(unrepeatable(*inventory_, case_status, first, result, provenance_))
                        .escalation.reason);
    }
    if (std::ranges::count(request_->cases, case_status.case_id) == 0 &&
        known_failures_.excuse_for(case_status, result) != nullptr)
      return {case_status.case_id, Result::kSkipped, "it is a known failure"};
    for (const run::CaseResult* run : {&result, &first}) {
      if (run->outcome != verdict::Outcome::kPass)
        return refuse(fmt::format("{}: {}", verdict::outcome_name(run->outcome), run->reason));
    }
    for (const Question& question : questions_.all()) {
      if (question.is_open() && question.escalation.cases.contains(case_status.case_id))
        return refuse("escalation " + question.escalation.question + " is open");
    }
    if (case_status.baselines.empty() || request_->replaces) {
      store(case_status, result);
      return {case_status.case_id, case_status.baselines.empty() ? Result::kRegistered : Result::kReplaced,
              ""};
    }
    constexpr const char* kHowToReplace =
        "a person can replace the baseline with --replace --by NAME --reason TEXT";
    if (case_status.current_baselines().empty())
      return refuse(fmt::format("the baseline was registered for different steps; {}", kHowToReplace));
    if (auto deviation = compare_with_baseline(*inventory_, case_status, result, provenance_)) {
      const std::string reason = deviation->reason;
      return refuse(questions_.raise(std::move(*deviation)).is_open()
                        ? reason
                        : fmt::format("{}; {}", reason, kHowToReplace));
    }
    if (!tolerances_.empty() || request_->time_tolerance_seconds != 0) {
      return refuse(
          fmt::format("the tolerances of an existing baseline cannot be changed; {}", kHowToReplace));
    }
    return {case_status.case_id, Result::kKept, "it matches its baseline"};
  }

  void store(const CaseStatus& case_status, const run::CaseResult& result) {
    const trace::DecodedTrace trace(result.trace_file);
    Baseline baseline{{.by = request_->signature.by, .reason = request_->signature.reason},
                      case_status.case_id,
                      case_status.meaning.hash,
                      case_status.meaning.stimulus_hash,
                      case_status.meaning.test_hash,
                      provenance_.build_hash,
                      provenance_.inputs_hash(case_status),
                      result.trace_digest.value_or(""),
                      hash_of_changes_file(result.trace_file),
                      format_number(request_->time_tolerance_seconds),
                      {}};
    for (const Signal& signal : trace.header().signals) {
      if (signal.tolerance > 0)
        baseline.tolerances[signal.name] = format_number(signal.tolerance.value_or(0));
      if (tolerances_.contains(signal.name)) baseline.tolerances[signal.name] = tolerances_.at(signal.name);
    }
    for (const Baseline* earlier : case_status.baselines) baseline.ends.push_back(earlier->id);
    // The trace is written first. If the process is killed before the record, only an unused file remains.
    os::copy_durably(result.trace_file, inventory_->ledger().changes_file(baseline));
    inventory_->ledger().add(std::move(baseline));
    // The traces folder keeps only the traces of cases that did not pass.
    std::filesystem::remove(result.trace_file);
  }

  CaseInventory* inventory_;
  const BaselineRequest* request_;
  Questions questions_;
  KnownFailures known_failures_;
  Parts tolerances_;
  Provenance provenance_;
  BaselineReport report_;
};

}  // namespace

bool BaselineReport::has_no_problem() const {
  return std::ranges::count(entries, Result::kRefused, &Entry::result) == 0;
}

BaselineReport register_baselines(CaseInventory& inventory, const BaselineRequest& request) {
  if (request.replaces) request.signature.require_person("replace a baseline");
  return BaselineRegistration(inventory, request).run();
}

}  // namespace sils::assurance
