#pragma once

#include <optional>

#include "bus/mdf/contents.hpp"

namespace sils::mdf {

/// Reads the raw values of one or two channels from the records of their channel group.
class RecordReader {
 public:
  /// The layouts must fit in the group's records.
  RecordReader(const Contents& contents, const ChannelGroup& group, std::vector<Layout> layouts);

  /// Moves to the next record. Returns false at the end.
  bool next();
  /// Counts the records from 1.
  [[nodiscard]] std::uint64_t number() const { return count_; }
  [[nodiscard]] bool is_valid(std::size_t channel) const;
  [[nodiscard]] Number raw(std::size_t channel) const;

 private:
  bool skip_other_records();
  std::optional<std::uint64_t> take_number(std::uint32_t bytes);

  const Contents* contents_;
  const ChannelGroup* group_;
  const DataGroup* data_group_;
  std::vector<Layout> layouts_;
  /// The value of each channel, and then the byte with each channel's invalidation bit.
  std::vector<Field> fields_;
  DataStream values_;
  std::optional<DataStream> invalidation_;
  std::uint64_t count_ = 0;
};

}  // namespace sils::mdf
