#pragma once

#include <string>

#include "vecu/build/ecu_builder.hpp"
#include "vecu/debug/debug_info.hpp"
#include "vecu/runtime/ecu_plan.hpp"

namespace sils {

/// What a C path leads to.
struct CObject {
  /// Its `type` is set only by `resolve_number`.
  Location location;
  CType type;
};

/// Resolves `a.b[2].c`, `a->b`, `*p` or `file.c::name`.
CObject resolve_path(const Located& path, const DebugInfo& debug);

/// The same, and refuses all but a number, a boolean or an enum.
CObject resolve_number(const Located& path, const DebugInfo& debug);

/// Whether two locations share a bit.
bool overlap(const Location& left, const Location& right);

}  // namespace sils
