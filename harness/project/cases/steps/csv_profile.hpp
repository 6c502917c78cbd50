#pragma once

#include <functional>

#include "bus/base/encoding.hpp"
#include "bus/base/json_document.hpp"
#include "bus/signal/signal.hpp"

namespace sils::project {

/// Returns the reason if the point is rejected.
using PointSink = std::function<std::optional<std::string>(Number time, Number value)>;

/// Passes each point of a PLAY step's stimulus file to `take`, without scaling. Throws `InputError`.
void read_csv_profile(const std::filesystem::path& file, const JsonNode& step, const Signal& signal,
                      const Encoding& encoding, const PointSink& take);

}  // namespace sils::project
