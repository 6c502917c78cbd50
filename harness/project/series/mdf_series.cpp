#include "harness/project/series/mdf_series.hpp"

#include <algorithm>
#include <queue>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "bus/mdf/mdf_file.hpp"
#include "bus/signal/signal_json.hpp"
#include "bus/signal/value_text.hpp"
#include "harness/project/series/point_rules.hpp"

namespace sils::project {
namespace {

struct ChosenChannel {
  PointSource source;
  Origin origin;
  Number scale = 1;
  bool may_be_empty = false;
};

/// Merges the channels by time.
class ChannelMerger : public SeriesReader {
 public:
  explicit ChannelMerger(std::shared_ptr<const std::vector<ChosenChannel>> channels)
      : channels_(std::move(channels)) {
    for (const ChosenChannel& channel : *channels_) {
      readers_.push_back(channel.source());
      if (!read_ahead(readers_.size() - 1) && !channel.may_be_empty)
        channel.origin.fail("it has no valid sample");
    }
  }

  std::optional<ColumnPoint> next() override {
    if (waiting_.empty()) return std::nullopt;
    last_ = waiting_.top();
    waiting_.pop();
    read_ahead(last_.choice);
    return last_;
  }

  [[nodiscard]] Origin origin() const override {
    Origin place = channels_->at(last_.choice).origin;
    place.path += fmt::format(" at {} s", format_number(seconds_from_ns(last_.point.time_ns)));
    return place;
  }

  [[nodiscard]] std::int64_t end_ns() const override { return last_.point.time_ns; }

 private:
  struct IsLater {
    bool operator()(const ColumnPoint& left, const ColumnPoint& right) const {
      return std::pair(left.point.time_ns, left.choice) > std::pair(right.point.time_ns, right.choice);
    }
  };

  bool read_ahead(std::size_t choice) {
    const std::optional<Point> point = readers_[choice]->next();
    if (point) waiting_.push({choice, {point->time_ns, scaled(point->value, (*channels_)[choice].scale)}});
    return point.has_value();
  }

  std::shared_ptr<const std::vector<ChosenChannel>> channels_;
  std::vector<std::unique_ptr<PointReader>> readers_;
  std::priority_queue<ColumnPoint, std::vector<ColumnPoint>, IsLater> waiting_;
  ColumnPoint last_;
};

class MdfSeries : public SeriesFile {
 public:
  MdfSeries(const std::filesystem::path& file, SeriesOptions::Source source)
      : shown_name_(display_path(file)), file_(file), source_(source) {
    for (const mdf::Channel& channel : file_.channels()) {
      if (!channel.is_master) listed_.push_back(&channel);
    }
  }

  [[nodiscard]] std::string shown_name() const override { return shown_name_; }

  [[nodiscard]] std::vector<SeriesColumn> columns() const override {
    std::vector<SeriesColumn> found;
    found.reserve(listed_.size());
    for (const mdf::Channel* channel : listed_) {
      found.push_back({.name = channel->unique_name,
                       .unit = channel->unit,
                       .is_text = !channel->unsupported.empty(),
                       .shared_name = channel->name == channel->unique_name ? "" : channel->name});
    }
    return found;
  }

  [[nodiscard]] bool has_column(const std::string& name) const override { return find(name) != nullptr; }

  void reject_shared_name(const SeriesColumn& column) const override {
    std::ignore = file_.find(column.shared_name);
  }

  [[nodiscard]] SeriesSource select(std::vector<ColumnChoice> choices) const override {
    const auto chosen = std::make_shared<std::vector<ChosenChannel>>();
    for (const ColumnChoice& choice : choices) {
      const mdf::Channel& channel = channel_for(choice);
      const Origin origin{shown_name_, 0,
                          fmt::format(R"(channel "{:.200}")", printable(channel.unique_name))};
      warn_of_other_unit(channel.unit, choice, source_, origin);
      chosen->push_back(
          {file_.open(channel, choice.signal ? value_names(*choice.signal) : std::vector<EnumEntry>()),
           origin, choice.scale.value_or(1), choice.may_be_empty});
    }
    return [chosen] { return std::make_unique<ChannelMerger>(chosen); };
  }

 private:
  /// As in a table, the letter case does not matter, unless it tells two channels apart.
  [[nodiscard]] const mdf::Channel* find(const std::string& name) const {
    if (const mdf::Channel* exact = file_.find(name)) return exact;
    const auto is_like = [&](const mdf::Channel* channel) {
      return channel->name.size() == name.size() && boost::algorithm::iequals(channel->name, name);
    };
    return std::ranges::count_if(listed_, is_like) == 1 ? *std::ranges::find_if(listed_, is_like) : nullptr;
  }

  [[nodiscard]] const mdf::Channel& channel_for(const ColumnChoice& choice) const {
    if (choice.index) return *listed_.at(*choice.index);
    if (!choice.name && listed_.size() == 1) return *listed_.front();
    // A recording has no order of channels, but it usually has the names of the signals.
    const std::string name = choice.name ? choice.name->value : choice.signal.value_or(Signal()).name;
    const mdf::Channel* channel = name.empty() ? nullptr : find(name);
    if (channel != nullptr && !channel->is_master) return *channel;
    const Origin origin = choice.name ? choice.name->origin : Origin{shown_name_, 0, ""};
    if (channel != nullptr) origin.fail("that is the time channel");
    const std::string others = suggestion_or_list(name, names_of(columns()));
    if (choice.name)
      origin.fail(printable(fmt::format(R"({} has no channel "{}"{})", shown_name_, name, others)));
    origin.fail(printable(fmt::format("no channel has the name of the signal; {}{}",
                                      advise_to_name("column", source_), others)));
  }

  std::string shown_name_;
  mdf::MdfFile file_;
  SeriesOptions::Source source_;
  std::vector<const mdf::Channel*> listed_;
};

}  // namespace

std::unique_ptr<SeriesFile> open_mdf_series(const std::filesystem::path& file, const SeriesOptions& options) {
  constexpr std::string_view kOwnTimes = "an MDF file says itself where its times are, and they are seconds";
  if (options.time_column) options.time_column->origin.fail(kOwnTimes);
  if (options.time_scale) options.time_scale->origin.fail(kOwnTimes);
  return std::make_unique<MdfSeries>(file, options.source);
}

}  // namespace sils::project
