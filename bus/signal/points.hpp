#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "bus/base/number.hpp"

namespace sils::inline signal {

/// One value of a recorded signal.
struct Point {
  std::int64_t time_ns = 0;
  Number value = 0;
};

/// Reads a recorded signal from its start, and keeps little of it in memory.
class PointReader {
 public:
  PointReader() = default;
  PointReader(const PointReader&) = delete;
  PointReader(PointReader&&) = delete;
  PointReader& operator=(const PointReader&) = delete;
  PointReader& operator=(PointReader&&) = delete;
  virtual ~PointReader() = default;

  /// Times are never negative and never decrease. A repeated time is a step change. Throws `InputError`.
  virtual std::optional<Point> next() = 0;
};

/// Starts a new reading of one signal. Several threads may call it at once. Throws `InputError`.
using PointSource = std::function<std::unique_ptr<PointReader>()>;

}  // namespace sils::inline signal
