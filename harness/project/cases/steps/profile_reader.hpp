#pragma once

#include <filesystem>

#include "bus/base/encoding.hpp"
#include "bus/base/json_document.hpp"
#include "bus/signal/signal.hpp"
#include "harness/engine/kernel/stimulus.hpp"

namespace sils::project {

/// Reads the points of a PLAY step, from the step itself or from a CSV file in `case_folder`.
engine::Profile read_profile(const JsonNode& step, const Signal& signal,
                             const std::filesystem::path& case_folder, const Encoding& encoding);

}  // namespace sils::project
