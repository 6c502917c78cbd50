#include "harness/project/cases/case_scope.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace sils::project {

double CaseScope::default_tolerance(SignalId id) const {
  if (const auto& declared = signal(id).tolerance) return *declared;
  if (rig_->is_variable(id)) return 0;
  return (plan_ != nullptr ? plan_->half_raw_steps : rig_->rig().assumed_half_raw_steps)[id];
}

std::uint32_t CaseScope::recall(SignalId id, const JsonNode& at) {
  recalls_.push_back({id, read_time(at)});
  return static_cast<std::uint32_t>(recalls_.size() - 1);
}

LabelId CaseScope::declare_label(const JsonNode& name, bool is_repeated) {
  if (std::ranges::count(labels_, name.nonempty_string(), &Label::name) != 0) {
    name.fail(fmt::format("another step already has the label \"{}\"", name.string()));
  }
  labels_.push_back({name.string(), is_repeated});
  return static_cast<LabelId>(labels_.size() - 1);
}

TimeRef CaseScope::read_time(const JsonNode& node) const {
  if (node.is(JsonNode::Kind::kNumber)) return {std::nullopt, read_ticks(node, time())};
  if (node.is(JsonNode::Kind::kString)) return {find_label(node), 0};
  if (!node.is(JsonNode::Kind::kObject))
    node.fail_expected(R"(seconds, a label, or {"label": L, "plus": s})");
  node.allow_keys({"label", "plus"});
  const JsonNode* plus = node.find("plus");
  const TimeRef reference{find_label(node.at("label")),
                          plus != nullptr ? read_signed_ticks(*plus, time()) : 0};
  // Samples are buffered for that time, in at most two copies.
  constexpr Tick kMostHeldValues = Tick{1} << 24U;
  const Tick longest = kMostHeldValues / std::max<Tick>(rig_->size(), 1);
  if (reference.lookback_ticks() > longest) {
    node.fail(fmt::format("because the case has so many signals, a time can be at most {} s before its label",
                          format_number(time().seconds(longest))));
  }
  return reference;
}

bool CaseScope::is_surely_after(const TimeRef& first, const TimeRef& second) {
  if (first.label == second.label) return first.plus_ticks > second.plus_ticks;
  const std::optional<Tick> first_tick = known_tick(first);
  const std::optional<Tick> second_tick = known_tick(second);
  return first_tick && second_tick && *first_tick > *second_tick;
}

std::optional<Tick> CaseScope::known_tick(const TimeRef& time) {
  constexpr std::size_t kMostSteps = 100'000;
  if (!time.label) return time.plus_ticks;
  if (!times_) times_ = time_steps(*stimulus_, kMostSteps);
  const std::optional<Moment> label = times_->labels[*time.label];
  return label && label->waits == 0 ? std::optional(label->tick + time.plus_ticks) : std::nullopt;
}

LabelId CaseScope::find_label(const JsonNode& name) const {
  const auto found = std::ranges::find(labels_, name.string(), &Label::name);
  if (found == labels_.end()) {
    name.fail(fmt::format("no earlier step has the label \"{}\"{}", name.string(),
                          suggestion_or_list(name.string(), names_of(labels_))));
  }
  if (found->is_repeated) {
    name.fail(
        fmt::format("the label \"{}\" is inside a REPEAT, so it names more than one sample", name.string()));
  }
  return static_cast<LabelId>(found - labels_.begin());
}

}  // namespace sils::project
