#pragma once

#include "harness/project/cases/case_file.hpp"

namespace sils::project {

/// Writes the document of the case in `source` as an ordinary case with another id, and adjusts its paths.
void write_case_copy(const JsonNode& document, const std::filesystem::path& source, const std::string& id,
                     const std::string& description, const std::filesystem::path& file);

}  // namespace sils::project
