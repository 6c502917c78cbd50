// Holds the streaming judge against the brute-force one, on random runs and checks.
#include <cmath>
#include <map>
#include <random>
#include <sstream>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "verdict/tests/reference_judge.hpp"

namespace sils::test {
namespace {

using Op = Condition::Op;
using Metric = verdict::MeasureCheck::Metric;

constexpr std::array kTypes = {Type::kF64, Type::kF32, Type::kI64, Type::kU8, Type::kI16};
constexpr std::uint32_t kLabelCount = 3;
constexpr int kCases = 6000;

/// Both ends included. Shrinks toward `lowest`.
Tick pick(Tick lowest, Tick highest) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(lowest, highest + 1));
}
bool one_in(Tick odds) { return pick(1, odds) == odds; }
std::uint32_t pick_index(std::size_t size) {
  return static_cast<std::uint32_t>(pick(0, static_cast<Tick>(size) - 1));
}
Number pick_halves(Tick lowest, Tick highest) {
  return static_cast<Number>(pick(2 * lowest, 2 * highest)) / 2;
}

/// A random run, and random checks whose times suit it. Values are few, so that ties are common.
class Scenario {
 public:
  Scenario() : length_(one_in(8) ? pick(250, 700) : pick(0, 40)), pace_(one_in(3) ? 1 + (length_ / 6) : 3) {
    expectations.label_count = kLabelCount;
    expectations.component_written = {true, true, true, true, false};
    expectations.initial = {from_double(static_cast<double>(pick_halves(0, 3))), 0, pick_index(4),
                            pick_index(4), 0};
    run.width = kTypes.size();
    run.has_end_marker = !one_in(10);
    draw_samples();
    if (length_ > 0) draw_markers();
    if (length_ > 0 && one_in(2)) draw_doubts();
  }

  verdict::Check point() {
    return verdict::PointCheck{condition(), one_in(3) ? std::nullopt : std::optional(time(0, length_))};
  }
  verdict::Check always() { return verdict::InvariantCheck{condition(), false, window()}; }
  verdict::Check never() { return verdict::InvariantCheck{condition(), true, window()}; }
  verdict::Check always_while() {
    return verdict::InvariantCheck{condition(), one_in(2), window(), condition()};
  }
  verdict::Check count() { return verdict::CountCheck{condition(), bounds(1), window()}; }
  verdict::Check minimum() { return level(Metric::kMin); }
  verdict::Check maximum() { return level(Metric::kMax); }
  verdict::Check mean() { return level(Metric::kMean); }

  verdict::Check settling_time() {
    const Condition subject{Op::kEq, signal(), expected(), 0, static_cast<double>(pick_halves(0, 2))};
    return verdict::MeasureCheck{Metric::kSettlingTime, subject, bounds(expectations.time.seconds(2 * pace_)),
                                 window()};
  }

  verdict::Check response() {
    verdict::ResponseCheck check;
    if (!one_in(6)) check.when = condition();
    if (check.when && one_in(3)) check.for_ticks = pick(1, pace_);
    check.then = condition();
    if (one_in(4)) check.earliest_ticks = pick(1, pace_);
    check.latest_ticks = check.earliest_ticks + pick(0, 4 * pace_);
    if (one_in(2)) check.hold_ticks = pick(1, 2 * pace_);
    if (one_in(3)) check.unless = condition();
    check.already = one_in(3);
    check.window = window();
    return check;
  }

  /// A restless `when` and a slow `then` keep many obligations open at once.
  verdict::Check overlapping_responses() {
    verdict::ResponseCheck check = std::get<verdict::ResponseCheck>(response());
    check.when = Condition{Op::kGe, signal(kRestless), {.constant = 2}};
    check.for_ticks = pick(0, 1);
    check.then = Condition{Op::kGe, signal(0), {.constant = pick_halves(0, 2)}};
    return check;
  }

  verdict::Check pulses() {
    const auto step_ns = static_cast<Number>(expectations.time.step_ns);
    verdict::PulseCheck check{
        .when = one_in(2) ? Condition{Op::kGe, signal(pick_index(4)), {.constant = 2}} : condition(),
        .window = window()};
    for (std::optional<verdict::Bounds>& length : check.lengths_ns) {
      if (one_in(2)) {
        length = {pick_halves(0, 2) * step_ns,
                  one_in(3) ? std::nullopt : std::optional(pick_halves(1, 12) * step_ns * pace_)};
      }
    }
    if (one_in(3)) check.count = {pick(0, 2), one_in(3) ? std::nullopt : std::optional<Number>(pick(2, 4))};
    return check;
  }

  /// The reference is the signal itself, with some points moved in time or in value.
  verdict::Check matches() {
    const std::int64_t half_ns = expectations.time.step_ns / 2;
    verdict::MatchesCheck check{
        .subject = {.actual = signal(), .tolerance = static_cast<double>(pick_halves(0, 1))},
        .relative = one_in(3) ? 0.25 : 0,
        .time_tolerance_ns = one_in(2) ? pick(0, 6) * half_ns : 0,
        .window = window()};
    const Tick start = check.window.from.label ? 0 : check.window.from.plus_ticks;
    const Tick halves = 2 * (length_ - start + pick(-4, 1));
    std::vector<Point> points;
    for (Tick half = pick(0, 2); half < halves; half += pick(0, 3 * pace_)) {
      const Tick tick = std::clamp<Tick>(start + ((half + 1) / 2) + (one_in(12) ? pick(-2, 2) : 0), 0,
                                         std::max<Tick>(length_ - 1, 0));
      const Number value = length_ == 0 ? 0
                                        : to_number(run.samples().row(tick)[check.subject.actual.signal],
                                                    check.subject.actual.type);
      points.push_back({half * half_ns, std::isnan(value) ? 0 : value + (one_in(20) ? 0.5 : 0)});
    }
    check.reference = source_of(std::move(points));
    return check;
  }

  verdict::Check period() {
    const auto step_ns = static_cast<Number>(expectations.time.step_ns);
    verdict::MessageCheck check = std::get<verdict::MessageCheck>(absence());
    check.gap_ns = {pick_halves(0, 1) * step_ns,
                    one_in(4) ? std::nullopt : std::optional(pick_halves(1, 3) * step_ns * pace_)};
    return check;
  }

  verdict::Check absence() {
    if (run.frames.empty()) draw_frames();
    return verdict::MessageCheck{pick_index(2), pick_index(2), {.actual = signal(2)}, std::nullopt, window()};
  }

  verdict::Expectations expectations;
  Recording run;

 private:
  static constexpr SignalId kRestless = 3;

  /// From a drawn seed, since drawing each sample through RapidCheck would take most of the time.
  void draw_samples() {
    std::mt19937_64 random(static_cast<std::uint64_t>(pick(0, 1'000'000'000)));
    const bool has_nan = one_in(6);
    std::array<Value, kTypes.size()> sample{};
    for (Tick tick = 0; tick < length_; ++tick) {
      for (SignalId id = 0; id < sample.size(); ++id) {
        if (tick > 0 && id != kRestless && random() % static_cast<std::uint64_t>(pace_) != 0) continue;
        sample.at(id) = random() % 4;
        if (!is_float(kTypes.at(id))) continue;
        const bool is_nan = has_nan && random() % 6 == 0;
        sample.at(id) = from_double(is_nan ? std::nan("") : static_cast<double>(random() % 7) / 2);
      }
      run.values.insert(run.values.end(), sample.begin(), sample.end());
    }
  }

  void draw_markers() {
    for (LabelId label = 0; label < kLabelCount; ++label) {
      if (!one_in(10)) run.markers.push_back({Marker::Kind::kLabel, label, pick(0, length_ - 1)});
    }
    for (Tick forces = one_in(2) ? pick(1, 6) : 0; forces > 0; --forces) {
      const SignalId id = pick_index(kTypes.size());
      const Tick from = one_in(2) ? 0 : pick(0, length_ - 1);
      run.markers.push_back({Marker::Kind::kForce, id, from});
      if (one_in(2)) run.markers.push_back({Marker::Kind::kRelease, id, pick(from, length_ - 1)});
    }
    std::ranges::sort(run.markers, {}, [](const Marker& marker) {
      return std::tuple(marker.tick, marker.kind, marker.subject);
    });
  }

  void draw_doubts() {
    using enum verdict::Doubt;
    for (Tick count = pick(1, 6); count > 0; --count) {
      const verdict::DoubtChange change{
          one_in(2) ? 0 : pick(0, length_ - 1), pick_index(kTypes.size()),
          std::array{kInjected, kDisturbed, kSilent, kTruncated, kNotRunning, kWritten}.at(pick_index(6)),
          true};
      run.doubts.push_back(change);
      if (one_in(2))
        run.doubts.push_back({pick(change.tick, length_ - 1), change.signal, change.doubt, false});
    }
    std::ranges::stable_sort(run.doubts, {}, &verdict::DoubtChange::tick);
  }

  /// The frames are on two buses, end on and between ticks, and never have key 1 on bus 1.
  void draw_frames() {
    std::mt19937_64 random(static_cast<std::uint64_t>(pick(0, 1'000'000'000)));
    const std::int64_t half_ns = expectations.time.step_ns / 2;
    for (std::int64_t end_ns = half_ns; end_ns < 2 * half_ns * length_;
         end_ns += half_ns * (1 + static_cast<Tick>(random() % static_cast<std::uint64_t>(pace_)))) {
      run.frames.push_back({end_ns, 0, 0});
      if (random() % 2 == 0) run.frames.push_back({end_ns, 1, 0});
      if (random() % 9 == 0) run.frames.push_back({end_ns, 0, 1});
    }
  }

  TimeRef time(Tick lowest, Tick highest) {
    if (one_in(12)) return {edge(), pick(-2 * pace_, pace_)};
    if (one_in(3)) return {pick_index(kLabelCount), pick(-2 * pace_, pace_)};
    return {std::nullopt, pick(lowest, highest)};
  }

  LabelId edge() {
    verdict::Edge drawn{{Op::kGe, term(2), {.constant = pick_halves(1, 2)}}, one_in(2), pick(1, 3)};
    if (one_in(2)) drawn.after = time(0, length_ / 2);
    drawn.after.plus_ticks = std::max<Tick>(drawn.after.plus_ticks, 0);
    expectations.edges.push_back(std::move(drawn));
    return static_cast<LabelId>(kLabelCount + expectations.edges.size() - 1);
  }

  verdict::Window window() {
    verdict::Window drawn;
    if (one_in(2)) drawn.from = time(0, length_ / 2);
    if (one_in(2)) drawn.to = time(length_ / 2, length_ + 1);
    return drawn;
  }

  static verdict::Bounds bounds(Number unit) {
    const Number low = pick_halves(0, 2) * unit;
    const Tick sides = pick(0, 2);
    return {sides == 0 ? std::nullopt : std::optional(low),
            sides == 1 ? std::nullopt : std::optional(low + (pick_halves(0, 2) * unit))};
  }

  static Operand signal(SignalId id = pick_index(kTypes.size())) {
    return {Operand::Source::kSignal, kTypes.at(id), id};
  }

  Operand expected() {
    if (!one_in(3)) return {.constant = pick_halves(0, 3)};
    Operand operand = signal();
    operand.constant = pick_halves(-1, 1);
    if (one_in(2)) {
      operand.source = Operand::Source::kRecall;
      operand.recall = static_cast<std::uint32_t>(expectations.recalls.size());
      expectations.recalls.push_back({operand.signal, one_in(3) ? TimeRef{} : time(0, length_ / 4)});
    }
    return operand;
  }

  Operand term(int depth) {
    using enum Operand::Op;
    if (depth >= 3 || one_in(2)) {
      Operand leaf = signal();
      if (one_in(2)) leaf.delay_ticks = one_in(2) ? 1 : pick(1, 2 * pace_);
      if (leaf.delay_ticks != 0) leaf.source = Operand::Source::kPrevious;
      return leaf;
    }
    constexpr std::array kOperations = {kAdd, kSubtract, kMultiply, kRemainder, kNegate,
                                        kAbs, kMin,      kMax,      kChoose};
    Operand result{.source = Operand::Source::kComputed,
                   .op = kOperations.at(pick_index(kOperations.size())),
                   .of = {term(depth + 1)}};
    if (result.op != kNegate && result.op != kAbs)
      result.of.push_back(one_in(2) ? term(depth + 1) : Operand{.constant = pick_halves(0, 2)});
    if (result.op == kChoose) result.when = {{Op::kGe, term(depth + 1), {.constant = 1}}};
    return result;
  }

  Condition condition(int depth = 0) {
    if (depth < 3 && one_in(4)) {
      Condition group{.op = std::array{Op::kAll, Op::kAny, Op::kNot}.at(pick_index(3))};
      for (Tick parts = group.op == Op::kNot ? 1 : pick(1, 3); parts > 0; --parts) {
        group.of.push_back(condition(depth + 1));
        group.of.back().is_guarded = one_in(4);
      }
      return group;
    }
    const auto op = static_cast<Op>(pick(0, static_cast<Tick>(Op::kBetween)));
    if (op == Op::kBetween) return {op, signal(), {.constant = pick_halves(0, 1)}, pick_halves(1, 3)};
    if (one_in(4)) {
      return {op, term(0), one_in(2) ? term(1) : Operand{.constant = pick_halves(0, 3)}, 0,
              op <= Op::kNe ? static_cast<double>(pick_halves(0, 1)) : 0};
    }
    return {op, signal(), expected(), 0, static_cast<double>(pick_halves(0, 1))};
  }

  verdict::Check level(Metric metric) {
    return verdict::MeasureCheck{metric, {.actual = signal()}, bounds(1), window()};
  }

  Tick length_;
  /// About how many samples a signal keeps its value for.
  Tick pace_;
};

std::vector<Tick> pick_block_sizes() {
  std::vector<Tick> sizes(pick_index(4) + 1);
  for (Tick& size : sizes) size = one_in(3) ? pick(1, 800) : pick(1, 9);
  return sizes;
}

/// As text, which is exact, lets a NaN equal a NaN, and shows in the report.
/// Adding 0 drops the sign of a zero.
std::string text_of(const auto& number) {
  return number ? format_number(static_cast<Number>(*number) + 0.0L) : "nothing";
}

void assert_agreement(const verdict::EvalResult& found, const verdict::EvalResult& wanted) {
  RC_ASSERT(static_cast<int>(found.status) == static_cast<int>(wanted.status));
  RC_ASSERT(found.window_is_inverted == wanted.window_is_inverted);
  if (wanted.tick) RC_ASSERT(text_of(found.tick) == text_of(wanted.tick));
  if (wanted.actual) RC_ASSERT(text_of(found.actual) == text_of(wanted.actual));
  if (wanted.margin) RC_ASSERT(text_of(found.margin) == text_of(wanted.margin));
  const bool margin_says_success = found.margin.value_or(-1) >= 0;
  RC_ASSERT(margin_says_success == (found.status == verdict::Status::kSuccess));
}

struct EvalKind {
  const char* name;
  verdict::Check (Scenario::*draw)();
};

std::ostream& operator<<(std::ostream& out, const EvalKind& kind) { return out << kind.name; }

class StreamingJudge : public testing::TestWithParam<EvalKind> {};

TEST_P(StreamingJudge, AgreesWithBruteForce) {
  std::map<verdict::Status, int> seen;
  std::map<verdict::Status, int> seen_in_long_runs;
  const auto property = [&] {
    Scenario scenario;
    // A second check changes how far the judge lags and where it cuts its batches.
    for (int i = one_in(4) ? 2 : 1; i > 0; --i)
      scenario.expectations.checks.push_back((scenario.*GetParam().draw)());
    const std::vector<verdict::EvalResult> found =
        stream(scenario.expectations, scenario.run, pick_block_sizes());
    RC_ASSERT(found.size() == scenario.expectations.checks.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
      assert_agreement(
          found[i], reference_result(scenario.expectations.checks[i], scenario.expectations, scenario.run));
      ++seen[found[i].status];
      if (scenario.run.samples().count > kMarginBatch) ++seen_in_long_runs[found[i].status];
    }
  };
  // rc::check takes its seed only from the environment.
  const auto result = rc::detail::checkTestable(
      property, rc::detail::TestMetadata{}, rc::detail::TestParams{.seed = 20260101, .maxSuccess = kCases});
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  ASSERT_TRUE(result.is<rc::detail::SuccessResult>()) << report.str();
  for (const verdict::Status status :
       {verdict::Status::kSuccess, verdict::Status::kFail, verdict::Status::kUndecided}) {
    EXPECT_GE(seen[status], kCases / 20) << "status " << static_cast<int>(status);
    EXPECT_GE(seen_in_long_runs[status], kCases / 200) << "status " << static_cast<int>(status);
  }
}

INSTANTIATE_TEST_SUITE_P(
    EveryEval, StreamingJudge,
    testing::Values(EvalKind{"Point", &Scenario::point}, EvalKind{"Always", &Scenario::always},
                    EvalKind{"Never", &Scenario::never}, EvalKind{"Response", &Scenario::response},
                    EvalKind{"OverlappingResponses", &Scenario::overlapping_responses},
                    EvalKind{"Count", &Scenario::count}, EvalKind{"Min", &Scenario::minimum},
                    EvalKind{"Max", &Scenario::maximum}, EvalKind{"Mean", &Scenario::mean},
                    EvalKind{"SettlingTime", &Scenario::settling_time}, EvalKind{"Period", &Scenario::period},
                    EvalKind{"Absent", &Scenario::absence}, EvalKind{"While", &Scenario::always_while},
                    EvalKind{"Pulses", &Scenario::pulses}, EvalKind{"Matches", &Scenario::matches}),
    testing::PrintToStringParamName());

}  // namespace
}  // namespace sils::test
