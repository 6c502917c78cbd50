#include "harness/project/series/point_rules.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "bus/base/csv_table.hpp"
#include "bus/base/log.hpp"
#include "bus/signal/signal_json.hpp"

namespace sils::project {
namespace {

std::string option_for_key(std::string_view key) {
  return "--" + boost::replace_all_copy(std::string(key), "_", "-");
}

std::string_view holder_of_keys(SeriesOptions::Source source) {
  return source == SeriesOptions::Source::kEval ? "eval" : "step";
}

}  // namespace

Number scaled(Number number, Number scale) {
  if (scale == 1) return number;
  return parse_decimal(fmt::format("{:.15g}", static_cast<double>(number * scale)), '.')
      .value_or(number * scale);
}

std::optional<std::string> TimeOrder::advance(Number seconds) {
  const std::optional<std::int64_t> time_ns = nanoseconds_from(seconds);
  if (!time_ns || *time_ns < 0) return fmt::format("the time {} s is out of range", format_number(seconds));
  if (*time_ns < now_ns_) {
    return fmt::format("times must increase, but {} s follows {} s", format_number(seconds),
                       format_number(seconds_from_ns(now_ns_)));
  }
  now_ns_ = *time_ns;
  return std::nullopt;
}

void warn_of_other_unit(const std::string& unit, const ColumnChoice& choice, SeriesOptions::Source source,
                        const Origin& origin) {
  if (choice.scale || !choice.signal || choice.signal->unit.empty() || unit == choice.signal->unit ||
      unit.find_first_not_of("-0123456789 ") == std::string::npos)
    return;
  log_warning(
      origin.message(fmt::format(R"(the column is in {}, but "{}" is in {}; {}, even if it is 1)", unit,
                                 choice.signal->name, choice.signal->unit, advise_to_give("scale", source))));
}

std::string advise_to_give(std::string_view key, SeriesOptions::Source source) {
  if (source == SeriesOptions::Source::kCommandLine) return "specify " + option_for_key(key);
  return fmt::format(R"(give the {} a "{}")", holder_of_keys(source), key);
}

std::string advise_to_name(std::string_view key, SeriesOptions::Source source) {
  if (source == SeriesOptions::Source::kCommandLine) return "name one with " + option_for_key(key);
  return fmt::format(R"(name one as the {}'s "{}")", holder_of_keys(source), key);
}

}  // namespace sils::project
