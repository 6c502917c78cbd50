#include "bus/trace/change_chunk.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bus/trace/integer_list.hpp"

namespace sils::trace {
namespace {

using Change = ChangeChunk::Change;

/// A column has the bits of its values, or counts of a power of ten. Form n has n - 1 decimal places.
constexpr unsigned kBitsForm = 0;
constexpr unsigned kLastDecimalForm = 16;

/// A scaled integer of an ECU is a short decimal, and its counts compress much better than its double.
class DecimalForm {
 public:
  DecimalForm(std::uint64_t form, Type type) : is_single_(type == Type::kF32) {
    for (; form > 1; --form) scale_ *= 10;
  }

  [[nodiscard]] Value value_of(std::uint64_t counts) const {
    const double number = static_cast<double>(static_cast<std::int64_t>(counts)) / scale_;
    return from_double(is_single_ ? static_cast<float>(number) : number);
  }

  /// Returns nothing unless the counts give exactly this value back.
  [[nodiscard]] std::optional<std::uint64_t> counts_of(Value value) const {
    const double scaled = to_double(value, Type::kF64) * scale_;
    if (std::isnan(scaled) || std::fabs(scaled) > 0x1p50) return std::nullopt;
    const auto counts =
        static_cast<std::uint64_t>(static_cast<std::int64_t>(scaled + std::copysign(0.5, scaled)));
    return value_of(counts) == value ? std::optional(counts) : std::nullopt;
  }

 private:
  double scale_ = 1;
  bool is_single_;
};

/// Fills `list` with the column's numbers, and returns their form.
unsigned list_values(std::span<const Change> column, Type type, std::vector<std::uint64_t>& list) {
  for (unsigned form = 1; is_float(type) && form <= kLastDecimalForm; ++form) {
    const DecimalForm decimal(form, type);
    std::size_t done = 0;
    for (; done < column.size(); ++done) {
      const std::optional<std::uint64_t> counts = decimal.counts_of(column[done].value);
      if (!counts) break;
      list[done] = *counts;
    }
    if (done == column.size()) return form;
  }
  std::ranges::transform(column, list.begin(), &Change::value);
  return kBitsForm;
}

/// This is a stable counting sort. Every key is below `key_count`.
std::vector<Change> sorted_by(const std::vector<Change>& changes, std::uint32_t Change::* key,
                              std::size_t key_count) {
  std::vector<std::uint32_t> places(key_count + 1);
  for (const Change& change : changes) ++places[change.*key + 1];
  std::partial_sum(places.begin(), places.end(), places.begin());
  std::vector<Change> sorted(changes.size());
  for (const Change& change : changes) sorted[places[change.*key]++] = change;
  return sorted;
}

}  // namespace

std::string encode_chunk(const ChangeChunk& chunk, const TracedSignals& signals) {
  std::string bytes;
  append_varint(bytes, static_cast<std::uint64_t>(chunk.ticks));
  const std::vector<Change> by_signal = sorted_by(chunk.changes, &Change::signal, signals.size());
  std::vector<std::uint64_t> list;
  SignalId next_signal = 0;
  for (auto first = by_signal.begin(); first != by_signal.end();) {
    const SignalId signal = first->signal;
    const std::span column(first,
                           std::ranges::upper_bound(first, by_signal.end(), signal, {}, &Change::signal));
    append_varint(bytes, signal - std::exchange(next_signal, signal + 1));
    append_varint(bytes, column.size());
    list.resize(column.size());
    std::ranges::transform(column, list.begin(), &Change::tick);
    append_integers(bytes, list);
    append_varint(bytes, list_values(column, signals[signal].type, list));
    append_integers(bytes, list);
    first += std::ssize(column);
  }
  return bytes;
}

std::optional<ChangeChunk> decode_chunk(std::string_view bytes, const TracedSignals& signals) {
  IntegerReader reader(bytes);
  const std::uint64_t tick_count = reader.varint(ChangeChunk::kMostTicks);
  std::vector<Change> by_signal;
  std::vector<std::uint64_t> ticks;
  std::vector<std::uint64_t> values;
  for (std::uint64_t signal = 0; !reader.is_at_end(); ++signal) {
    signal += reader.varint(signals.size());
    const std::uint64_t count = reader.varint(ChangeChunk::kUsualChanges + signals.size() - by_signal.size());
    if (signal >= signals.size() || count == 0) return std::nullopt;
    ticks.resize(count);
    values.resize(count);
    reader.integers(ticks);
    const std::uint64_t form = reader.varint(kLastDecimalForm);
    reader.integers(values);
    if (ticks.back() >= tick_count || std::ranges::adjacent_find(ticks, std::greater_equal()) != ticks.end())
      return std::nullopt;
    const DecimalForm decimal(form, signals[signal].type);
    for (std::size_t index = 0; index < count; ++index) {
      by_signal.push_back({static_cast<std::uint32_t>(ticks[index]), static_cast<SignalId>(signal),
                           form == kBitsForm ? values[index] : decimal.value_of(values[index])});
    }
  }
  if (reader.has_failed() || tick_count == 0) return std::nullopt;
  return ChangeChunk{static_cast<Tick>(tick_count), sorted_by(by_signal, &Change::tick, tick_count)};
}

}  // namespace sils::trace
