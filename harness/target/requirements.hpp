#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sils {

/// The ids that start the headings of a Markdown file, in its order. Refuses a repeated one.
std::vector<std::string> read_requirement_ids(const std::filesystem::path& file);

}  // namespace sils
