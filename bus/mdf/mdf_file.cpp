#include "bus/mdf/mdf_file.hpp"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bus/base/first_names.hpp"
#include "bus/base/log.hpp"
#include "bus/base/text.hpp"
#include "bus/mdf/conversion_rule.hpp"
#include "bus/mdf/records.hpp"
#include "bus/signal/time.hpp"
#include "bus/signal/unreadable_signal.hpp"
#include "bus/signal/value_text.hpp"

namespace sils::mdf {
namespace {

Origin place_of(const Contents& contents, const Channel& channel) {
  return {contents.file.bytes().shown_name(), 0,
          fmt::format(R"(channel "{:.200}")", printable(channel.unique_name))};
}

const Layout& layout_of(const Contents& contents, const Channel& channel) {
  return contents.layouts.at(static_cast<std::size_t>(&channel - contents.channels.data()));
}

/// A channel that has been checked, with its conversion.
struct Column {
  Column(const Contents& contents, const Channel& channel)
      : group(&contents.groups.at(channel.group - 1)), layout(layout_of(contents, channel)) {
    const Origin place = place_of(contents, channel);
    if (!channel.unsupported.empty())
      throw UnreadableSignal(place, "it cannot be read, because " + printable(channel.unsupported));
    if (!layout.is_virtual && (layout.byte_offset > group->value_bytes ||
                               layout.byte_count() > group->value_bytes - layout.byte_offset))
      place.fail("the MDF file is damaged: the channel is outside its record");
    if (group->invalidation_bytes != 0 &&
        layout.invalidation_bit.value_or(0) / 8 >= group->invalidation_bytes)
      place.fail("the MDF file is damaged: the invalidation bit is outside its record");
    rule = ConversionRule::read(contents.file, layout, place);
  }

  const ChannelGroup* group;
  Layout layout;
  std::shared_ptr<const ConversionRule> rule;
};

Column time_column(const Contents& contents, const ChannelGroup& group, const Origin& place) {
  const auto owner =
      std::ranges::find(contents.groups, group.remote_master == 0 ? group.address : group.remote_master,
                        &ChannelGroup::address);
  const std::optional<std::size_t> index = owner == contents.groups.end() ? std::nullopt : owner->master;
  if (!index) {
    throw UnreadableSignal(
        place, "it cannot be read, because its channel group has no master channel with the time");
  }
  const Channel& master = contents.channels[*index];
  const SyncType sync = contents.layouts[*index].sync;
  if (sync != SyncType::kTime && (sync != SyncType::kNone || master.unit != "s")) {
    const char* quantity = "no time";
    if (sync == SyncType::kAngle) quantity = "an angle";
    if (sync == SyncType::kDistance) quantity = "a distance";
    if (sync == SyncType::kIndex) quantity = "an index";
    throw UnreadableSignal(
        place,
        fmt::format(
            R"(it cannot be read, because its master channel "{:.100}" is {}; only a time can be read)",
            printable(master.name), quantity));
  }
  if (is_in_list(master.unit, " ms us µs μs ns min h ")) {
    place.fail(
        fmt::format(R"(its master channel has the unit "{}", but MDF 4 allows only seconds)", master.unit));
  }
  return {contents, master};
}

/// All that the readers of one channel have in common.
struct Reading {
  std::shared_ptr<const Contents> contents;
  Origin place;
  Column value;
  Column time;
  std::vector<EnumEntry> names;
  /// If the file numbers some name differently, then none of its numbers can be trusted.
  bool is_renumbered = false;
  std::unique_ptr<std::atomic_flag> has_warned = std::make_unique<std::atomic_flag>();
};

/// A float of 32 bits stands for its shortest decimal, so that 100.01 s is not 2 µs late.
Number shortest_decimal(Number single) {
  const std::string text = fmt::format("{}", static_cast<float>(single));
  double number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

class ChannelReader final : public PointReader {
 public:
  explicit ChannelReader(std::shared_ptr<const Reading> reading)
      : reading_(std::move(reading)),
        values_(*reading_->contents, *reading_->value.group,
                has_own_time() ? std::vector{reading_->value.layout, reading_->time.layout}
                               : std::vector{reading_->value.layout}) {
    if (!has_own_time())
      times_.emplace(*reading_->contents, *reading_->time.group, std::vector{reading_->time.layout});
  }

  std::optional<Point> next() override {
    while (values_.next()) {
      if (times_ && !times_->next()) fail("the master channel has no time for it");
      if (values_.is_valid(0)) return Point{time_ns(), value()};
      ++invalid_count_;
    }
    if (invalid_count_ != 0 && !reading_->has_warned->test_and_set()) {
      log_warning(reading_->place.message(
          fmt::format("samples that are marked as invalid are left out: {}", invalid_count_)));
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] bool has_own_time() const { return reading_->value.group == reading_->time.group; }

  [[noreturn]] void fail(std::string_view cause) const {
    reading_->place.fail(fmt::format("sample {}: {}", values_.number(), cause));
  }

  std::int64_t time_ns() {
    const Column& time = reading_->time;
    Number raw = times_ ? times_->raw(0) : values_.raw(1);
    if (time.layout.is_float() && time.layout.bit_count == 32) raw = shortest_decimal(raw);
    const Number seconds = time.rule->apply(raw).number;
    const Number exact = seconds * kNanosecondsPerSecond;
    if (std::isnan(exact) || exact <= -0.5L || exact > kLongestTimeNs) {
      fail(fmt::format("the time is {} s, but it must be from 0 to {} s", format_number(seconds),
                       kLongestTimeNs / kNanosecondsPerSecond));
    }
    const std::int64_t now_ns = std::llrint(exact);
    if (now_ns < last_ns_) {
      fail(fmt::format("the time goes back from {} s to {} s", format_number(seconds_from_ns(last_ns_)),
                       format_number(seconds)));
    }
    return last_ns_ = now_ns;
  }

  Number value() {
    const Physical physical = reading_->value.rule->apply(values_.raw(0));
    if (reading_->names.empty()) return physical.number;
    // Most samples repeat the one before, and a search of the names is slow.
    if (!last_value_ || physical.text != last_physical_.text || physical.number != last_physical_.number) {
      last_value_ = value_by_name(physical);
      last_physical_ = physical;
    }
    return *last_value_;
  }

  [[nodiscard]] Number value_by_name(const Physical& physical) const {
    const std::vector<EnumEntry>& names = reading_->names;
    if (physical.text != nullptr) {
      if (const auto named = value_of_text(*physical.text, names, physical.number)) return *named;
      const auto other = std::ranges::find(names, physical.number, &EnumEntry::value);
      if (other != names.end()) {
        refuse_text(*physical.text, fmt::format(R"(its number {} means "{:.100}" for the signal)",
                                                format_number(other->value), other->name));
      }
    }
    if (reading_->is_renumbered) {
      refuse_text(physical.text != nullptr ? *physical.text : format_number(physical.number),
                  "the file gives other numbers to the signal's names");
    }
    return physical.number;
  }

  [[noreturn]] void refuse_text(const std::string& text, std::string_view reason) const {
    throw UnreadableSignal(
        reading_->place, printable(fmt::format(R"(sample {}: "{:.100}" is not a name of the signal, and {})",
                                               values_.number(), text, reason)));
  }

  std::shared_ptr<const Reading> reading_;
  RecordReader values_;
  std::optional<RecordReader> times_;
  std::int64_t last_ns_ = 0;
  std::uint64_t invalid_count_ = 0;
  Physical last_physical_;
  std::optional<Number> last_value_;
};

}  // namespace

MdfFile::MdfFile(const std::filesystem::path& file) : contents_(std::make_shared<const Contents>(file)) {}

const std::vector<Channel>& MdfFile::channels() const { return contents_->channels; }

const Channel* MdfFile::find(std::string_view name) const {
  std::vector<const Channel*> found;
  for (auto [entry, end] = contents_->names.equal_range(name); entry != end; ++entry) {
    const Channel& channel = channels()[entry->second];
    if (channel.unique_name == name) return &channel;
    found.push_back(&channel);
  }
  if (found.size() <= 1) return found.empty() ? nullptr : found.front();
  constexpr std::size_t kMostShown = 8;
  std::vector<std::string> choices;
  for (const Channel* channel : found) {
    choices.push_back(fmt::format(R"("{:.200}")", channel->unique_name));
    if (!channel->group_name.empty())
      choices.back() += fmt::format(R"( (group "{:.60}"))", channel->group_name);
  }
  contents_->file.fail(
      printable(fmt::format(R"({} channels have the name "{:.200}"; write one of {})", found.size(), name,
                            fmt::join(first_names(std::move(choices), kMostShown), ", "))));
}

std::vector<EnumEntry> MdfFile::texts(const Channel& channel) const {
  return channel.unsupported.empty() ? Column(*contents_, channel).rule->texts() : std::vector<EnumEntry>();
}

bool MdfFile::is_empty(const Channel& channel) const {
  const ChannelGroup& group = contents_->groups.at(channel.group - 1);
  Layout layout = layout_of(*contents_, channel);
  if (layout.is_never_valid) return true;
  if (group.value_bytes == 0) return group.record_count == 0;
  // Only the invalidation bit is read.
  layout.is_virtual = true;
  for (RecordReader records(*contents_, group, {layout}); records.next();) {
    if (records.is_valid(0)) return false;
  }
  return true;
}

PointSource MdfFile::open(const Channel& channel, const std::vector<EnumEntry>& enumeration) const {
  const Origin place = place_of(*contents_, channel);
  const Column value(*contents_, channel);
  // No byte of the file would limit the number of such records.
  if (value.group->value_bytes == 0)
    throw UnreadableSignal(place, "it cannot be read, because its records are empty");
  const auto reading = std::make_shared<Reading>(
      Reading{contents_, place, value, time_column(*contents_, *value.group, place)});
  // Names for NaN and infinity alone do not make an enum.
  if (std::ranges::any_of(enumeration, [](const EnumEntry& entry) { return std::isfinite(entry.value); }))
    reading->names = enumeration;
  for (const EnumEntry& text : reading->names.empty() ? reading->names : value.rule->texts()) {
    if (!std::isnan(text.value) &&
        value_of_text(text.name, enumeration, text.value).value_or(text.value) != text.value)
      reading->is_renumbered = true;
  }
  return [reading] { return std::make_unique<ChannelReader>(reading); };
}

}  // namespace sils::mdf
