#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "bus/mdf/block_file.hpp"
#include "bus/mdf/data_blocks.hpp"
#include "bus/mdf/mdf_file.hpp"

namespace sils::mdf {

/// Says where a channel's raw value is in a record, and how it is stored.
struct Layout {
  DataType data_type = DataType::kUnsigned;
  std::uint64_t byte_offset = 0;
  std::uint32_t bit_offset = 0;
  std::uint32_t bit_count = 0;
  /// The raw value of a virtual channel is the number of the record.
  bool is_virtual = false;
  bool is_never_valid = false;
  std::optional<std::uint64_t> invalidation_bit;
  SyncType sync = SyncType::kNone;
  Link conversion = 0;

  [[nodiscard]] std::uint32_t byte_count() const { return is_virtual ? 0 : (bit_offset + bit_count + 7) / 8; }
  [[nodiscard]] bool is_float() const { return data_type >= DataType::kFloat; }
  [[nodiscard]] bool is_signed() const {
    return data_type == DataType::kSigned || data_type == DataType::kSignedBigEndian;
  }
  [[nodiscard]] bool is_big_endian() const { return static_cast<int>(data_type) % 2 == 1; }
};

struct ChannelGroup {
  Link address = 0;
  std::size_t data_group = 0;
  std::uint64_t record_id = 0;
  std::uint64_t record_count = 0;
  std::uint64_t value_bytes = 0;
  std::uint64_t invalidation_bytes = 0;
  /// Each record of such a group starts with its own length.
  bool has_variable_length = false;
  /// The group whose master channel this group uses, or 0 if it uses its own.
  Link remote_master = 0;
  /// The index of the master in `Contents::channels`.
  std::optional<std::size_t> master;
};

/// The records of all channel groups of a data group are mixed in the same data blocks.
struct DataGroup {
  Link data = 0;
  std::uint32_t record_id_bytes = 0;
  /// The index in `Contents::groups` for each record id.
  std::map<std::uint64_t, std::size_t> groups;
};

/// The description of a file. `layouts` has one entry for each channel.
struct Contents {
  explicit Contents(const std::filesystem::path& path);

  BlockFile file;
  std::vector<DataGroup> data_groups;
  std::vector<ChannelGroup> groups;
  std::vector<Channel> channels;
  std::vector<Layout> layouts;
  /// Maps each name and each short name to the index of its channel.
  std::multimap<std::string_view, std::size_t> names;
  /// The start of each block that is known. A data block without a valid length ends at the next of them.
  std::set<Link> block_starts;
  mutable PieceCache pieces;
};

}  // namespace sils::mdf
