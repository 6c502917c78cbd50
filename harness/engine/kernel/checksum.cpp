#include "harness/engine/kernel/checksum.hpp"

#include "bus/base/vectorised.hpp"

namespace sils::engine {

SILS_VECTORISED std::uint64_t checksum_of(const std::uint64_t* values, std::size_t count) {
  std::uint64_t sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t index = 0; index < count; ++index) sum += checksum_term(values[index]);
  return sum;
}

}  // namespace sils::engine
