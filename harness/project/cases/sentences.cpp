#include "harness/project/cases/sentences.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "harness/project/cases/canonical.hpp"
#include "harness/project/cases/profile_sentences.hpp"
#include "harness/project/cases/replay_sentences.hpp"
#include "verdict/wording.hpp"

namespace sils::project {
namespace {

std::string sentence(std::string text) {
  text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
  return text + ".";
}

std::string describe_bus_step(const JsonNode& node) {
  const auto text = [&](const char* key) {
    const JsonNode* value = node.find(key);
    if (value == nullptr) return std::string();
    return value->is(JsonNode::Kind::kString) ? value->string() : canonical(*value);
  };
  const auto phrase = [&](const char* key, std::string_view before, std::string_view after = "") {
    return node.find(key) != nullptr ? fmt::format("{}{}{}", before, text(key), after) : "";
  };
  const std::string type = text("type");
  const std::string subject =
      text("message") + text("node") + phrase("id", "identifier ", " on " + text("bus"));
  if (type == "RESTORE") return "end the faults on " + subject;
  if (type == "SEND") {
    return fmt::format("send {} with the bytes {}{}{}", subject, text("data"),
                       phrase("extended", ", extended "), phrase("fd", ", CAN FD "));
  }
  const std::map<std::string, std::string> actions = {
      {"DROP", "drop the frames of " + subject},
      {"DELAY", "delay the frames of " + subject + phrase("by", " by ", " s")},
      {"CORRUPT", "once any checksum is filled in, invert bits in the frames of " + subject +
                      phrase("signal", ", those of ") + phrase("mask", ", those of the mask ")},
      {"FREEZE_COUNTER", "freeze the counter" + phrase("signal", " ") + " of " + subject},
      {"NODE_OFF", "take " + subject + " off the bus"}};
  const std::string length = phrase("duration", " for ", " s") + phrase("count", " for ", " frames");
  return actions.at(type) + (length.empty() ? " from now on" : length);
}

std::string describe_step(const TestCase& test, const Target& target, std::uint32_t index) {
  const engine::Stimulus& stimulus = test.request.stimulus;
  const engine::Step& step = stimulus.steps[index];
  const JsonNode& node = *test.step_nodes[index];
  const verdict::Wording wording(test.header, stimulus.recalls, verdict::Wording::Style::kWords);
  const bool is_setup = node.string_at("type") == "SETUP";
  const auto assign = [&](std::string_view verb, SignalId id, Value value) {
    const Signal& signal = test.header.signals[id];
    return fmt::format("{} {} to {}", verb, signal.name, signal.describe(to_number(value, signal.type)));
  };
  return match(
      step.action, [&](const engine::SetStep& set) { return assign("set", set.signal, set.value); },
      [&](const engine::ForceStep& force) { return assign("force", force.signal, force.value); },
      [&](const engine::ReleaseStep& release) {
        return "release " + test.header.signals[release.signal].name;
      },
      [&](const engine::PlayStep&) { return describe_profile(test, index); },
      [&](const engine::BusStep&) { return describe_bus_step(node); },
      [&](const engine::ReplayStep&) { return describe_replay(test, target, index); },
      [&](const engine::WaitTimeStep& wait) { return "wait " + wording.seconds(wait.ticks); },
      [&](const engine::WaitUntilStep& wait) {
        return fmt::format("wait until {}, which must happen within {}", wording.condition(wait.condition),
                           wording.seconds(wait.timeout_ticks));
      },
      [&](const engine::RepeatStep& repeat) {
        return is_setup ? "do the steps of a shared set-up" : fmt::format("do this {} times", repeat.rounds);
      },
      [&](const engine::EndRepeatStep&) {
        return std::string(is_setup ? "end of the set-up" : "end of the repetition");
      });
}

bool ends_with_wait(const engine::Stimulus& stimulus) {
  for (std::size_t count = stimulus.steps.size(); count > 0; --count) {
    const engine::Step& step = stimulus.steps[count - 1];
    if (!step.is<engine::EndRepeatStep>()) return step.is_wait();
  }
  return false;
}

std::vector<std::string> describe_steps(const TestCase& test, const Target& target) {
  std::vector<std::string> lines;
  std::size_t depth = 0;
  for (const engine::Step& step : test.request.stimulus.steps) {
    std::string text = describe_step(test, target, static_cast<std::uint32_t>(lines.size()));
    if (step.may_be_missed) text += ", even if no reader sees it";
    const bool takes_time = step.is_wait() || step.is<engine::EndRepeatStep>();
    if (step.label) {
      text += fmt::format(" (call {} \"{}\")", takes_time ? "its end" : "this moment",
                          test.header.labels[*step.label]);
    }
    if (step.is<engine::EndRepeatStep>()) --depth;
    lines.push_back(std::string(2 * depth, ' ') + sentence(text));
    if (step.is<engine::RepeatStep>()) ++depth;
  }
  if (!ends_with_wait(test.request.stimulus)) {
    lines.push_back(fmt::format("Let the rig settle for {} s.",
                                format_number(test.header.time.seconds(test.request.stimulus.settle_ticks))));
  }
  return lines;
}

void collect_comparisons(const Condition& condition, std::vector<const Condition*>& comparisons) {
  if (condition.is_comparison() && condition.actual.names_signal()) comparisons.push_back(&condition);
  for (const Condition& part : condition.of) collect_comparisons(part, comparisons);
}

void add_rounded_writes(const TestCase& test, const Target& target, std::set<std::string>& notes) {
  for (const engine::Step& step : test.request.stimulus.steps) {
    const auto* set = std::get_if<engine::SetStep>(&step.action);
    if (set == nullptr) continue;
    const Signal& signal = test.header.signals[set->signal];
    const std::optional<can::BusAddress> address = target.buses->find(signal.name);
    if (!address || address->kind != can::BusAddress::Kind::kSignal) continue;
    const can::SignalLayout& layout =
        (*target.buses)[address->bus].plan.messages[address->message].layouts[address->signal];
    const Number given = to_number(set->value, signal.type);
    const Number sent = to_number(layout.decode(layout.encode_saturated(set->value)), signal.type);
    constexpr Number kRoundingOfFloats = 1e-6L;
    if (std::fabs(sent - given) > kRoundingOfFloats * std::fabs(given)) {
      notes.insert(fmt::format("A frame carries {} of {} as {}.", signal.describe(given), signal.name,
                               signal.describe(sent)));
    }
  }
}

/// Points that repeat a value are left out, because a long reference must not fill the memory.
std::string describe_reference(const verdict::Check& check, const TestCase& test) {
  constexpr std::size_t kMostChanges = 5'000'000;
  const auto* matches = std::get_if<verdict::MatchesCheck>(&check);
  if (matches == nullptr) return {};
  engine::Profile changes{.hold = true};
  const std::unique_ptr<PointReader> reader = matches->reference();
  while (const std::optional<Point> point = reader->next()) {
    const Value value = from_double(static_cast<double>(point->value));
    if (!changes.values.empty() && changes.values.back() == value) continue;
    if (changes.values.size() == kMostChanges) return ". It has too many changes to show them";
    changes.times_ns.push_back(point->time_ns);
    changes.values.push_back(value);
  }
  return ". It goes through " + describe_points(changes, test.header.signals[matches->subject.actual.signal]);
}

/// Adds the facts that a reader cannot see from the names in the steps and the expectations.
void add_signal_notes(const TestCase& test, const Target& target, CaseSentences& sentences) {
  std::vector<const Condition*> comparisons;
  const auto collect = [&](const Condition& condition) { collect_comparisons(condition, comparisons); };
  for (const engine::Step& step : test.request.stimulus.steps) {
    if (const auto* wait = std::get_if<engine::WaitUntilStep>(&step.action)) collect(wait->condition);
  }
  for (const verdict::Check& check : test.expectations.checks) {
    if (!std::holds_alternative<verdict::MessageCheck>(check)) verdict::for_each_condition(check, collect);
  }
  std::set<std::string> notes;
  for (const Condition* comparison : comparisons) {
    const std::string& name = test.header.signals[comparison->actual.signal].name;
    if (comparison->has_scaling_tolerance && !comparison->is_computed()) {
      notes.insert(
          fmt::format("The output {} is scaled in steps of {}. Its default tolerance is half a step{}.", name,
                      format_number(2 * comparison->tolerance),
                      test.plan != nullptr ? "" : ", or zero if its raw value is a float"));
    }
    const std::optional<can::BusAddress> address = target.buses->find(name);
    if (address && address->kind == can::BusAddress::Kind::kFrameCount)
      notes.insert(fmt::format("The value of {} is the number of its frames so far.", name));
  }
  add_rounded_writes(test, target, notes);
  sentences.given.insert(sentences.given.end(), notes.begin(), notes.end());
}

}  // namespace

CaseSentences put_into_sentences(const TestCase& test, const Target& target) {
  CaseSentences sentences{{}, describe_steps(test, target), {}};
  const Rig& rig = target.rig(test.header.rig, {});
  std::vector<std::string> names;
  names.reserve(rig.components.size());
  for (const std::size_t component : rig.components) names.push_back(target.components[component].name);
  sentences.given.push_back(fmt::format("The rig is {}: {}.", rig.name, fmt::join(names, ", ")));
  for (const JsonNode& parameter : test.document->members_at("parameters"))
    sentences.given.push_back(fmt::format("The parameter {} is {}.", parameter.key(), canonical(parameter)));
  for (SignalId id = 0; id < target.signals.size(); ++id) {
    const Signal& signal = target.signals[id];
    if (signal.initial == 0 || test.expectations.component_written[id]) continue;
    sentences.given.push_back(fmt::format("At first {} is {}.", signal.name,
                                          signal.describe(to_number(signal.initial, signal.type))));
  }
  const verdict::Wording wording(test.header, test.expectations, verdict::Wording::Style::kWords);
  for (const verdict::Check& check : test.expectations.checks)
    sentences.expectations.push_back(sentence(wording.statement(check) + describe_reference(check, test)));
  add_signal_notes(test, target, sentences);
  return sentences;
}

}  // namespace sils::project
