#pragma once

#include <string>
#include <vector>

namespace sils::kind {

/// What the worker needs to run one component.
struct Plan {
  /// This is the kind's own plan, encoded by `wire::encode`. Only the kind's loader decodes it.
  std::string body;
  /// The worker may load this binary and the libraries that it needs. It is empty for a built-in component.
  std::string library;
  /// The worker may also read these files and folders.
  std::vector<std::string> readable;
  /// A backtrace shows this name for code without debug info. If the name is empty, such code is left out.
  std::string name_in_backtrace;
  /// This is true if the code was built to measure coverage or mutants, or to be observed.
  bool has_probe = false;
  /// The worker starts with these variables. Each entry is "NAME=value".
  std::vector<std::string> environment;
  /// A profile shows the time of these functions.
  std::vector<std::string> functions;
};

}  // namespace sils::kind
