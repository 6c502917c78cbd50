#include "harness/run/why/why.hpp"

#include <cmath>
#include <ranges>
#include <sstream>

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "bus/os/file_status.hpp"
#include "harness/run/plot/case_view.hpp"
#include "harness/run/session/inspector.hpp"
#include "harness/run/why/cause_search.hpp"

namespace sils::run {
namespace {

constexpr std::int64_t kLongestWaitNs = 2'000'000'000;

/// What went wrong in a run, or what a user has asked for.
struct Subject {
  Tick tick = 0;
  /// The value should have changed from this tick on.
  Tick since = 0;
  bool starts_with_trigger = false;
  std::vector<SignalId> signals;
  /// This response to a UDS request is wrong, or missing.
  std::optional<SignalSources::Response> response;
  bool is_crash = false;
};

std::optional<std::size_t> first_wrong_byte(const verdict::AnswerCheck& answer, const std::string& response) {
  std::istringstream bytes(response);
  std::size_t position = 0;
  for (unsigned byte = 0; position < answer.bytes.size() && bytes >> std::hex >> byte; ++position) {
    if (answer.bytes[position].value_or(byte) != byte) return position;
  }
  return std::nullopt;
}

/// Does nothing unless the eval is an `answer`, or stands for a UDS step that has failed.
void add_request(const project::TestCase& test, const CaseResult& result, std::size_t eval,
                 Subject& subject) {
  const bool is_check = eval < test.expectations.checks.size();
  const auto* answer =
      is_check ? std::get_if<verdict::AnswerCheck>(&test.expectations.checks[eval]) : nullptr;
  if (answer == nullptr && (is_check || result.evals[eval].result.actual)) return;
  SignalSources::Response response{.last = subject.tick};
  for (const engine::Step& step : test.request.stimulus.steps) {
    const auto* request = std::get_if<engine::UdsStep>(&step.action);
    if (request == nullptr || (answer != nullptr && step.label != answer->label)) continue;
    response.bus = request->channel.bus;
    response.key = request->channel.response.key;
    subject.response = response;
  }
  for (const LoggedExchange& exchange : result.exchanges | std::views::reverse) {
    const auto start = static_cast<Tick>(std::llround(exchange.seconds / result.time.seconds(1)));
    if (start >= subject.tick || !subject.response) continue;
    subject.since = subject.response->first = start;
    subject.response->is_complete = !exchange.response.empty();
    if (answer != nullptr) subject.response->wrong_byte = first_wrong_byte(*answer, exchange.response);
    // A long wait for a response would push the reception of the request out of the log.
    if (exchange.response.empty())
      subject.tick = std::min(subject.tick, start + (kLongestWaitNs / result.time.step_ns) + 1);
    return;
  }
}

Tick tick_of(const verdict::EvalResult& found, const CaseResult& result) {
  return found.tick.value_or(std::max<Tick>(result.samples - 1, 0));
}

Subject subject_of_eval(const project::TestCase& test, const CaseResult& result, std::size_t eval) {
  const verdict::EvalResult& found = result.evals[eval].result;
  Subject subject{tick_of(found, result)};
  subject.since = found.from.value_or(subject.tick);
  for (const verdict::TickSpan& span : found.spans) {
    if (span.first <= subject.tick) subject.since = span.first;
  }
  add_request(test, result, eval, subject);
  const bool is_response = eval < test.expectations.checks.size() &&
                           std::holds_alternative<verdict::ResponseCheck>(test.expectations.checks[eval]);
  subject.starts_with_trigger = is_response || subject.response;
  if (found.signal) subject.signals = {*found.signal};
  for (const Reading::Input& input : found.inputs) {
    if (test.expectations.component_written[input.signal]) subject.signals.push_back(input.signal);
  }
  if (subject.signals.empty() && eval < test.expectations.checks.size()) {
    for (const Operand* operand : verdict::evidence_of(test.expectations.checks[eval], test.expectations))
      subject.signals.push_back(operand->signal);
  }
  std::ranges::sort(subject.signals);
  subject.signals.erase(std::ranges::unique(subject.signals).begin(), subject.signals.end());
  return subject;
}

Subject find_failure(Session& session, Explanation& explanation) {
  const CaseResult& result = session.verdict();
  explanation.outcome = verdict::outcome_name(result.outcome);
  explanation.reason = result.reason;
  if (result.outcome == verdict::Outcome::kException || result.outcome == verdict::Outcome::kComponentError)
    return {.tick = result.samples, .since = result.samples, .is_crash = true};
  const std::optional<Tick> first =
      result.outcome != verdict::Outcome::kTimeout ? first_violation(result) : std::nullopt;
  for (std::size_t eval = 0; first && eval < result.evals.size(); ++eval) {
    const verdict::EvalResult& found = result.evals[eval].result;
    if (found.status != verdict::Status::kFail || tick_of(found, result) != first) continue;
    explanation.reason = result.evals[eval].message;
    return subject_of_eval(session.test(), result, eval);
  }
  throw InputError(
      fmt::format("{} has no failing check: it is {}{}{}\nName a signal and a time to explain a value.",
                  result.case_id, explanation.outcome, result.reason.empty() ? "" : ": ", result.reason));
}

/// The session's own writes may go on after the end of its case.
Tick last_tick_of(Session& session) {
  const Tick reached = std::max(session.position().tick, session.recording().size() - 1);
  return session.case_file() != nullptr ? std::max(reached, session.verdict().samples - 1) : reached;
}

Subject subject_of(Session& session, const WhyQuestion& question, project::RigScope& names,
                   Explanation& explanation) {
  Subject subject;
  if (question.name.empty()) {
    subject = find_failure(session, explanation);
    if (!question.tick) return subject;
    if (subject.signals.empty()) throw InputError("name the signal whose value at that time is in question");
    explanation.outcome = explanation.reason = {};
  } else {
    subject.signals = {names.resolve(full_name(session, question.name), {})};
  }
  const Tick last = last_tick_of(session);
  const Tick usual = !question.tick && session.case_file() != nullptr
                         ? first_violation(session.verdict()).value_or(last)
                         : last;
  const Tick tick = question.tick.value_or(usual);
  if (tick > last)
    throw InputError(fmt::format("the run ends at {} s", format_number(explanation.time.seconds(last))));
  return {.tick = tick, .since = tick, .signals = std::move(subject.signals)};
}

std::vector<Sources> find_roots(const ObservedRun& run, const Subject& subject, Explanation& explanation) {
  const SignalSources sources(run);
  std::vector<Sources> roots;
  for (const SignalId signal : subject.signals) {
    explanation.subjects.push_back(sources.value_of(signal, subject.tick));
    roots.push_back(sources.of_sample(signal, subject.tick));
  }
  if (subject.response) roots.push_back(sources.of_response(*subject.response));
  for (const flow::Graph::Ecu& ecu : run.graph().ecus) {
    if (subject.is_crash && ecu.last_instruction != 0) roots.push_back({.nodes = {{ecu.last_instruction}}});
    // The error of a component names the output that does not fit its signal.
    for (const auto& [signal, outputs] : ecu.outputs) {
      if (subject.is_crash && signal < run.scope().size() &&
          contains(explanation.reason, "signal \"" + run.scope().signal(signal).name + "\""))
        roots.push_back({.nodes = {{outputs.back()}}});
    }
  }
  return roots;
}

/// A session keeps its build, but the observed build is made from the present files.
void warn_of_changed_sources(const ObservedRun& run, Explanation& explanation) {
  for (const ObservedRun::Component& component : run.components()) {
    for (const std::filesystem::path& file :
         component.ecu != nullptr ? component.ecu->build().sources_read : std::set<std::filesystem::path>()) {
      const auto status = os::file_status(file);
      if (!status || status->change_time <= run.target().read_at) continue;
      explanation.gaps.push_back(
          display_path(file) + " was saved after the session started. The causes are those of the new code.");
      return;
    }
  }
}

}  // namespace

Explanation explain(Session& session, const WhyQuestion& question) {
  Explanation explanation{.case_id = session.test().header.case_id, .time = session.target().time};
  project::RigScope names = session.scope();
  Subject subject = subject_of(session, question, names, explanation);
  std::optional<ObservedRun> observed(std::in_place, session, names, subject.tick,
                                      explanation.outcome.empty());
  if (const Tick first = observed->graph().first_tick;
      subject.response && !subject.response->is_complete && first > subject.since) {
    subject.tick = subject.since + ((subject.tick - first) / 2);
    observed.emplace(session, names, subject.tick, false);
  }
  const ObservedRun& run = *observed;
  if (subject.response) subject.response->last = subject.tick;
  explanation.tick = subject.tick;
  explanation.accesses_in_tick = run.accesses_in_tick();
  explanation.difference = run.difference();
  if (run.history().size() <= subject.tick && !subject.is_crash) {
    throw InputError(fmt::format("the observed run stopped at {} s{}{}",
                                 format_number(explanation.time.seconds(run.history().size())),
                                 run.difference().empty() ? ", as the plain run does"
                                                          : ", and its trace is not that of the plain run: ",
                                 run.difference()));
  }
  warn_of_changed_sources(run, explanation);
  find_causes(run, find_roots(run, subject, explanation),
              {run.graph().first_node_of(subject.since), subject.starts_with_trigger}, explanation);
  return explanation;
}

}  // namespace sils::run
