#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "bus/os/descriptor.hpp"

namespace sils::os {

/// Several threads may read at once. A failure throws `InputError`.
class RandomAccessFile {
 public:
  explicit RandomAccessFile(const std::filesystem::path& file);

  [[nodiscard]] const std::string& shown_name() const { return shown_name_; }
  /// Returns the size that the file had when it was opened.
  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// Throws unless the file has all of these bytes.
  [[nodiscard]] std::string read(std::uint64_t position, std::size_t count) const;

 private:
  std::string shown_name_;
  Descriptor descriptor_;
  std::uint64_t size_ = 0;
};

}  // namespace sils::os
