#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

/// Encodes whole numbers so that ramps, counters and small noise compress well.
namespace sils::trace {

void append_varint(std::string& bytes, std::uint64_t number);
/// The list must not be empty, and is overwritten. Its length is not stored.
void append_integers(std::string& bytes, std::span<std::uint64_t> list);

/// After the first error, it returns zeros.
class IntegerReader {
 public:
  explicit IntegerReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool has_failed() const { return has_failed_; }
  [[nodiscard]] bool is_at_end() const { return rest_.empty(); }

  /// A number above `largest` is an error.
  std::uint64_t varint(std::uint64_t largest = ~std::uint64_t{0});
  /// Fills a list that is not empty.
  void integers(std::span<std::uint64_t> list);

 private:
  std::string_view take(std::size_t size);

  std::string_view rest_;
  bool has_failed_ = false;
};

}  // namespace sils::trace
