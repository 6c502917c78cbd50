#pragma once

#include "harness/project/cases/import/case_import.hpp"
#include "tools/cli/commands.hpp"

namespace sils::cli {

/// Runs `sils import --cases`.
ExitStatus import_cases(const Arguments& arguments, project::CaseImportOptions options, Terminal& terminal);

}  // namespace sils::cli
