#include "harness/project/cases/sentences.hpp"

#include <cmath>
#include <set>

#include "harness/project/cases/canonical.hpp"
#include "harness/project/cases/diagnostics/uds_sentences.hpp"
#include "harness/project/cases/profile_sentences.hpp"
#include "harness/project/cases/review/language.hpp"
#include "harness/project/cases/review/start_sentences.hpp"
#include "harness/project/cases/review/step_sentences.hpp"
#include "verdict/wording.hpp"

namespace sils::project {
namespace {

void collect_comparisons(const Condition& condition, std::vector<const Condition*>& comparisons) {
  if (condition.is_comparison() && condition.actual.names_signal()) comparisons.push_back(&condition);
  for (const Condition& part : condition.of) collect_comparisons(part, comparisons);
}

void add_rounded_writes(const TestCase& test, const Target& target, verdict::Speaker say,
                        std::vector<std::string>& notes) {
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
      notes.push_back(say({"A frame carries {0} of {1} as {2}.", "{1}の{0}は、フレームでは{2}に丸められる。"},
                          signal.describe(given), signal.name, signal.describe(sent)));
    }
  }
}

/// Points that repeat a value are left out, because a long reference must not fill the memory.
std::string describe_reference(const verdict::MatchesCheck& matches, const TestCase& test,
                               verdict::Speaker say) {
  constexpr std::size_t kMostChanges = 5'000'000;
  engine::Profile changes{.hold = true};
  const std::unique_ptr<PointReader> reader = matches.reference();
  while (const std::optional<Point> point = reader->next()) {
    const Value value = from_double(static_cast<double>(point->value));
    if (!changes.values.empty() && changes.values.back() == value) continue;
    if (changes.values.size() == kMostChanges)
      return say({". It has too many changes to show them", "。変化が多すぎるため、推移は表示しない"});
    changes.times_ns.push_back(point->time_ns);
    changes.values.push_back(value);
  }
  return say({". It goes through {0}", "。基準データの推移：{0}"},
             describe_points(changes, test.header.signals[matches.subject.actual.signal], say));
}

std::string describe_check(const TestCase& test, std::size_t index, verdict::Speaker say) {
  const verdict::Wording wording =
      verdict::Wording(test.header, test.expectations, verdict::Wording::Style::kWords).spoken_by(say);
  const verdict::Check& check = test.expectations.checks[index];
  const auto* matches = std::get_if<verdict::MatchesCheck>(&check);
  if (matches == nullptr) return wording.statement(check);
  // The name of the reference is English, and starts with its column.
  verdict::MatchesCheck named = *matches;
  std::string& name = named.summary.name;
  std::string file = test.eval_nodes[index].string_at("file");
  const std::string column = name.substr(0, name.rfind(" of " + file));
  if (const std::string sheet = test.eval_nodes[index].string_at("sheet"); !sheet.empty())
    file = say({"{0}, sheet {1}", "{0}のシート{1}"}, file, sheet);
  name = say({"{0} of {1}", "{1}の列{0}"}, column, file);
  return wording.statement(named) + describe_reference(named, test, say);
}

void add_bus_notes(const TestCase& test, const Target& target, verdict::Speaker say,
                   std::vector<std::string>& notes) {
  std::vector<std::string> delivered;
  for (const SignalId id : signals_read_by(test)) {
    const std::string& name = test.header.signals[id].name;
    const std::optional<can::BusAddress> address = target.buses->find(name);
    if (address && address->kind == can::BusAddress::Kind::kSignal) delivered.push_back(name);
    if (address && address->kind == can::BusAddress::Kind::kFrameCount) {
      notes.push_back(say({"The value of {0} is the number of its frames so far.",
                           "{0}の値は、それまでに受信されたフレームの数である。"},
                          name));
    }
  }
  if (delivered.empty()) return;
  notes.push_back(
      say({"A bus signal is judged as the last delivered frame has it, and not as it was set; only a force "
           "shows at once. This applies to {0}.",
           "バスのシグナルは、設定した値ではなく、最後に受信されたフレームの値で判定する（強制した値だけは直"
           "ちに反映される）。対象：{0}。"},
          say.join(delivered)));
}

/// Adds the facts that a reader cannot see from the names in the steps and the expectations.
void add_signal_notes(const TestCase& test, const Target& target, CaseSentences& sentences) {
  const verdict::Speaker say(sentences.language);
  std::vector<const Condition*> comparisons;
  const auto collect = [&](const Condition& condition) { collect_comparisons(condition, comparisons); };
  for (const engine::Step& step : test.request.stimulus.steps) {
    if (const auto* wait = std::get_if<engine::WaitUntilStep>(&step.action)) collect(wait->condition);
  }
  for (const verdict::Check& check : test.expectations.checks) {
    if (!std::holds_alternative<verdict::MessageCheck>(check)) verdict::for_each_condition(check, collect);
  }
  std::vector<std::string> notes;
  for (const Condition* comparison : comparisons) {
    const std::string& name = test.header.signals[comparison->actual.signal].name;
    if (comparison->has_scaling_tolerance && !comparison->is_computed()) {
      notes.push_back(
          say({"The output {0} is scaled in steps of {1}, so its default tolerance is {2}{3}.",
               "出力{0}の分解能は{1}なので、既定の許容差は{2}である{3}。"},
              name, format_number(2 * comparison->tolerance), format_number(comparison->tolerance),
              test.plan != nullptr
                  ? ""
                  : say({". Review the case with this value: a float variable in the code would only make "
                         "the check stricter",
                         "。この値でレビューすること（コードの変数が浮動小数点型なら、許容差はなくなる）"})));
    }
  }
  add_bus_notes(test, target, say, notes);
  add_rounded_writes(test, target, say, notes);
  std::ranges::move(notes_on_requests(test, say), std::back_inserter(notes));
  std::set<std::string> seen;
  for (const std::string& note : notes) {
    if (seen.insert(note).second) sentences.given.push_back(note);
  }
}

}  // namespace

CaseSentences put_into_sentences(const TestCase& test, const Target& target) {
  const verdict::Speaker say(language_of(test, target));
  CaseSentences sentences{.steps = describe_steps(test, target, say), .language = say.language()};
  const Rig& rig = target.rig(test.header.rig, {});
  std::vector<std::string> names;
  names.reserve(rig.components.size());
  for (const std::size_t component : rig.components) names.push_back(target.components[component].name);
  sentences.given.push_back(
      say({"The rig is {0}: {1}.", "リグは{0}（構成：{1}）。"}, rig.name, say.join(names)));
  for (const JsonNode& parameter : test.document->members_at("parameters")) {
    sentences.given.push_back(say({"The parameter {0} is {1}.", "パラメータ{0}を{1}とする。"},
                                  parameter.key(), canonical(parameter)));
  }
  // The reviewer must not see the code, so the sentence does not name the place.
  for (const JsonNode& preemption : test.document->items_at("preemptions")) {
    sentences.given.push_back(
        say({"At {0} s, an interrupt or a task pre-empts the code of {1} at a chosen place.",
             "{0} sに、割り込みまたはタスクが{1}のコードを指定の位置で中断する。"},
            canonical(preemption.at("at")), preemption.at("component").string()));
  }
  for (SignalId id = 0; id < target.signals.size(); ++id) {
    const Signal& signal = target.signals[id];
    if (signal.initial == 0 || test.expectations.component_written[id]) continue;
    sentences.given.push_back(say({"At first {0} is {1}.", "{0}の初期値は{1}。"}, signal.name,
                                  verdict::value_in_words(signal, to_number(signal.initial, signal.type))));
  }
  for (std::size_t index = 0; index < test.expectations.checks.size(); ++index)
    sentences.expectations.push_back(say.sentence(describe_check(test, index, say)));
  add_signal_notes(test, target, sentences);
  return sentences;
}

}  // namespace sils::project
