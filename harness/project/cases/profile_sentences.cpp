#include "harness/project/cases/profile_sentences.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "harness/project/cases/steps/step_reader.hpp"

namespace sils::project {
namespace {

struct ProfilePoint {
  std::int64_t time_ns = 0;
  Number value = 0;
};

const engine::PlayStep& play_step_of(const TestCase& test, std::uint32_t step_index) {
  return std::get<engine::PlayStep>(test.request.stimulus.steps[step_index].action);
}

std::string in_seconds(std::int64_t time_ns) { return format_number(seconds_from_ns(time_ns)) + " s"; }

/// Leaves out the points without which the profile is the same.
std::vector<ProfilePoint> changes_of(const engine::Profile& profile) {
  const std::vector<Value>& values = profile.values;
  std::vector<ProfilePoint> points;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const bool is_redundant = index != 0 && index + 1 != values.size() &&
                              values[index] == values[index - 1] &&
                              (profile.hold || values[index] == values[index + 1]);
    if (!is_redundant) points.push_back({profile.times_ns[index], to_number(values[index], profile.type)});
  }
  return points;
}

std::string describe_point(const ProfilePoint& point, const Signal& signal) {
  return signal.describe(point.value) + " after " + in_seconds(point.time_ns);
}

std::string summarise_points(std::span<const ProfilePoint> points, const Signal& signal) {
  constexpr std::size_t kSections = 12;
  const auto [lowest, highest] = std::ranges::minmax_element(points, {}, &ProfilePoint::value);
  std::size_t jump = 1;
  const auto size_of = [&](std::size_t index) {
    return std::fabs(points[index].value - points[index - 1].value);
  };
  for (std::size_t index = 2; index < points.size(); ++index) {
    if (size_of(index) > size_of(jump)) jump = index;
  }
  std::vector<std::string> sections;
  for (std::size_t section = 0; section < kSections; ++section) {
    const std::size_t first = section * points.size() / kSections;
    const auto part = points.subspan(first, ((section + 1) * points.size() / kSections) - first);
    const auto [low, high] = std::ranges::minmax(part, {}, &ProfilePoint::value);
    sections.push_back(fmt::format("{} to {} until {}", signal.describe(low.value),
                                   signal.describe(high.value), in_seconds(part.back().time_ns)));
  }
  return fmt::format(
      "{} changes, from {} to {}. The lowest value is {}, and the highest is {}. The largest change is from "
      "{} "
      "to {}. The ranges are {}",
      points.size() - 1, describe_point(points.front(), signal), describe_point(points.back(), signal),
      describe_point(*lowest, signal), describe_point(*highest, signal),
      describe_point(points[jump - 1], signal), describe_point(points[jump], signal),
      fmt::join(sections, ", "));
}

}  // namespace

std::string describe_points(const engine::Profile& profile, const Signal& signal) {
  constexpr std::size_t kMostListed = 48;
  const std::vector<ProfilePoint> points = changes_of(profile);
  if (points.size() > kMostListed) return summarise_points(points, signal);
  std::vector<std::string> parts;
  parts.reserve(points.size());
  for (std::size_t index = 0; index < points.size(); ++index) {
    const bool is_step_change = index != 0 && points[index].time_ns == points[index - 1].time_ns;
    parts.push_back(is_step_change ? "then at once " + signal.describe(points[index].value)
                                   : describe_point(points[index], signal));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string describe_profile(const TestCase& test, std::uint32_t step_index) {
  const engine::PlayStep& play = play_step_of(test, step_index);
  const JsonNode& node = *test.step_nodes[step_index];
  const Signal& signal = test.header.signals[play.signal];
  const std::string sheet = node.string_at("sheet");
  const std::string file = node.string_at("file") + (sheet.empty() ? "" : fmt::format(" (sheet {})", sheet));
  return fmt::format("{}start {} {}{} through {}", waits_for_its_end(node) ? "" : "without waiting for it, ",
                     play.profile.hold ? "stepping" : "ramping", signal.name,
                     file.empty() ? "" : fmt::format(", as the file {} gives,", file),
                     describe_points(play.profile, signal));
}

std::string describe_unplayed_profile(const TestCase& test, std::uint32_t step_index) {
  return test.step_nodes[step_index]->origin().message(fmt::format(
      R"(the profile of "{}" is never played, because no wait follows it; add "wait": true, or "may_be_missed": true)",
      test.header.signals[play_step_of(test, step_index).signal].name));
}

std::optional<std::string> describe_cut_profile(const TestCase& test, std::uint32_t step_index,
                                                Tick played_ticks) {
  const engine::Stimulus& stimulus = test.request.stimulus;
  const engine::PlayStep& play = play_step_of(test, step_index);
  if (played_ticks >= play.profile.length(test.header.time) || stimulus.steps[step_index].may_be_missed ||
      stimulus.unplayed_profile() == step_index)
    return std::nullopt;
  return test.step_nodes[step_index]->origin().message(
      fmt::format(R"(the run ends {} into the profile of "{}", which lasts {}; "wait": true plays all of it)",
                  in_seconds(played_ticks * test.header.time.step_ns), test.header.signals[play.signal].name,
                  in_seconds(play.profile.times_ns.back())));
}

}  // namespace sils::project
