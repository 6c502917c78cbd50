#pragma once

#include "harness/worker/protocol.hpp"

namespace sils {

/// For the worker and all its forks, before any user's library loads. Throws `SetupError`.
void confine(const protocol::Confinement& confinement);

}  // namespace sils
