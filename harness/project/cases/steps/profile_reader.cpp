#include "harness/project/cases/steps/profile_reader.hpp"

#include <array>

#include <fmt/format.h>

#include "bus/base/csv_table.hpp"
#include "bus/signal/signal_json.hpp"
#include "harness/project/cases/steps/csv_profile.hpp"

namespace sils::project {
namespace {

/// Rounds to 15 digits, which removes the binary rounding error: 0.07 times 100 must be exactly 7.
Number scaled(Number number, Number scale) {
  if (scale == 1) return number;
  return parse_decimal(fmt::format("{:.15g}", static_cast<double>(number * scale)), '.')
      .value_or(number * scale);
}

/// Returns the reason why the point cannot follow the earlier points, or nothing.
std::optional<std::string> add_point(engine::Profile& profile, Number seconds, Number number,
                                     const Signal& signal) {
  const std::optional<std::int64_t> time_ns = nanoseconds_from(seconds);
  if (!time_ns || *time_ns < 0) return fmt::format("the time {} s is out of range", format_number(seconds));
  if (!profile.times_ns.empty() && *time_ns <= profile.times_ns.back()) {
    return fmt::format("times must increase, but {} s follows {} s", format_number(seconds),
                       format_number(seconds_from_ns(profile.times_ns.back())));
  }
  if (auto refusal = refuse_value(number, signal)) return refusal;
  profile.times_ns.push_back(*time_ns);
  profile.values.push_back(to_value(number, signal.type).value_or(0));
  return std::nullopt;
}

void read_points(const JsonNode& points, const Signal& signal, Number scale, engine::Profile& profile) {
  for (const JsonNode& point : points.items()) {
    if (!point.is(JsonNode::Kind::kArray) || point.items().size() != 2) point.fail_expected("[time, value]");
    const auto refusal = add_point(profile, point.items()[0].number(),
                                   scaled(read_literal(point.items()[1], signal), scale), signal);
    if (refusal) point.fail(*refusal);
  }
  if (profile.values.empty()) points.fail("a profile needs at least one point");
}

}  // namespace

engine::Profile read_profile(const JsonNode& step, const Signal& signal,
                             const std::filesystem::path& case_folder, const Encoding& encoding) {
  constexpr std::array<std::string_view, 2> kInterpolations = {"linear", "hold"};
  engine::Profile profile;
  profile.type = signal.type;
  const JsonNode* interpolate = step.find("interpolate");
  profile.hold = interpolate != nullptr && interpolate->choice(kInterpolations, "interpolation") == 1;
  const JsonNode* points = step.find("points");
  const JsonNode* file = step.find("file");
  if ((points == nullptr) == (file == nullptr)) step.fail(R"(PLAY takes either "points" or "file")");
  const JsonNode* factor = step.find("scale");
  const Number scale = factor != nullptr ? factor->number() : 1;
  if (points != nullptr) {
    for (const char* key : {"column", "time_column", "time_scale", "encoding"}) {
      if (const JsonNode* given = step.find(key))
        given->fail(R"(this key can be used only together with "file")");
    }
    read_points(*points, signal, scale, profile);
    return profile;
  }
  const std::filesystem::path path = case_folder / file->nonempty_string();
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(path, unreadable)) file->fail("no file " + display_path(path));
  const JsonNode* time_factor = step.find("time_scale");
  const Number time_scale = time_factor != nullptr ? time_factor->number() : 1;
  read_csv_profile(path, step, signal, encoding.or_declared_in(step), [&](Number time, Number value) {
    return add_point(profile, scaled(time, time_scale), scaled(value, scale), signal);
  });
  return profile;
}

}  // namespace sils::project
