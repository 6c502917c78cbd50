#include "bus/mdf/records.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/format.h>

namespace sils::mdf {
namespace {

Number half_float(std::uint64_t bits) {
  const auto exponent = static_cast<int>((bits >> 10U) & 0x1FU);
  const auto fraction = static_cast<double>(bits & 0x3FFU);
  double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 0x1F) size = fraction == 0 ? HUGE_VAL : std::nan("");
  return (bits & 0x8000U) != 0 ? -size : size;
}

Number decode_field(const Layout& layout, Field field) {
  if (layout.is_big_endian()) std::reverse(field.bytes.begin(), field.bytes.begin() + field.size);
  std::uint64_t bits = number_at<std::uint64_t>({field.bytes.data(), 8}, 0) >> layout.bit_offset;
  if (field.size > 8)
    bits |= std::uint64_t{static_cast<std::uint8_t>(field.bytes[8])} << (64 - layout.bit_offset);
  const std::uint32_t unused = 64 - layout.bit_count;
  bits <<= unused;
  if (layout.is_signed()) return static_cast<Number>(static_cast<std::int64_t>(bits) >> unused);
  bits >>= unused;
  if (!layout.is_float()) return static_cast<Number>(bits);
  if (layout.bit_count == 64) return std::bit_cast<double>(bits);
  return layout.bit_count == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : half_float(bits);
}

}  // namespace

RecordReader::RecordReader(const Contents& contents, const ChannelGroup& group, std::vector<Layout> layouts)
    : contents_(&contents),
      group_(&group),
      data_group_(&contents.data_groups[group.data_group]),
      layouts_(std::move(layouts)),
      values_(contents, data_group_->data) {
  const bool is_apart = values_.has_column_storage();
  if (is_apart && group.invalidation_bytes != 0 && group.value_bytes != 0) {
    invalidation_.emplace(contents, data_group_->data, DataStream::Part::kInvalidation, group.value_bytes,
                          group.invalidation_bytes);
  }
  for (const Layout& layout : layouts_) fields_.push_back({layout.byte_offset, layout.byte_count()});
  for (const Layout& layout : layouts_) {
    const bool has_bit = layout.invalidation_bit && group.invalidation_bytes != 0;
    fields_.push_back(
        {(is_apart ? 0 : group.value_bytes) + (layout.invalidation_bit.value_or(0) / 8), has_bit ? 1U : 0U});
  }
}

std::optional<std::uint64_t> RecordReader::take_number(std::uint32_t bytes) {
  Field field{0, bytes};
  if (!values_.take(bytes, {&field, 1})) return std::nullopt;
  return number_at<std::uint64_t>({field.bytes.data(), 8}, 0);
}

bool RecordReader::skip_other_records() {
  if (data_group_->record_id_bytes == 0) return true;
  while (const auto id = take_number(data_group_->record_id_bytes)) {
    if (*id == group_->record_id) return true;
    const auto found = data_group_->groups.find(*id);
    if (found == data_group_->groups.end())
      contents_->file.damaged(data_group_->data, fmt::format("a record has the unknown id {}", *id));
    const ChannelGroup& other = contents_->groups[found->second];
    const std::optional<std::uint64_t> length =
        other.has_variable_length ? take_number(4) : other.value_bytes + other.invalidation_bytes;
    if (!length || !values_.take(*length, {})) break;
  }
  return false;
}

bool RecordReader::next() {
  const bool is_empty = group_->value_bytes + group_->invalidation_bytes + data_group_->record_id_bytes == 0;
  // Some tools leave the count at 0 in a file that they call finalized.
  const bool has_count =
      is_empty || (!contents_->file.unfinalized().record_counts && group_->record_count != 0);
  if (has_count && count_ == group_->record_count) return false;
  const std::span<Field> values = std::span(fields_).first(layouts_.size());
  const bool is_complete =
      skip_other_records() &&
      (values_.has_column_storage()
           ? values_.take(group_->value_bytes, values) &&
                 (!invalidation_ ||
                  invalidation_->take(group_->invalidation_bytes, std::span(fields_).subspan(values.size())))
           : values_.take(group_->value_bytes + group_->invalidation_bytes, fields_));
  if (is_complete) {
    ++count_;
  } else if (has_count) {
    contents_->file.damaged(group_->address,
                            fmt::format("the channel group should have {} records, but has only {}",
                                        group_->record_count, count_));
  }
  return is_complete;
}

bool RecordReader::is_valid(std::size_t channel) const {
  const Layout& layout = layouts_[channel];
  const auto byte = static_cast<std::uint8_t>(fields_[layouts_.size() + channel].bytes[0]);
  return !layout.is_never_valid && (byte & (1U << (layout.invalidation_bit.value_or(0) % 8))) == 0;
}

Number RecordReader::raw(std::size_t channel) const {
  const Layout& layout = layouts_[channel];
  return layout.is_virtual ? static_cast<Number>(count_ - 1) : decode_field(layout, fields_[channel]);
}

}  // namespace sils::mdf
