#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "bus/mdf/format.hpp"
#include "bus/os/random_access_file.hpp"

namespace sils::mdf {

/// Returns the number at `offset`, or 0 if the bytes end before it does.
template <class T>
T number_at(std::string_view bytes, std::size_t offset) {
  T number{};
  if (offset + sizeof number <= bytes.size()) std::memcpy(&number, &bytes[offset], sizeof number);
  return number;
}

struct BlockHead {
  Link address = 0;
  /// Two letters, such as "CN".
  std::string kind;
  std::uint64_t length = 0;
  std::uint64_t link_count = 0;

  [[nodiscard]] std::uint64_t data_start() const { return address + kBlockHeadBytes + (8 * link_count); }
  [[nodiscard]] std::uint64_t data_bytes() const { return address + length - data_start(); }
};

struct Block {
  Link address = 0;
  std::string kind;
  std::vector<Link> links;
  std::string data;

  [[nodiscard]] Link link(std::size_t index) const { return index < links.size() ? links[index] : 0; }
  template <class T>
  [[nodiscard]] T field(std::size_t offset) const {
    return number_at<T>(data, offset);
  }
};

/// Says which parts a logger did not bring up to date when it stopped.
struct Unfinalized {
  bool record_counts = false;
  bool last_data_length = false;
  bool last_data_list = false;
};

/// The blocks of an MDF 4 file. It checks that each block is inside the file.
class BlockFile {
 public:
  explicit BlockFile(const std::filesystem::path& file);

  [[nodiscard]] const os::RandomAccessFile& bytes() const { return bytes_; }
  [[nodiscard]] const Unfinalized& unfinalized() const { return unfinalized_; }

  /// `kinds` lists the kinds that may be there, as in "TX or MD". The length is not checked.
  [[nodiscard]] BlockHead unchecked_head(Link address, std::string_view kinds) const;
  void check_length(const BlockHead& head) const;
  [[nodiscard]] Block block(Link address, std::string_view kinds) const;
  /// Returns the text of a TX block, or of the TX element in an MD block, as UTF-8.
  [[nodiscard]] std::string text(Link address) const;

  [[noreturn]] void fail(std::string_view cause) const;
  [[noreturn]] void damaged(Link address, std::string_view cause) const;

 private:
  os::RandomAccessFile bytes_;
  Unfinalized unfinalized_;
};

/// Many blocks can link to one large block. This limits the memory and the time that they can cost.
class Budget {
 public:
  explicit Budget(const BlockFile& file);
  void spend(std::uint64_t bytes);

 private:
  const BlockFile* file_;
  std::uint64_t left_;
};

}  // namespace sils::mdf
