#pragma once

#include "harness/tests/support/target_folder.hpp"

namespace sils::test {

/// Validates against what `sils schema NAME` prints.
testing::AssertionResult conforms(const nlohmann::json& document, const std::string& schema_name);

}  // namespace sils::test
