// Compares a run with its stored baseline, or with another run.
#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "bus/trace/decoded_trace.hpp"
#include "harness/assurance/gate/baselines.hpp"
#include "harness/assurance/gate/deviation.hpp"

namespace sils::assurance {
namespace {

Tolerances tolerances_of(const Baseline& baseline, TimeBase time) {
  const auto number = [&](const std::string& text) { return parse_json(text, "baseline " + baseline.id); };
  Tolerances tolerances{read_ticks(*number(baseline.time_tolerance), time), {}};
  for (const auto& [name, amount] : baseline.tolerances) tolerances.values[name] = number(amount)->real();
  return tolerances;
}

std::string describe(const std::optional<Number>& value, const Deviation& deviation,
                     const trace::TracedSignals& signals) {
  if (deviation.signal.empty() || !value) return deviation.signal.empty() ? "" : "has no " + deviation.signal;
  const auto signal = std::ranges::find(signals, deviation.signal, &Signal::name);
  return fmt::format("has {} = {}", deviation.signal,
                     signal != signals.end() ? (*signal).describe(*value) : format_number(*value));
}

std::string describe_difference(const std::optional<Deviation>& deviation, bool has_same_inputs,
                                TimeBase time) {
  std::string text = has_same_inputs ? " differs from its baseline, although the inputs are identical"
                                     : " passes, but differs from its baseline";
  if (!deviation) return text;
  return fmt::format("{}: at {} s, {} differs", text, format_number(time.seconds(deviation->tick)),
                     deviation->signal.empty() ? "the run's length" : deviation->signal);
}

}  // namespace

Escalation unrepeatable(const CaseInventory& inventory, const CaseStatus& case_status,
                        const run::CaseResult& earlier, const run::CaseResult& later,
                        const Provenance& provenance) {
  Escalation escalation = make_escalation(
      topic::kRepeatability, case_status.case_id + " gave two different traces from identical inputs",
      {&case_status}, inventory.target(), provenance.build_hash);
  for (const auto& [name, result] : {std::pair("earlier run", &earlier), {"later run", &later}}) {
    escalation.sides[name] = fmt::format("{}, digest {}\nbuild {}\n", verdict::outcome_name(result->outcome),
                                         result->trace_digest.value_or(""), provenance.build_hash);
  }
  return escalation;
}

void require_intact(const Ledger& ledger, const Baseline& baseline) {
  const std::filesystem::path file = ledger.changes_file(baseline);
  if (hash_of_changes_file(file) != baseline.changes_hash) {
    Origin{display_path(file), 0, ""}.fail(
        "this baseline was changed after sils wrote it; restore it from version control");
  }
}

std::optional<Escalation> compare_with_baseline(const CaseInventory& inventory, const CaseStatus& case_status,
                                                const run::CaseResult& result, const Provenance& provenance) {
  for (const Baseline* baseline : case_status.baselines) {
    require_intact(inventory.ledger(), *baseline);
    if (baseline->trace_digest == result.trace_digest) continue;
    TraceChanges old = TraceChanges::open(inventory.ledger().changes_file(*baseline));
    TraceChanges now = TraceChanges::open(result.trace_file);
    const std::optional<Deviation> deviation =
        first_deviation(old, now, tolerances_of(*baseline, result.time));
    const bool has_same_inputs = baseline->inputs_hash == provenance.inputs_hash(case_status);
    if (!deviation && !has_same_inputs) continue;
    const auto seconds = [&](Tick tick) { return format_number(result.time.seconds(tick)) + " s"; };
    std::string reason = case_status.case_id + describe_difference(deviation, has_same_inputs, result.time);
    if (baseline->stimulus_hash != case_status.meaning.stimulus_hash)
      reason += "; its steps have changed since the baseline was registered";
    Escalation escalation = make_escalation(
        has_same_inputs ? topic::kRepeatability : topic::kBaseline, reason, {&case_status},
        inventory.target(),
        has_same_inputs ? provenance.build_hash : baseline->id + result.trace_digest.value_or(""));
    const trace::TracedSignals signals = trace::DecodedTrace(result.trace_file).header().signals;
    const auto side = [&](TraceChanges& trace, const std::optional<Number>& value, const std::string& build,
                          const std::string& file) {
      const std::string there = deviation && !deviation->signal.empty()
                                    ? fmt::format("at {} the run {}\n", seconds(deviation->tick),
                                                  describe(value, *deviation, signals))
                                    : "";
      return fmt::format("{}the run ends at {}\nbuild {}\ntrace: {}\n", there, seconds(trace.skip_to_end()),
                         build, file);
    };
    escalation.sides["baseline of " + baseline->time] =
        side(old, deviation ? deviation->in_baseline : std::nullopt, baseline->build_hash,
             display_path(inventory.ledger().changes_file(*baseline)));
    escalation.sides["new run"] =
        side(now, deviation ? deviation->in_run : std::nullopt, provenance.build_hash, result.trace_file);
    return escalation;
  }
  return std::nullopt;
}

}  // namespace sils::assurance
