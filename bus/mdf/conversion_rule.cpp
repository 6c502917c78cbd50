#include "bus/mdf/conversion_rule.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "bus/formula/parser.hpp"
#include "bus/signal/unreadable_signal.hpp"

namespace sils::mdf {

class ConversionRule::Reader {
 public:
  Reader(const BlockFile& file, bool has_integer_input, Origin place)
      : file_(&file), budget_(file), has_integer_input_(has_integer_input), place_(std::move(place)) {}

  std::shared_ptr<const ConversionRule> read(Link address, int depth) {
    constexpr int kDeepestNesting = 8;
    auto rule = std::make_shared<ConversionRule>();
    if (address == 0) return rule;
    if (depth == kDeepestNesting) file_->damaged(address, "conversions are nested too deeply");
    const Block block = file_->block(address, "CC");
    budget_.spend(kCostOfBlock + block.data.size() + (sizeof(Outcome) * block.links.size()));
    rule->type_ = block.field<ConversionType>(0);
    rule->has_integer_input_ = has_integer_input_;
    const std::size_t count = block.field<std::uint16_t>(6);
    if (block.data.size() < 24 + (8 * count)) file_->damaged(address, "the conversion is too short");
    for (std::size_t index = 0; index < count; ++index)
      rule->parameters_.push_back(block.field<double>(24 + (8 * index)));
    if (!read_parameters(*rule, block, depth))
      file_->damaged(address, "the conversion's parameters do not fit its type");
    return rule;
  }

 private:
  /// Each block costs system calls, however small it is.
  static constexpr std::uint64_t kCostOfBlock = 512;
  static constexpr std::size_t kFirstReference = 4;

  static std::vector<double> column(const ConversionRule& rule, std::size_t index, std::size_t width) {
    std::vector<double> numbers;
    for (std::size_t row = 0; row + width <= rule.parameters_.size(); row += width)
      numbers.push_back(rule.parameters_[row + index]);
    return numbers;
  }

  bool read_parameters(ConversionRule& rule, const Block& block, int depth) {
    const std::vector<double>& all = rule.parameters_;
    switch (rule.type_) {
      case ConversionType::kIdentity: return true;
      case ConversionType::kLinear:
        if (all.size() < 2 || !std::isfinite(all[0]) || !std::isfinite(all[1])) return false;
        rule.scaling_ = Scaling(all[1], all[0]);
        return true;
      case ConversionType::kRational: return all.size() >= 6;
      case ConversionType::kAlgebraic: rule.formula_ = read_formula(block.link(kFirstReference)); return true;
      case ConversionType::kInterpolatedTable:
      case ConversionType::kTable:
        rule.keys_ = column(rule, 0, 2);
        rule.values_ = column(rule, 1, 2);
        return !rule.keys_.empty() && std::ranges::is_sorted(rule.keys_) &&
               std::ranges::none_of(rule.keys_, [](double key) { return std::isnan(key); });
      case ConversionType::kRangeTable:
        if (all.size() % 3 != 1) return false;
        rule.keys_ = column(rule, 0, 3);
        rule.upper_ends_ = column(rule, 1, 3);
        rule.values_ = column(rule, 2, 3);
        rule.values_.push_back(all.back());
        return true;
      case ConversionType::kValueToText:
        rule.keys_ = rule.upper_ends_ = all;
        return read_outcomes(rule, block, depth);
      case ConversionType::kRangeToText:
        rule.keys_ = column(rule, 0, 2);
        rule.upper_ends_ = column(rule, 1, 2);
        return read_outcomes(rule, block, depth);
      // The texts of such a table only describe the bits, and the number says the same.
      case ConversionType::kBitsToText: rule.type_ = ConversionType::kIdentity; return true;
      case ConversionType::kTextToValue:
      case ConversionType::kTextToText:
        throw UnreadableSignal(place_, "it cannot be read, because its conversion is for strings");
      default:
        throw UnreadableSignal(
            place_, fmt::format("it cannot be read, because its conversion has the unknown type {}",
                                static_cast<int>(rule.type_)));
    }
  }

  formula::Formula read_formula(Link address) {
    const std::string text = file_->text(address);
    budget_.spend(sizeof(formula::Formula::Step) * text.size());
    try {
      return formula::parse(text);
    } catch (const InputError& error) {
      place_.fail(error.what());
    }
  }

  bool read_outcomes(ConversionRule& rule, const Block& block, int depth) {
    if (block.links.size() < kFirstReference + rule.keys_.size()) return false;
    for (std::size_t index = 0; index <= rule.keys_.size(); ++index) {
      Outcome& outcome = rule.outcomes_.emplace_back();
      const Link link = block.link(kFirstReference + index);
      if (link == 0) continue;
      const BlockHead head = file_->unchecked_head(link, "TX, MD or CC");
      if (head.kind == "CC") {
        outcome.rule = read(link, depth + 1);
        rule.has_scaled_entry_ |= !outcome.rule->is_identity();
      } else {
        outcome.text = file_->text(link);
        budget_.spend(kCostOfBlock + head.length);
      }
    }
    return true;
  }

  const BlockFile* file_;
  Budget budget_;
  bool has_integer_input_;
  Origin place_;
};

std::shared_ptr<const ConversionRule> ConversionRule::read(const BlockFile& file, const Layout& layout,
                                                           const Origin& place) {
  return Reader(file, layout.is_virtual || !layout.is_float(), place).read(layout.conversion, 0);
}

bool ConversionRule::is_identity() const {
  return type_ == ConversionType::kIdentity || (type_ == ConversionType::kLinear && scaling_.is_identity());
}

Physical ConversionRule::apply(Number raw) const {
  if (is_identity()) return {raw};
  const auto x = static_cast<double>(raw);
  const std::vector<double>& p = parameters_;
  switch (type_) {
    case ConversionType::kLinear:
      return {has_integer_input_ ? scaling_.physical_of_counts(x) : scaling_.physical(x)};
    case ConversionType::kRational:
      return {((p[0] * x * x) + (p[1] * x) + p[2]) / ((p[3] * x * x) + (p[4] * x) + p[5])};
    case ConversionType::kAlgebraic: return {formula_.evaluate(x)};
    case ConversionType::kInterpolatedTable:
    case ConversionType::kTable: return {look_up(x)};
    case ConversionType::kRangeTable: return {values_[entry_of(raw)]};
    default: return apply_outcome(outcomes_[entry_of(raw)], raw);
  }
}

double ConversionRule::look_up(double raw) const {
  if (std::isnan(raw)) return raw;
  if (raw <= keys_.front()) return values_.front();
  if (raw >= keys_.back()) return values_.back();
  const auto above = static_cast<std::size_t>(std::ranges::upper_bound(keys_, raw) - keys_.begin());
  const std::size_t below = above - 1;
  if (type_ == ConversionType::kTable)
    return values_[raw - keys_[below] <= keys_[above] - raw ? below : above];
  const double slope = (values_[above] - values_[below]) / (keys_[above] - keys_[below]);
  return values_[below] + (slope * (raw - keys_[below]));
}

std::size_t ConversionRule::entry_of(Number raw) const {
  const auto x = static_cast<double>(raw);
  // An end that two ranges share belongs to the higher range.
  for (std::size_t entry = keys_.size(); entry-- > 0;) {
    // A range of integers includes its upper end, and a range of floats does not.
    const bool is_below_end = x < upper_ends_[entry] || (has_integer_input_ && x == upper_ends_[entry]);
    if ((x > keys_[entry] && is_below_end) || x == keys_[entry]) return entry;
  }
  return keys_.size();
}

Physical ConversionRule::apply_outcome(const Outcome& outcome, Number raw) const {
  if (outcome.rule) return outcome.rule->apply(raw);
  Physical physical{has_scaled_entry_ ? std::numeric_limits<Number>::quiet_NaN() : raw};
  const ConversionRule* usual = outcomes_.back().rule.get();
  if (usual != nullptr && usual->type_ == ConversionType::kLinear) physical = usual->apply(raw);
  physical.text = outcome.text.empty() ? nullptr : &outcome.text;
  return physical;
}

std::vector<EnumEntry> ConversionRule::texts() const {
  std::vector<EnumEntry> entries;
  for (std::size_t entry = 0; entry < outcomes_.size(); ++entry) {
    const Outcome& outcome = outcomes_[entry];
    if (outcome.rule) {
      std::ranges::move(outcome.rule->texts(), std::back_inserter(entries));
    } else if (entry < keys_.size() && !outcome.text.empty()) {
      entries.push_back({outcome.text, apply_outcome(outcome, keys_[entry]).number});
    }
  }
  return entries;
}

}  // namespace sils::mdf
