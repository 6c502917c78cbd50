#include "harness/project/series/table_series.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "bus/signal/unreadable_signal.hpp"
#include "bus/signal/value_text.hpp"
#include "harness/project/series/column_heading.hpp"
#include "harness/project/series/point_rules.hpp"
#include "harness/project/series/table_layout.hpp"
#include "harness/project/series/time_heading.hpp"

namespace sils::project {
namespace {

struct TableSelection {
  std::shared_ptr<const TableLayout> layout;
  std::vector<ColumnChoice> choices;
  std::vector<TableColumn> places;
};

class TableReader : public SeriesReader {
 public:
  explicit TableReader(std::shared_ptr<const TableSelection> selection)
      : selection_(std::move(selection)),
        layout_(selection_->layout.get()),
        next_row_(layout_->data()),
        empty_cells_(selection_->places.size()),
        next_choice_(selection_->places.size()) {
    for (const ColumnChoice& choice : selection_->choices) needs_point_.push_back(!choice.may_be_empty);
  }

  std::optional<ColumnPoint> next() override {
    while (next_choice_ < selection_->places.size() || start_row()) {
      const std::size_t choice = next_choice_++;
      if (const auto point = point_of(choice)) return ColumnPoint{choice, *point};
    }
    if (const auto empty = std::ranges::find(needs_point_, true); empty != needs_point_.end()) {
      const TableColumn& place = selection_->places[static_cast<std::size_t>(empty - needs_point_.begin())];
      throw UnreadableSignal({layout_->shown_name(), 0, ""},
                             fmt::format("column {} has no value in any row", place.value + 1));
    }
    return std::nullopt;
  }

  [[nodiscard]] Origin origin() const override { return {layout_->shown_name(), row_.line, ""}; }
  [[nodiscard]] std::int64_t end_ns() const override { return end_ns_; }
  [[nodiscard]] std::size_t empty_cells(std::size_t choice) const override { return empty_cells_[choice]; }

 private:
  struct Clock {
    TimeOrder order;
    std::optional<Number> start;
    std::size_t line = 0;
  };

  bool start_row() {
    if (selection_->places.empty() || !next_row_(row_)) return false;
    if (row_.cells.size() > layout_->column_count()) {
      layout_->fail(row_, fmt::format("this row has {} cells, but the header has {}", row_.cells.size(),
                                      layout_->column_count()));
    }
    next_choice_ = 0;
    return true;
  }

  [[nodiscard]] bool is_empty(std::size_t column) const { return is_empty_cell(cell_at(row_, column)); }

  /// An empty cell is no point, because the channels of a table can have different rates.
  std::optional<Point> point_of(std::size_t choice) {
    const TableColumn& place = selection_->places[choice];
    if (is_empty(place.value) && layout_->column_count() <= 2)
      layout_->fail(row_, fmt::format("expected a value in column {}", place.value + 1));
    if (is_empty(place.value) && is_empty(place.time)) return std::nullopt;
    const std::int64_t time_ns = time_in(place);
    if (is_empty(place.value)) {
      ++empty_cells_[choice];
      return std::nullopt;
    }
    needs_point_[choice] = false;
    const ColumnChoice& chosen = selection_->choices[choice];
    std::optional<Number> value = number_in(place.value);
    if (!value) {
      value = value_of_text(row_.cells[place.value], chosen.signal ? std::span(value_names(*chosen.signal))
                                                                   : std::span<const EnumEntry>());
    }
    if (!value) layout_->fail_value(row_, place.value);
    return Point{time_ns, scaled(*value, chosen.scale.value_or(1))};
  }

  std::int64_t time_in(const TableColumn& place) {
    constexpr Number kOneHour = 3600;
    Clock& clock = clocks_[place.time];
    if (std::exchange(clock.line, row_.line) == row_.line) return clock.order.now_ns();
    std::optional<Number> time;
    if (!is_empty(place.time))
      time = place.is_clock ? parse_clock_time(row_.cells[place.time]) : number_in(place.time);
    if (!time)
      layout_->fail_cell(row_, place.time, place.is_clock ? "a time as hh:mm:ss" : "a time in seconds");
    // A logger writes the time of day, which counts from the first row.
    if (!clock.start) clock.start = place.is_clock && *time >= kOneHour ? *time : 0;
    const auto& scale = layout_->options().time_scale;
    if (const auto refusal = clock.order.advance(scaled(*time - *clock.start, scale ? scale->value : 1)))
      layout_->fail(row_, *refusal);
    end_ns_ = std::max(end_ns_, clock.order.now_ns());
    return clock.order.now_ns();
  }

  [[nodiscard]] std::optional<Number> number_in(std::size_t column) const {
    if (const auto doubt = layout_->style().find_ambiguity(row_.cells[column]))
      layout_->fail(row_, fmt::format("column {}: {}", column + 1, *doubt));
    return layout_->style().read(row_.cells[column]);
  }

  std::shared_ptr<const TableSelection> selection_;
  const TableLayout* layout_;
  NextRow next_row_;
  CsvRow row_;
  /// The key is the time column.
  std::map<std::size_t, Clock> clocks_;
  std::vector<bool> needs_point_;
  std::vector<std::size_t> empty_cells_;
  std::size_t next_choice_;
  std::int64_t end_ns_ = 0;
};

class TableSeries : public SeriesFile {
 public:
  TableSeries(TableRows rows, const SeriesOptions& options)
      : layout_(std::make_shared<const TableLayout>(std::move(rows), options)) {}

  [[nodiscard]] std::string shown_name() const override { return layout_->shown_name(); }

  [[nodiscard]] std::vector<SeriesColumn> columns() const override {
    std::vector<SeriesColumn> found;
    for (auto& [position, column] : layout_->value_columns()) found.push_back(std::move(column));
    return found;
  }

  [[nodiscard]] bool has_column(const std::string& name) const override {
    return !layout_->columns_named(name).empty();
  }

  [[nodiscard]] std::optional<TimeAxis> suggest_time_axis() const override {
    return layout_->suggest_time_axis();
  }

  [[nodiscard]] SeriesSource select(std::vector<ColumnChoice> choices) const override {
    std::vector<TableColumn> places = layout_->locate(choices);
    const auto selection = std::make_shared<const TableSelection>(
        TableSelection{layout_, std::move(choices), std::move(places)});
    return [selection] { return std::make_unique<TableReader>(selection); };
  }

 private:
  std::shared_ptr<const TableLayout> layout_;
};

}  // namespace

std::unique_ptr<SeriesFile> open_table_series(TableRows rows, const SeriesOptions& options) {
  return std::make_unique<TableSeries>(std::move(rows), options);
}

bool has_times_and_values(const TableRows& rows, const SeriesOptions& options) {
  try {
    return TableLayout(rows, options).names_a_time();
  } catch (const NoHeaderAndData&) {
    return false;
  }
}

}  // namespace sils::project
