#include "harness/run/why/first_screen.hpp"

#include <algorithm>
#include <set>

namespace sils::run {
namespace {

constexpr std::size_t kMostSuspects = 4;
constexpr std::size_t kMostSources = 3;
/// These count the conditions of skipped assignments too.
constexpr std::size_t kMostSteps = 5;
constexpr std::size_t kMostStepsBesideSuspects = 4;
/// A short explanation is shown whole, with its copies.
constexpr std::size_t kMostStepsIfWhole = 9;

class StepChooser {
 public:
  explicit StepChooser(const std::vector<Cause>& causes) : causes_(&causes) {}

  void note_shown(std::size_t position) {
    const Cause& cause = (*causes_)[position];
    lines_.emplace(cause.line.file, cause.line.number);
    if (cause.condition) note_shown(*cause.condition);
  }

  void add(std::size_t position, std::size_t most, bool shows_copies) {
    const Cause& cause = (*causes_)[position];
    if (count >= most || !cause.is_statement() || lines_.contains({cause.line.file, cause.line.number}))
      return;
    if (!shows_copies && (cause.is_copy || cause.kind == Cause::Kind::kCall)) return;
    steps.push_back(position);
    count += cause.condition ? 2U : 1U;
    note_shown(position);
  }

  std::vector<std::size_t> steps;
  std::size_t count = 0;

 private:
  const std::vector<Cause>* causes_;
  std::set<std::pair<std::filesystem::path, std::uint32_t>> lines_;
};

std::vector<std::size_t> positions_where(const std::vector<Cause>& causes, const auto& is_wanted,
                                         std::size_t most = SIZE_MAX) {
  std::vector<std::size_t> positions;
  for (std::size_t position = 0; position < causes.size() && positions.size() < most; ++position) {
    if (is_wanted(causes[position])) positions.push_back(position);
  }
  return positions;
}

/// The way from the value to the likeliest suspect comes before other causes.
std::vector<std::size_t> choose_steps(const std::vector<Cause>& causes, const FirstScreen& screen) {
  const std::vector<std::size_t> direct =
      positions_where(causes, [](const Cause& cause) { return !cause.is_remote; });
  std::vector<std::size_t> way;
  for (auto step = screen.suspects.empty() ? std::nullopt : causes[screen.suspects.front()].effect; step;
       step = causes[*step].effect)
    way.push_back(*step);
  std::ranges::reverse(way);
  const auto choose = [&](std::size_t most, bool shows_copies) {
    StepChooser chooser(causes);
    for (const std::size_t position : screen.last) chooser.note_shown(position);
    for (const std::size_t position : way) chooser.add(position, most, shows_copies);
    for (const std::size_t position : direct) chooser.add(position, most, shows_copies);
    std::ranges::sort(chooser.steps);
    return chooser;
  };
  const StepChooser whole = choose(kMostStepsIfWhole + 1, true);
  if (whole.count <= kMostStepsIfWhole) return whole.steps;
  return choose(screen.suspects.empty() ? kMostSteps : kMostStepsBesideSuspects, false).steps;
}

}  // namespace

std::vector<std::size_t> FirstScreen::all() const {
  std::vector<std::size_t> positions;
  for (const auto* part : {&last, &suspects, &steps, &sources})
    positions.insert(positions.end(), part->begin(), part->end());
  return positions;
}

FirstScreen first_screen_of(const Explanation& explanation) {
  const std::vector<Cause>& causes = explanation.causes;
  const auto is_suspect = [](const Cause& cause) { return cause.kind == Cause::Kind::kSuspect; };
  const auto gave_value = [&](const Cause& cause) {
    const bool is_nameless = cause.kind == Cause::Kind::kWrite && cause.value.name.empty();
    return cause.is_statement() && !is_nameless && !explanation.explains_skipped(cause);
  };
  FirstScreen screen{positions_where(causes, gave_value, 1),
                     positions_where(causes, is_suspect, kMostSuspects)};
  screen.steps = choose_steps(causes, screen);
  // Most variables start as 0, and that says little.
  screen.sources = positions_where(
      causes,
      [&](const Cause& cause) {
        const bool is_plain = cause.kind == Cause::Kind::kInitial && cause.value.number == 0 &&
                              causes.size() > kMostStepsIfWhole;
        return cause.is_source() && !cause.is_remote && !is_plain;
      },
      kMostSources);
  return screen;
}

}  // namespace sils::run
