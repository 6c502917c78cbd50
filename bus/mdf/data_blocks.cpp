#include "bus/mdf/data_blocks.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <zlib.h>
#include <zstd.h>

#include "bus/mdf/contents.hpp"

namespace sils::mdf {
namespace {

constexpr std::uint64_t kSliceBytes = 1 << 16;
constexpr std::uint64_t kZipFieldBytes = 24;
constexpr std::uint64_t kLargestUnpackedMebibytes = 256;
/// Deflate cannot reach this ratio. Zstandard can, but only for records without a time stamp.
constexpr std::uint64_t kHighestZipRatio = 2000;
/// The standard's limit for a compressed block.
constexpr std::uint64_t kUsualUnpackedBytes = 4 << 20;

/// The fields of a DZ block.
struct Zipped {
  Zipped(const BlockFile& file, const BlockHead& head) : start(head.data_start() + kZipFieldBytes) {
    if (head.data_bytes() < kZipFieldBytes) file.damaged(head.address, "the DZ block is too short");
    const std::string fields = file.bytes().read(head.data_start(), kZipFieldBytes);
    method = number_at<std::uint8_t>(fields, 2);
    columns = number_at<std::uint32_t>(fields, 4);
    unpacked_bytes = number_at<std::uint64_t>(fields, 8);
    packed_bytes = number_at<std::uint64_t>(fields, 16);
    if (packed_bytes > head.data_bytes() - kZipFieldBytes)
      file.damaged(head.address, "the DZ block is too short");
    if (method > 3) {
      file.fail(fmt::format("the data is compressed with {}, which cannot be read; save it with deflate",
                            method <= 5 ? "LZ4" : "an unknown method"));
    }
    if (unpacked_bytes > kLargestUnpackedMebibytes << 20U ||
        unpacked_bytes > std::max(kUsualUnpackedBytes, packed_bytes * kHighestZipRatio)) {
      file.fail(
          fmt::format("the block at byte {} unpacks to {} bytes; the limits are {} MiB and {} times its size",
                      head.address, unpacked_bytes, kLargestUnpackedMebibytes, kHighestZipRatio));
    }
  }

  std::uint64_t start;
  std::uint8_t method = 0;
  std::uint64_t columns = 0;
  std::uint64_t unpacked_bytes = 0;
  std::uint64_t packed_bytes = 0;
};

/// The bytes after the last whole row are not transposed.
std::string undo_transposition(const std::string& bytes, std::uint64_t columns) {
  std::string records = bytes;
  const std::uint64_t rows = columns == 0 ? 0 : bytes.size() / columns;
  for (std::uint64_t row = 0; row < rows; ++row) {
    for (std::uint64_t column = 0; column < columns; ++column)
      records[(row * columns) + column] = bytes[(column * rows) + row];
  }
  return records;
}

std::string unpack_block(const BlockFile& file, const BlockHead& head) {
  const Zipped zipped(file, head);
  const std::string packed = file.bytes().read(zipped.start, zipped.packed_bytes);
  std::string bytes(zipped.unpacked_bytes, '\0');
  uLongf size = bytes.size();
  bool is_valid = true;
  if (zipped.method < 2) {
    is_valid = uncompress(reinterpret_cast<Bytef*>(bytes.data()), &size,
                          reinterpret_cast<const Bytef*>(packed.data()), packed.size()) == Z_OK;
  } else {
    size = ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size());
  }
  if (!is_valid || size != bytes.size()) file.damaged(head.address, "the compressed data is not valid");
  return zipped.method % 2 == 1 ? undo_transposition(bytes, zipped.columns) : bytes;
}

Link link_at(const BlockFile& file, std::uint64_t position) {
  return number_at<Link>(file.bytes().read(position, sizeof(Link)), 0);
}

}  // namespace

DataStream::DataStream(const Contents& contents, Link data, Part part, std::uint64_t value_bytes,
                       std::uint64_t invalidation_bytes)
    : contents_(&contents), part_(part), value_bytes_(value_bytes), invalidation_bytes_(invalidation_bytes) {
  const BlockFile& file = contents.file;
  if (data != 0 && file.unchecked_head(data, "DT, DV, DZ, DL, LD or HL").kind == "HL")
    data = file.block(data, "HL").link(0);
  if (data == 0) return;
  const BlockHead head = file.unchecked_head(data, "DT, DV, DZ, DL or LD");
  (head.kind == "DL" || head.kind == "LD" ? next_list_ : only_block_) = data;
  if (head.kind == "DZ") file.check_length(head);
  has_column_storage_ = head.kind == "LD" || head.kind == "DV" ||
                        (head.kind == "DZ" && file.bytes().read(head.data_start(), 2) == "DV");
}

bool DataStream::take(std::uint64_t count, std::span<Field> fields) {
  for (std::uint64_t done = 0; done < count;) {
    if (at_end()) return false;
    const std::uint64_t end = done + std::min<std::uint64_t>(count - done, rest_.size());
    for (Field& field : fields) {
      const std::uint64_t from = std::max(field.offset, done);
      const std::uint64_t to = std::min(field.offset + field.size, end);
      if (from < to) std::memcpy(&field.bytes[from - field.offset], &rest_[from - done], to - from);
    }
    rest_.remove_prefix(end - done);
    done = end;
  }
  return true;
}

bool DataStream::load_piece() {
  while (rest_.empty()) {
    if (plain_bytes_ == 0) {
      if (!start_block()) return false;
      continue;
    }
    const std::uint64_t size = std::min(plain_bytes_, kSliceBytes);
    piece_ = contents_->pieces.get(plain_position_, [&] {
      return plain_position_ == 0 ? std::string(kSliceBytes, '\0')
                                  : contents_->file.bytes().read(plain_position_, size);
    });
    rest_ = std::string_view(*piece_).substr(0, size);
    plain_bytes_ -= size;
    if (plain_position_ != 0) plain_position_ += size;
  }
  return true;
}

bool DataStream::start_block() {
  const BlockFile& file = contents_->file;
  Link address = std::exchange(only_block_, 0);
  Link invalidation = 0;
  while (address == 0) {
    if (next_link_ == links_end_) {
      if (next_list_ == 0) return false;
      open_list(next_list_);
      continue;
    }
    address = link_at(file, next_link_);
    if (invalidation_distance_ != 0) invalidation = link_at(file, next_link_ + invalidation_distance_);
    next_link_ += sizeof(Link);
  }
  const bool wants_invalidation = part_ == Part::kInvalidation;
  const BlockHead head = data_head(wants_invalidation && invalidation != 0 ? invalidation : address,
                                   file.unfinalized().last_data_length && is_last_block());
  count_stored(head.address, head.length);
  if (wants_invalidation && invalidation == 0) {
    // All values of a block without invalidation bytes are valid.
    const std::uint64_t bytes = head.kind == "DZ" ? Zipped(file, head).unpacked_bytes : head.data_bytes();
    plain_position_ = 0;
    plain_bytes_ = bytes / value_bytes_ * invalidation_bytes_;
  } else if (head.kind == "DZ") {
    piece_ = contents_->pieces.get(head.address, [&] { return unpack_block(file, head); });
    rest_ = *piece_;
  } else {
    plain_position_ = head.data_start();
    plain_bytes_ = head.data_bytes();
  }
  return true;
}

void DataStream::open_list(Link address) {
  const BlockFile& file = contents_->file;
  const BlockHead head = file.unchecked_head(address, has_column_storage_ ? "LD" : "DL");
  file.check_length(head);
  count_stored(address, head.length);
  if (head.link_count == 0 || head.data_bytes() < 8)
    file.damaged(address, "the list of data blocks is too short");
  std::uint64_t count = number_at<std::uint32_t>(file.bytes().read(head.data_start(), 8), 4);
  next_list_ = link_at(file, address + kBlockHeadBytes);
  if (file.unfinalized().last_data_list && next_list_ == 0 && !has_column_storage_)
    count = head.link_count - 1;
  if (count >= head.link_count) file.damaged(address, "the list of data blocks is too short");
  next_link_ = address + kBlockHeadBytes + sizeof(Link);
  links_end_ = next_link_ + (count * sizeof(Link));
  invalidation_distance_ = has_column_storage_ && head.link_count > 2 * count ? count * sizeof(Link) : 0;
}

bool DataStream::is_last_block() const {
  return next_list_ == 0 && (next_link_ == links_end_ || link_at(contents_->file, next_link_) == 0);
}

BlockHead DataStream::data_head(Link address, bool has_stale_length) const {
  const BlockFile& file = contents_->file;
  BlockHead head = file.unchecked_head(address, "DT, DV, DI or DZ");
  if (has_stale_length && head.kind != "DZ") {
    const auto next = contents_->block_starts.upper_bound(address);
    const std::uint64_t size = file.bytes().size();
    head.length = (next == contents_->block_starts.end() ? size : std::min(*next, size)) - address;
  }
  file.check_length(head);
  return head;
}

/// Blocks do not overlap, so only a list that repeats blocks can be longer than the file.
void DataStream::count_stored(Link address, std::uint64_t bytes) {
  stored_bytes_ += bytes;
  if (stored_bytes_ > contents_->file.bytes().size())
    contents_->file.damaged(address, "the list of data blocks repeats blocks");
}

}  // namespace sils::mdf
