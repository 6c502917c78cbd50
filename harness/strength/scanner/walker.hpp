#pragma once

#include <clang-c/Index.h>

#include "harness/strength/scanner/scan.hpp"

namespace sils::scan {

/// All but the errors.
Scan find_changes(CXTranslationUnit unit);

}  // namespace sils::scan
