#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bus/base/json_document.hpp"

namespace sils::project {

struct Target;

/// What one command changes about a target, without changing its file.
struct Overrides {
  /// Each is FILE or ECU=FILE.
  std::vector<std::string> data_sets;
  /// This is a JSON object of parameters. The names may leave out the only ECU.
  std::string values = "{}";
  /// These are the options as the user would type them again. Reports show them.
  std::string options;
  /// Drawn rows then come from this seed, and not from the build.
  std::optional<std::uint64_t> seed;
};

/// One value of `Overrides::values`.
struct SetValue {
  /// This is a position in `Target::components`.
  std::size_t component = 0;
  std::string path;
  JsonDocument value;
};

/// Adds the data sets after those of the target, and fills in `Target::set_values`. Throws `InputError`.
void apply_overrides(const Overrides& overrides, Target& target);

}  // namespace sils::project
