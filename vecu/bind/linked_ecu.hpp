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
  /// These stubs come after those of the target. They stand for the functions that a pack does not model.
  std::vector<runtime::Stub> unmodelled_stubs;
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

/// Removes the functions that the recipe's packs list as not modelled, and returns them.
std::vector<std::string> take_unmodelled(const build::BuildRecipe& recipe,
                                         const debug::DebugInfo& declarations,
                                         std::set<std::string>& missing);

/// Returns the typedefs whose names say 32 bits, but which are wider.
std::vector<std::string> too_wide_types(const debug::DebugInfo& debug);

}  // namespace sils::bind
