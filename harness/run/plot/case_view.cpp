#include "harness/run/plot/case_view.hpp"

#include <algorithm>
#include <ranges>

#include "harness/project/cases/sentences.hpp"

namespace sils::run {
namespace {

/// Describes what a check looks at, for any kind of check.
struct Subject {
  std::vector<const Condition*> conditions;
  /// A check of the last sample has no window.
  std::optional<verdict::Window> window;
};

struct SubjectFinder {
  Subject operator()(const verdict::PointCheck& check) const {
    return {{&check.condition},
            check.at ? std::optional(verdict::Window{*check.at, check.at}) : std::nullopt};
  }
  Subject operator()(const verdict::InvariantCheck& check) const { return {{&check.that}, check.window}; }
  Subject operator()(const verdict::CountCheck& check) const { return {{&check.when}, check.window}; }
  Subject operator()(const verdict::MeasureCheck& check) const { return {{&check.subject}, check.window}; }
  Subject operator()(const verdict::MessageCheck& check) const {
    return {{&check.frame_count}, check.window};
  }
  Subject operator()(const verdict::ResponseCheck& check) const {
    Subject subject{{&check.then}, check.window};
    if (check.when) subject.conditions.push_back(&*check.when);
    if (check.unless) subject.conditions.push_back(&*check.unless);
    return subject;
  }
};

void add(SignalId id, std::vector<SignalId>& signals) {
  if (std::ranges::count(signals, id) == 0) signals.push_back(id);
}

void add_signals(const std::vector<const Condition*>& conditions, std::vector<SignalId>& signals) {
  for (const Condition* condition : conditions)
    condition->for_each_signal([&](const Operand& operand) { add(operand.signal, signals); });
}

void place(const std::optional<verdict::Window>& window, const std::map<LabelId, Tick>& labels, Tick last,
           CheckView& view) {
  const auto resolve = [&](const TimeRef& time) {
    if (time.label && !labels.contains(*time.label)) return last;
    return std::clamp<Tick>((time.label ? labels.at(*time.label) : 0) + time.plus_ticks, 0, last);
  };
  view.from = window ? resolve(window->from) : last;
  view.to = window && window->to ? resolve(*window->to) : last;
}

}  // namespace

std::vector<SignalId> signals_to_plot(const project::TestCase& test) {
  std::vector<SignalId> signals;
  for (const verdict::Check& check : test.expectations.checks)
    add_signals(std::visit(SubjectFinder(), check).conditions, signals);
  for (const engine::Step& step : test.request.stimulus.steps) {
    if (const auto* wait = std::get_if<engine::WaitUntilStep>(&step.action))
      add_signals({&wait->condition}, signals);
    if (const std::optional<SignalId> written = step.written_signal()) add(*written, signals);
    if (const auto* log = std::get_if<engine::ReplayStep>(&step.action)) {
      // A log can have hundreds of the ECU's inputs.
      constexpr std::size_t kMostOfLog = 16;
      for (const SignalId id : log->signals | std::views::take(kMostOfLog)) add(id, signals);
    }
  }
  return signals;
}

std::vector<CheckView> view_checks(const project::TestCase& test, const project::Target& target,
                                   const CaseResult& result, const std::map<LabelId, Tick>& labels,
                                   Tick samples) {
  const std::vector<std::string> sentences = project::put_into_sentences(test, target).expectations;
  std::vector<CheckView> views;
  for (const verdict::JudgedEval& eval : result.evals) {
    const std::size_t index = views.size();
    const bool is_expiry = index >= sentences.size();
    CheckView& view = views.emplace_back(CheckView{is_expiry ? "Each wait ends in time." : sentences[index],
                                                   eval.result.status, eval.message});
    const Subject subject =
        is_expiry ? Subject() : std::visit(SubjectFinder(), test.expectations.checks[index]);
    if (eval.result.signal) add(*eval.result.signal, view.signals);
    add_signals(subject.conditions, view.signals);
    place(subject.window, labels, std::max<Tick>(samples - 1, 0), view);
    if (view.status == verdict::Status::kFail) view.violation = eval.result.tick;
  }
  return views;
}

std::optional<Tick> first_violation(const CaseResult& result) {
  Tick first = kNever;
  for (const verdict::JudgedEval& eval : result.evals) {
    if (eval.result.status == verdict::Status::kFail)
      first = std::min(first, eval.result.tick.value_or(std::max<Tick>(result.samples - 1, 0)));
  }
  return first != kNever ? std::optional(first) : std::nullopt;
}

}  // namespace sils::run
