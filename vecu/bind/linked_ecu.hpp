#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "vecu/bind/c_path.hpp"
#include "vecu/spec/ecu_spec.hpp"

namespace sils::bind {

/// An ECU's code, built and completed with glue, so that nothing in it is undefined.
struct LinkedEcu {
  struct Entry {
    debug::CFunction function;
    std::optional<std::uint64_t> adapter;
  };

  build::BuildResult build;
  /// The image does not yet have the NVM that the target lists.
  runtime::EcuImage image;
  CScope scope;
  /// This has the prototypes of the stubs. It may be the same as `scope.debug`.
  std::shared_ptr<const debug::DebugInfo> declarations;
  /// These are in the order of `EcuSpec::calls` and of `EcuSpec::stubs`.
  std::vector<Entry> calls;
  std::vector<debug::CFunction> stub_prototypes;
  std::vector<std::string> warnings;
  /// The ECU imports these symbols from libraries other than its glue.
  std::set<std::string> system_imports;
};

/// Builds the sources, or finds the prebuilt library. Throws `InputError`.
build::BuildResult build_or_find(const spec::EcuSpec& spec, const build::BuildRecipe& recipe,
                                 const std::filesystem::path& products);

/// Build products go under `products`. Throws `InputError`.
LinkedEcu link_ecu(const spec::EcuSpec& spec, bool sanitize, const std::filesystem::path& products);

/// Returns debug info with the prototypes of the functions that the library leaves undefined.
std::shared_ptr<const debug::DebugInfo> find_declarations(const build::BuildRecipe& recipe,
                                                          const build::BuildResult& build,
                                                          std::shared_ptr<const debug::DebugInfo> debug,
                                                          const std::filesystem::path& products);

/// Returns the typedefs whose names say 32 bits, but which are wider.
std::vector<std::string> too_wide_types(const debug::DebugInfo& debug);

}  // namespace sils::bind
