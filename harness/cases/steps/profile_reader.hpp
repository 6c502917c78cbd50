#pragma once

#include <filesystem>

#include "bus/input/json_document.hpp"
#include "bus/signal.hpp"
#include "harness/kernel/stimulus.hpp"

namespace sils {

/// The points of a PLAY step, from the step itself or from a CSV file in `case_folder`.
Profile read_profile(const JsonNode& step, const Signal& signal, const std::filesystem::path& case_folder);

}  // namespace sils
