#pragma once

#include <filesystem>
#include <vector>

#include "harness/roles/toolbox.hpp"
#include "tools/agent/toolbox/tool.hpp"

namespace sils::loop {

/// Tools that list, read, write, edit and delete what `area` holds, by paths relative to `folder`.
std::vector<agent::Tool> file_tools(const std::filesystem::path& folder, ImplementerArea area);

}  // namespace sils::loop
