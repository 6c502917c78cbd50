#include "harness/adequacy/search/search_space.hpp"

#include <algorithm>
#include <cmath>

#include "bus/base/json_copy.hpp"
#include "bus/signal/signal_json.hpp"

namespace sils::adequacy {

Lattice Lattice::decimal(int power) {
  const Number scale = std::pow(Number{10}, std::abs(power));
  return power < 0 ? Lattice{1, scale} : Lattice{scale, 1};
}

Number Lattice::at(Number index) const {
  const Number value = index * numerator;
  if (denominator == 1 && std::fabs(value) <= 0x1p64L) return value + 0;  // never -0
  return (static_cast<double>(value) / static_cast<double>(denominator)) + 0;
}

Number Dimension::at(double share) const {
  if (share <= 0 || share >= 1) return share <= 0 ? low : high;
  // Without the margin, each end of a discrete range would be drawn half as often as the values between.
  const Number margin = is_discrete ? 0.5 : 0;
  const Number index =
      std::lerp(lattice.index_of(low) - margin, lattice.index_of(high) + margin, Number{share});
  return std::clamp(lattice.at(std::round(index)), low, high);
}

int Dimension::magnitude() const {
  constexpr int kFinest = -280;
  return high > low ? std::max(static_cast<int>(std::floor(std::log10(high - low))), kFinest) : 0;
}

SearchSpace::SearchSpace(project::CaseFile file, project::Workspace& workspace) : file_(std::move(file)) {
  if (file_.error) throw InputError(*file_.error);
  const JsonNode& root = *file_.document;
  for (const JsonNode& parameter : root.members_at("parameters")) find_in_parameter(parameter);
  find_in_steps(root.at("steps"), workspace.target().time);
  if (dimensions_.empty())
    root.fail(R"(there is nothing to search: give a step's "value" or a parameter as {"vary": [low, high]})");
  for (const double end : {0.0, 1.0})
    project::prepare_case(case_with(inputs_at(std::vector(dimensions_.size(), end))), workspace);
  find_whole_numbers(workspace);
}

void SearchSpace::find_in_steps(const JsonNode& steps, TimeBase time) {
  for (const JsonNode& step : steps.items()) {
    if (const JsonNode* inner = step.find("steps")) find_in_steps(*inner, time);
    const JsonNode* value = step.find("value");
    Dimension* added = value != nullptr ? add_range(*value) : nullptr;
    if (added == nullptr) continue;
    added->signal = step.string_at("signal");
    if (step.string_at("type") != "WAIT_TIME") continue;
    added->is_discrete = true;
    added->lattice = {static_cast<Number>(time.step_ns), kNanosecondsPerSecond};
  }
}

void SearchSpace::find_in_parameter(const JsonNode& value) {
  if (add_range(value) != nullptr || !value.is(JsonNode::Kind::kArray)) return;
  for (const JsonNode& item : value.items()) find_in_parameter(item);
}

Dimension* SearchSpace::add_range(const JsonNode& value) {
  constexpr int kDigits = 9;
  if (!value.is(JsonNode::Kind::kObject)) return nullptr;
  const JsonNode& range = value.at("vary");
  value.allow_keys({"vary"});
  if (range.items().size() != 2) range.fail_expected("[low, high]");
  Dimension dimension{
      .path = value.origin().path, .low = range.items()[0].number(), .high = range.items()[1].number()};
  if (dimension.low > dimension.high) range.fail("the low end is above the high end");
  dimension.lattice = Lattice::decimal(dimension.magnitude() - kDigits);
  ranges_.push_back(&value);
  return &dimensions_.emplace_back(std::move(dimension));
}

/// Tries a fraction in each range, so that the readers of signals and parameters decide which types are
/// whole.
void SearchSpace::find_whole_numbers(project::Workspace& workspace) {
  for (std::size_t index = 0; index < dimensions_.size(); ++index) {
    Dimension& dimension = dimensions_[index];
    if (dimension.is_discrete || dimension.high - dimension.low < 1) continue;
    Inputs inputs = inputs_at(std::vector(dimensions_.size(), 0.0));
    inputs[index] = dimension.low + Number{0.5};
    try {
      project::prepare_case(case_with(inputs), workspace);
    } catch (const InputError&) {
      dimension.is_discrete = true;
      dimension.lattice = {};
    }
  }
}

Inputs SearchSpace::inputs_at(std::span<const double> shares) const {
  Inputs inputs(dimensions_.size());
  std::ranges::transform(dimensions_, shares, inputs.begin(), &Dimension::at);
  return inputs;
}

project::CaseFile SearchSpace::case_with(const Inputs& inputs) const {
  project::CaseFile concrete = file_;
  const auto fill = [&](const auto& self, const JsonNode& node) -> JsonCopy {
    const auto index = static_cast<std::size_t>(std::ranges::find(ranges_, &node) - ranges_.begin());
    if (index < ranges_.size()) return JsonCopy::number(node, inputs[index]);
    return JsonCopy::of_children(node, [&](const JsonNode& child) { return self(self, child); });
  };
  concrete.document = fill(fill, *file_.document).finish();
  return concrete;
}

}  // namespace sils::adequacy
