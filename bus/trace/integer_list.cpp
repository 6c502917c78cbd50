#include "bus/trace/integer_list.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace sils::trace {
namespace {

using Word = std::uint64_t;

constexpr unsigned kVarintBits = 7;
constexpr Word kVarintContinues = 1U << kVarintBits;

/// All arithmetic wraps around, and the highest bit is the sign.
Word sign_mask(Word number) { return Word{0} - (number >> 63U); }
Word negated_by(Word mask, Word number) { return (number ^ mask) - mask; }
Word magnitude(Word number) { return negated_by(sign_mask(number), number); }
Word zigzag(Word number) { return (number << 1U) ^ sign_mask(number); }
Word unzigzag(Word number) { return (number >> 1U) ^ (Word{0} - (number & 1U)); }

/// Divides the steps by their greatest common divisor, and returns it.
Word divide_steps(std::span<Word> steps) {
  Word divisor = 0;
  for (const Word step : steps) {
    if (divisor == 0 || magnitude(step) % divisor != 0) divisor = std::gcd(divisor, magnitude(step));
    if (divisor == 1) return 1;
  }
  if (divisor == 0) return 1;
  for (Word& step : steps) step = negated_by(sign_mask(step), magnitude(step) / divisor);
  return divisor;
}

bool is_smooth(std::span<const Word> steps) {
  std::int64_t saved_bits = 0;
  for (std::size_t index = 1; index < steps.size(); ++index) {
    saved_bits +=
        std::countl_zero(zigzag(steps[index] - steps[index - 1])) - std::countl_zero(zigzag(steps[index]));
  }
  return saved_bits > 0;
}

}  // namespace

void append_varint(std::string& bytes, Word number) {
  for (; number >= kVarintContinues; number >>= kVarintBits)
    bytes += static_cast<char>(number | kVarintContinues);
  bytes += static_cast<char>(number);
}

void append_integers(std::string& bytes, std::span<Word> list) {
  append_varint(bytes, zigzag(list.front()));
  if (list.size() == 1) return;
  std::adjacent_difference(list.begin(), list.end(), list.begin());
  const std::span<Word> steps = list.subspan(1);
  append_varint(bytes, divide_steps(steps));
  append_varint(bytes, zigzag(steps.front()));
  const bool takes_differences = is_smooth(steps);
  if (takes_differences) std::adjacent_difference(steps.begin(), steps.end(), steps.begin());
  const std::span<Word> rest = steps.subspan(1);
  Word all_bits = 0;
  for (Word& number : rest) all_bits |= number = zigzag(number);
  const auto planes = static_cast<unsigned>(71 - std::countl_zero(all_bits)) / 8;
  append_varint(bytes, (2 * planes) + (takes_differences ? 1 : 0));
  bytes.resize(bytes.size() + (planes * rest.size()));
  auto next = bytes.end() - static_cast<std::ptrdiff_t>(planes * rest.size());
  for (unsigned plane = 0; plane < planes; ++plane) {
    for (const Word number : rest) *next++ = static_cast<char>(number >> (8 * plane));
  }
}

Word IntegerReader::varint(Word largest) {
  Word number = 0;
  for (unsigned shift = 0; shift < 64; shift += kVarintBits) {
    const std::string_view byte = take(1);
    if (byte.empty()) break;
    const Word bits = static_cast<unsigned char>(byte.front());
    number |= (bits % kVarintContinues) << shift;
    if (bits < kVarintContinues && number <= largest) return number;
    if (bits < kVarintContinues) break;
  }
  has_failed_ = true;
  return 0;
}

void IntegerReader::integers(std::span<Word> list) {
  std::ranges::fill(list, 0);
  list.front() = unzigzag(varint());
  if (list.size() == 1) return;
  const std::span<Word> steps = list.subspan(1);
  const Word divisor = varint();
  steps.front() = unzigzag(varint());
  const Word form = varint((2 * sizeof(Word)) + 1);
  const std::span<Word> rest = steps.subspan(1);
  for (Word plane = 0; plane < form / 2; ++plane) {
    const std::string_view bytes = take(rest.size());
    for (std::size_t index = 0; index < bytes.size(); ++index)
      rest[index] |= Word{static_cast<unsigned char>(bytes[index])} << (8 * plane);
  }
  for (Word& number : rest) number = unzigzag(number);
  if (form % 2 != 0) std::partial_sum(steps.begin(), steps.end(), steps.begin());
  for (Word& step : steps) step *= divisor;
  std::partial_sum(list.begin(), list.end(), list.begin());
}

std::string_view IntegerReader::take(std::size_t size) {
  has_failed_ = has_failed_ || size > rest_.size();
  if (has_failed_) return {};
  const std::string_view bytes = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return bytes;
}

}  // namespace sils::trace
