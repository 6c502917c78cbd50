#include "harness/project/cases/reference_reader.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <fmt/format.h>

#include "bus/signal/signal_json.hpp"
#include "harness/project/cases/canonical.hpp"
#include "harness/project/series/series_file.hpp"

namespace sils::project {
namespace {

/// Approvals store the hash, so these bytes must never change. Two doubles hold any value exactly.
std::array<char, 24> bytes_of(const Point& point) {
  static_assert(std::endian::native == std::endian::little);
  const double high = static_cast<double>(point.value) + 0.0;
  const double low = point.value == high ? 0.0 : static_cast<double>(point.value - high);
  return std::bit_cast<std::array<char, 24>>(
      std::array{point.time_ns, std::bit_cast<std::int64_t>(high), std::bit_cast<std::int64_t>(low)});
}

verdict::MatchesCheck::Summary summarise(PointReader& reader, std::string name) {
  verdict::MatchesCheck::Summary summary{.name = std::move(name)};
  summary.hash = sha256_of_pieces([&](const auto& add) {
    while (const std::optional<Point> point = reader.next()) {
      if (summary.count++ == 0) summary.lowest = summary.highest = point->value;
      summary.lowest = std::min(summary.lowest, point->value);
      summary.highest = std::max(summary.highest, point->value);
      summary.last_ns = point->time_ns;
      const std::array<char, 24> bytes = bytes_of(*point);
      add({bytes.data(), bytes.size()});
    }
  });
  return summary;
}

std::int64_t read_time_tolerance(const JsonNode& node, TimeBase time) {
  constexpr Tick kMostSamples = 100'000;
  const std::int64_t nanoseconds = read_nanoseconds(node);
  if (nanoseconds < 0 || nanoseconds / time.step_ns > kMostSamples)
    node.fail_expected(fmt::format("a time from 0 to {} s", format_number(time.seconds(kMostSamples))));
  return nanoseconds;
}

}  // namespace

verdict::MatchesCheck read_reference(const JsonNode& eval, CaseScope& scope,
                                     const std::filesystem::path& case_folder) {
  verdict::MatchesCheck check;
  check.subject.actual = read_signal_operand(eval.at("signal"), scope);
  const SignalId id = check.subject.actual.signal;
  if (const JsonNode* tolerance = eval.find("tolerance")) {
    check.subject.tolerance = read_nonnegative(*tolerance);
  } else {
    use_default_tolerance(check.subject, id, scope);
  }
  if (const JsonNode* relative = eval.find("relative")) check.relative = read_nonnegative(*relative);
  if (const JsonNode* time = eval.find("time_tolerance"))
    check.time_tolerance_ns = read_time_tolerance(*time, scope.time());

  const std::unique_ptr<SeriesFile> file = open_series(eval, case_folder, scope.rig().target().encoding);
  const Signal& signal = scope.signal(id);
  ColumnChoice choice = column_choice(eval, signal);
  // The only column of a file is the reference, unless it has the name of another signal.
  const auto is_signal = [&](const SeriesColumn& column) {
    return scope.rig().target().signals.find(column.name).has_value();
  };
  if (!choice.name && (file->columns().size() != 1 || is_signal(file->columns().front())))
    choice.name = {signal.name, eval.at("signal").origin()};
  const std::string column = choice.name ? choice.name->value : file->columns().front().name;
  const std::string sheet = eval.string_at("sheet");
  check.reference = file->points(std::move(choice));
  check.summary =
      summarise(*check.reference(), fmt::format(R"("{}" of {}{})", column, eval.at("file").string(),
                                                sheet.empty() ? "" : ", sheet " + sheet));
  return check;
}

}  // namespace sils::project
