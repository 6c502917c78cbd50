#include "harness/adequacy/mutation/mutation_result.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "bus/base/input_error.hpp"

namespace sils::adequacy {
namespace {

std::size_t count_where(const MutationResult& result, const auto& matches) {
  return static_cast<std::size_t>(std::ranges::count_if(result.mutants, matches));
}

std::optional<double> share_detected(const MutationResult& result, std::size_t missed) {
  const std::size_t detected = count_where(result, &MutantResult::is_detected);
  if (detected + missed == 0) return {};
  return static_cast<double>(detected) / static_cast<double>(detected + missed);
}

}  // namespace

std::string MutantResult::place() const { return fmt::format("{}:{}:{}", file, line, column); }

std::string MutantResult::change() const {
  return kind == "statement" ? "delete " + original : original + " -> " + replacement;
}

std::size_t MutationResult::count(MutantStatus status) const {
  return count_where(
      *this, [status](const MutantResult& mutant) { return mutant.status == status && !mutant.acceptance; });
}

std::size_t MutationResult::survivor_count() const { return count_where(*this, &MutantResult::is_survivor); }

std::size_t MutationResult::accepted_count() const {
  return count_where(*this, [](const MutantResult& mutant) { return mutant.acceptance.has_value(); });
}

std::optional<double> MutationResult::score() const { return share_detected(*this, survivor_count()); }

std::optional<double> MutationResult::score_of_trace_changes() const {
  return share_detected(*this, count_where(*this, [](const MutantResult& mutant) {
    return mutant.status == MutantStatus::kUnchecked;
  }));
}

std::vector<std::string> MutationResult::left_out() const {
  std::vector<std::string> ids(failures.size());
  std::ranges::transform(failures, ids.begin(), &run::CaseResult::case_id);
  return ids;
}

bool MutationResult::reaches(std::optional<double> least_score) const {
  // 95.1 / 100 and 951 / 1000 need not be the same double.
  constexpr double kRounding = 1e-12;
  return !least_score || score().value_or(-1) >= *least_score - kRounding;
}

double read_score(const std::string& text) {
  double number = -1;
  const char* end = text.data() + text.size();
  const std::string_view unit(std::from_chars(text.data(), end, number).ptr, end);
  if (unit == "%" || number >= 2) number /= 100;
  if (number >= 0 && number <= 1 && (unit.empty() || unit == "%")) return number;
  throw InputError(fmt::format(R"(--min-score: expected a ratio such as 0.95, or 95%; found "{}")", text));
}

}  // namespace sils::adequacy
