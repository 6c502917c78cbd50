#include "harness/project/cases/case_scope.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "harness/project/cases/canonical.hpp"
#include "harness/project/cases/expression/expression.hpp"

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

Condition CaseScope::read_expression(const JsonNode& text) {
  return project::read_expression(text.string(), text.origin(), *this).condition;
}

void CaseScope::refuse_long_delay(const Origin& where) {
  where.fail(
      fmt::format("all prev calls of a case together can look back at most {} samples", kMostDelayedSamples));
}

std::uint32_t CaseScope::previous(SignalId id, Tick ticks, const Origin& where) {
  Tick total = ticks;
  for (std::uint32_t index = 0; index < recalls_.size(); ++index) {
    if (recalls_[index].signal == id && recalls_[index].delay_ticks == ticks) return index;
    total += recalls_[index].delay_ticks;
  }
  if (total > kMostDelayedSamples) refuse_long_delay(where);
  recalls_.push_back({id, {}, ticks, rig_->is_signal(id) ? std::optional(signal(id).initial) : std::nullopt});
  return static_cast<std::uint32_t>(recalls_.size() - 1);
}

LabelId CaseScope::declare_label(const JsonNode& name, bool is_repeated, bool is_in_setup) {
  const auto same = std::ranges::find(labels_, name.nonempty_string(), &Label::name);
  if (same != labels_.end()) {
    if (!is_in_setup || !same->is_in_setup)
      name.fail(fmt::format("another step already has the label \"{}\"", name.string()));
    same->is_repeated = true;
    return static_cast<LabelId>(same - labels_.begin());
  }
  labels_.push_back({name.string(), is_repeated, is_in_setup});
  return static_cast<LabelId>(labels_.size() - 1);
}

TimeRef CaseScope::read_time(const JsonNode& node) {
  if (node.is(JsonNode::Kind::kNumber)) return {std::nullopt, read_ticks(node, time())};
  if (node.is(JsonNode::Kind::kString)) return {find_label(node), 0};
  if (!node.is(JsonNode::Kind::kObject))
    node.fail_expected(R"(seconds, a label, {"label": L, "plus": s}, or an edge such as {"rise": "lamp"})");
  const bool is_edge = node.find("rise") != nullptr || node.find("fall") != nullptr;
  if (!is_edge) node.allow_keys({"label", "plus"}, {"rise", "fall"});
  const JsonNode* plus = node.find("plus");
  const TimeRef reference{is_edge ? read_edge(node) : find_label(node.at("label")),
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

LabelId CaseScope::read_edge(const JsonNode& node) {
  constexpr std::size_t kMostEdges = 1000;
  if (stimulus_ == nullptr)
    node.fail("only an eval can name an edge as a time; a step can use a labelled WAIT_UNTIL");
  const bool is_rise = node.find("rise") != nullptr;
  const char* key = is_rise ? "rise" : "fall";
  node.allow_keys({key, "nth", "after", "plus"});
  const std::string text = canonical(node, {"plus"});
  if (const auto known = edge_labels_.find(text); known != edge_labels_.end()) return known->second;
  verdict::Edge edge{read_condition(node.at(key), *this), is_rise};
  edge.when.for_each_signal([&](const Operand& operand) {
    if (operand.source == Operand::Source::kRecall)
      node.at(key).fail(R"(an edge cannot look back with "at"; use prev)");
  });
  if (const JsonNode* nth = node.find("nth")) edge.nth = nth->integer(1, kLongestTimeNs);
  if (const JsonNode* after = node.find("after")) edge.after = read_time(*after);
  if (edge.after.plus_ticks < 0) node.at("after").fail(R"(here "plus" cannot be negative)");
  if (edges_.size() == kMostEdges) node.fail(fmt::format("a case can name at most {} edges", kMostEdges));
  edges_.push_back(std::move(edge));
  return edge_labels_[text] = static_cast<LabelId>(labels_.size() + edges_.size() - 1);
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
  if (*time.label >= labels_.size()) return std::nullopt;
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
    name.fail(fmt::format(
        "the label \"{}\" is inside a REPEAT or in set-ups that run twice, so it names more than one sample",
        name.string()));
  }
  return static_cast<LabelId>(found - labels_.begin());
}

}  // namespace sils::project
