#include "tools/report/html/svg_plot.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace sils::report::html {
namespace {

constexpr double kLeft = 110;
constexpr double kWidth = 860;
constexpr double kLaneHeight = 74;
constexpr double kTitleHeight = 22;
constexpr double kCurveHeight = 44;
constexpr double kAxisHeight = 24;

std::string at(double place) { return fmt::format("{:.1f}", place); }

class Plotter {
 public:
  Plotter(Node svg, const trace::TraceHeader& header, const run::Overview& run)
      : svg_(svg), header_(&header), run_(&run), last_(std::max<Tick>(run.size() - 1, 1)) {}

  void draw_axis(double bottom) {
    const double seconds = header_->time.seconds(last_);
    double spacing = std::pow(10, std::floor(std::log10(seconds / 5)));
    if (seconds / spacing > 12) spacing *= seconds / spacing > 24 ? 5 : 2;
    for (int index = 0; index * spacing <= seconds * (1 + 1e-9); ++index) {
      const std::string x = at(kLeft + (kWidth * index * spacing / seconds));
      add(svg_, "path", "",
          {{"class", "grid"}, {"d", fmt::format("M{} {}V{}", x, kTitleHeight - 4, bottom)}});
      add(svg_, "text", fmt::format("{:g} s", index * spacing),
          {{"class", "time"}, {"x", x}, {"y", at(bottom + 15)}});
    }
  }

  void draw_lane(SignalId id, double lane_top, const std::vector<run::CheckView>& checks) {
    const Signal& signal = header_->signals[id];
    top_ = lane_top + kTitleHeight;
    add(svg_, "text", signal.unit.empty() ? signal.name : fmt::format("{} [{}]", signal.name, signal.unit),
        {{"class", "name"}, {"x", at(kLeft + 4)}, {"y", at(top_ - 8)}});
    for (const run::CheckView& check : checks) {
      if (std::ranges::count(check.signals, id) != 0) draw_check(check);
    }
    const run::Outline outline = run_->outline(id);
    for (const Tick tick : outline.not_finite) add(draw_line(tick, "not-finite"), "title", "not finite");
    if (!outline.points.empty()) draw_curve(signal, outline.points);
  }

 private:
  [[nodiscard]] double x_of(Tick tick) const {
    return kLeft + (kWidth * static_cast<double>(tick) / static_cast<double>(last_));
  }

  Node draw_line(Tick tick, const char* kind) {
    return add(
        svg_, "path", "",
        {{"class", kind}, {"d", fmt::format("M{} {}v{}", at(x_of(tick)), top_ - 4, kCurveHeight + 8)}});
  }

  void draw_check(const run::CheckView& check) {
    const bool is_met = check.status == verdict::Status::kSuccess;
    const Node window = add(svg_, "rect", "",
                            {{"class", is_met ? "met" : "unmet"},
                             {"x", at(x_of(check.from) - 1.5)},
                             {"width", at(std::max(x_of(check.to) - x_of(check.from), 0.0) + 3)},
                             {"y", at(is_met ? top_ + kCurveHeight + 3 : top_ - 4)},
                             {"height", at(is_met ? 3 : kCurveHeight + 8)}});
    add(window, "title", check.sentence);
    if (check.violation) add(draw_line(*check.violation, "violation"), "title", check.message);
  }

  void draw_curve(const Signal& signal, const std::vector<run::Outline::Point>& points) {
    const auto extremes = std::ranges::minmax(points, {}, &run::Outline::Point::value);
    const Number low = extremes.min.value;
    const Number span = extremes.max.value - low;
    const auto y_of = [&](Number value) {
      return top_ + (kCurveHeight * static_cast<double>(span > 0 ? 1 - ((value - low) / span) : 0.5L));
    };
    std::string path = fmt::format("M{} {}", at(x_of(points.front().tick)), at(y_of(points.front().value)));
    for (const run::Outline::Point& point : points)
      path += fmt::format("H{}V{}", at(x_of(point.tick)), at(y_of(point.value)));
    add(svg_, "path", "", {{"class", "curve"}, {"d", path}});

    std::map<Number, std::string> labels;
    for (const double value : {extremes.min.value, extremes.max.value})
      labels[value] = fmt::format("{:.6g}", value);
    constexpr Number kMostLevels = 4;
    for (const EnumEntry& entry : signal.enumeration) {
      if (labels.contains(entry.value) ||
          (entry.value > low && entry.value < low + span && span <= kMostLevels))
        labels[entry.value] = entry.name;
    }
    for (const auto& [value, label] : labels)
      add(svg_, "text", label, {{"class", "value"}, {"x", at(kLeft - 8)}, {"y", at(y_of(value) + 3.5)}});
  }

  Node svg_;
  const trace::TraceHeader* header_;
  const run::Overview* run_;
  Tick last_;
  /// This is the top edge of the current lane's curve.
  double top_ = 0;
};

}  // namespace

void add_plot(Node parent, const trace::TraceHeader& header, const run::Overview& run,
              const std::vector<SignalId>& signals, const std::vector<run::CheckView>& checks) {
  const double bottom = kLaneHeight * static_cast<double>(signals.size());
  Plotter plotter(add(parent, "svg", "",
                      {{"viewBox", fmt::format("0 0 {} {}", kLeft + kWidth + 30, bottom + kAxisHeight)},
                       {"role", "img"},
                       {"aria-label", "Signals of " + header.case_id}}),
                  header, run);
  plotter.draw_axis(bottom);
  double top = 0;
  for (const SignalId id : signals) plotter.draw_lane(id, std::exchange(top, top + kLaneHeight), checks);
}

}  // namespace sils::report::html
