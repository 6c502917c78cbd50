#pragma once

#include "tools/agent/toolbox/tool.hpp"
#include "tools/loop/state.hpp"

namespace sils::loop {

/// What a conversation may call: the tools of `toolbox`, which must outlive them, and for the implementer
/// also file tools and a way to escalate.
std::vector<agent::Tool> tools_for(const Job& job, const RoleSetting& setting, Toolbox& toolbox);

}  // namespace sils::loop
