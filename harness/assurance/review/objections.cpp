#include "harness/assurance/review/objections.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "harness/assurance/review/vacuity.hpp"
#include "harness/project/cases/profile_sentences.hpp"
#include "harness/project/requirements/quotes.hpp"

namespace sils::assurance {
namespace {

/// Returns the longest time that a write can take to reach its first reader.
Tick slowest_first_read(SignalId signal, const project::TestCase& test, const project::Target& target) {
  Tick fastest = kNever;
  for (const std::size_t index : target.rig(test.header.rig, {}).components) {
    const project::ComponentSpec& component = target.components[index];
    if (std::ranges::binary_search(component.reads, signal))
      fastest = std::min(fastest, component.own->read_delay(signal));
  }
  const std::optional<can::BusAddress> address = target.buses->find(test.header.signals[signal].name);
  const std::int64_t period_ns = address && address->kind == can::BusAddress::Kind::kSignal
                                     ? (*target.buses)[address->bus].plan.messages[address->message].period_ns
                                     : 0;
  return (fastest == kNever ? 0 : fastest) + (period_ns / target.time.step_ns);
}

bool is_after_the_end(const verdict::Check& check, const Schedule& schedule) {
  const auto* point = std::get_if<verdict::PointCheck>(&check);
  const Moment at = point != nullptr ? schedule.resolve(point->at.value_or(TimeRef())) : Moment();
  return at.waits == schedule.end().waits && at.tick > schedule.end().tick;
}

/// The analysis knows the range of a replayed signal in the DBC, but not its values in the log.
bool reads_replayed_signal(const verdict::Check& check, const engine::Stimulus& stimulus) {
  bool found = false;
  for (const engine::Step& step : stimulus.steps) {
    const auto* log = std::get_if<engine::ReplayStep>(&step.action);
    if (log == nullptr) continue;
    verdict::for_each_condition(check, [&](const Condition& condition) {
      condition.for_each_signal([&](const Operand& operand) {
        found = found || std::ranges::count(log->signals, operand.signal) != 0;
      });
    });
  }
  return found;
}

void examine_check(const project::TestCase& test, std::size_t index, const Schedule& schedule,
                   Objections& objections) {
  const verdict::Check& check = test.expectations.checks[index];
  const auto at_check = [&](const std::string& text) {
    return test.eval_nodes[index].origin().message(text);
  };
  if (is_after_the_end(check, schedule)) {
    objections.notes.push_back(
        at_check("the check refers to a time after the end of the run, so it cannot succeed"));
  }
  Vacuity vacuity = find_vacuity(check, test, schedule);
  if (vacuity.cannot_fail.empty() && reads_replayed_signal(check, test.request.stimulus))
    vacuity.not_analysed = "a log decides some of its signals";
  if (!vacuity.cannot_fail_for_integers.empty()) {
    objections.notes.push_back(at_check("if the code's raw value is an integer, this check cannot fail: " +
                                        vacuity.cannot_fail_for_integers));
  }
  if (!vacuity.not_analysed.empty()) {
    objections.notes.push_back(
        at_check("sils could not analyse whether this check can fail, because " + vacuity.not_analysed));
  }
  if (vacuity.cannot_fail.empty()) return;
  const std::string message = at_check("this check cannot fail: " + vacuity.cannot_fail);
  if (const std::string excuse = test.document->string_at("wide_checks"); excuse.empty()) {
    objections.flags.push_back(message);
  } else {
    objections.notes.push_back(fmt::format("{}; the case says: {}", message, excuse));
  }
}

void examine_profiles(const project::TestCase& test, const Schedule& schedule, Objections& objections) {
  if (const auto unplayed = test.request.stimulus.unplayed_profile())
    objections.notes.push_back(project::describe_unplayed_profile(test, *unplayed));
  for (const auto& [signal, start] : schedule.profiles()) {
    if (start.second.waits != schedule.end().waits) continue;
    if (auto note = project::describe_cut_profile(test, start.first, schedule.end().tick - start.second.tick))
      objections.notes.push_back(std::move(*note));
  }
}

bool stays_false(SignalId signal, const Schedule& schedule) {
  const Condition on_signal{.actual = {.source = Operand::Source::kSignal, .signal = signal}};
  return std::ranges::all_of(schedule.changes_of(on_signal, {}, schedule.end()), [&](Moment moment) {
    return schedule.known_range(signal, moment) == Range{0, 0};
  });
}

/// With the power off, an ECU's outputs do not change, so a "never" check proves nothing.
std::vector<std::string> notes_on_unpowered_ecus(const project::TestCase& test, const project::Target& target,
                                                 const Schedule& schedule) {
  std::vector<std::string> notes;
  for (const std::size_t index : target.rig(test.header.rig, {}).components) {
    const project::ComponentSpec& component = target.components[index];
    const std::optional<SignalId> power = component.power;
    if (!power || !stays_false(*power, schedule)) continue;
    notes.push_back(test.document->at("steps").origin().message(
        fmt::format(R"({} stays false, so no code of "{}" runs, and the case says nothing about it)",
                    target.signals[*power].name, component.name)));
  }
  return notes;
}

}  // namespace

Objections find_objections(const project::TestCase& test, const project::Target& target) {
  Objections objections{project::find_misquotes(*test.document, target), test.warnings};
  const Schedule schedule(test, target);
  for (std::size_t index = 0; index < test.eval_nodes.size(); ++index)
    examine_check(test, index, schedule, objections);
  examine_profiles(test, schedule, objections);
  for (const auto& [signal, written] : schedule.last_writes()) {
    if (written.waits != schedule.end().waits ||
        schedule.end().tick - written.tick >= slowest_first_read(signal, test, target))
      continue;
    objections.notes.push_back(test.document->at("steps").origin().message(
        fmt::format("the run may end before any component has read the last write to {}",
                    test.header.signals[signal].name)));
  }
  std::ranges::move(notes_on_unpowered_ecus(test, target, schedule), std::back_inserter(objections.notes));
  return objections;
}

}  // namespace sils::assurance
