#pragma once

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <span>

#include "bus/mdf/block_file.hpp"

namespace sils::mdf {

/// A part of the recorded bytes: an unpacked block, or a slice of a plain block.
using Piece = std::shared_ptr<const std::string>;

/// Lets the readers of many channels share a piece for as long as one of them uses it.
class PieceCache {
 public:
  Piece get(std::uint64_t position, const auto& load) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = pieces_.find(position); found != pieces_.end()) {
      if (Piece piece = found->second.lock()) return piece;
    }
    std::erase_if(pieces_, [](const auto& entry) { return entry.second.expired(); });
    latest_ = std::make_shared<const std::string>(load());
    pieces_[position] = latest_;
    return latest_;
  }

 private:
  std::mutex mutex_;
  std::map<std::uint64_t, std::weak_ptr<const std::string>> pieces_;
  /// This serves readers that start one after the other.
  Piece latest_;
};

/// Some bytes that are wanted from a record.
struct Field {
  std::uint64_t offset = 0;
  std::uint32_t size = 0;
  /// A number of 64 bits that does not start with a byte touches 9 bytes.
  std::array<char, 9> bytes{};
};

struct Contents;

/// Reads the data blocks of a data group as one sequence of bytes.
class DataStream {
 public:
  /// With column storage, the invalidation bytes have blocks of their own.
  enum class Part { kValues, kInvalidation };

  /// For `kInvalidation`, `value_bytes` and `invalidation_bytes` are those of one record.
  DataStream(const Contents& contents, Link data, Part part = Part::kValues, std::uint64_t value_bytes = 0,
             std::uint64_t invalidation_bytes = 0);

  [[nodiscard]] bool has_column_storage() const { return has_column_storage_; }
  [[nodiscard]] bool at_end() { return rest_.empty() && !load_piece(); }
  /// Moves on by `count` bytes, and fills the fields from them. Returns false if the data ends too early.
  bool take(std::uint64_t count, std::span<Field> fields);

 private:
  bool load_piece();
  bool start_block();
  void open_list(Link address);
  [[nodiscard]] bool is_last_block() const;
  [[nodiscard]] BlockHead data_head(Link address, bool has_stale_length) const;
  void count_stored(Link address, std::uint64_t bytes);

  const Contents* contents_;
  Part part_;
  std::uint64_t value_bytes_;
  std::uint64_t invalidation_bytes_;
  bool has_column_storage_ = false;

  Link next_list_ = 0;
  /// A list can be long, so its links stay in the file. These are the positions of the unread ones.
  std::uint64_t next_link_ = 0;
  std::uint64_t links_end_ = 0;
  /// The distance from a link to values to the link to their invalidation bytes, or 0 if there are none.
  std::uint64_t invalidation_distance_ = 0;
  Link only_block_ = 0;
  std::uint64_t stored_bytes_ = 0;

  /// The unread part of a plain block. The position 0 stands for zeros.
  std::uint64_t plain_position_ = 0;
  std::uint64_t plain_bytes_ = 0;
  Piece piece_;
  std::string_view rest_;
};

}  // namespace sils::mdf
