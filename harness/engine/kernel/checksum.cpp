#include "harness/engine/kernel/checksum.hpp"

#include <span>

namespace sils::engine {

// The loop uses batches of a fixed size, which the compiler vectorises.
std::uint64_t checksum_of(const std::uint64_t* values, std::size_t count) {
  constexpr std::size_t kBatch = 64;
  std::uint64_t sum = 0;
  for (; count >= kBatch; count -= kBatch, values += kBatch) {
    for (std::size_t index = 0; index < kBatch; ++index) sum += checksum_term(values[index]);
  }
  for (const std::uint64_t value : std::span(values, count)) sum += checksum_term(value);
  return sum;
}

}  // namespace sils::engine
