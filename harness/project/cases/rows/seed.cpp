// Finds the seed from which a build draws its rows.
#include "bus/base/log.hpp"
#include "harness/project/cases/canonical.hpp"
#include "harness/project/target/workspace.hpp"

namespace sils::project {

std::uint64_t Workspace::seed_of_draws(const Rig& rig) {
  // Any reader of JSON holds a number of 52 bits exactly.
  constexpr std::size_t kDigits = 13;
  if (target_.overrides.seed) return *target_.overrides.seed;
  if (const auto known = seeds_.find(rig.name); known != seeds_.end()) return known->second;
  if (sanitize_ || build_folder_ != kPlainBuildFolder) {
    // Coverage, mutants, sanitizers and the debugger must meet the same rows as a plain run.
    const SilencedLog said_for_this_build;
    Workspace plain(read_target(target_.file, target_.overrides));
    plain.is_from_clean_ = is_from_clean_;
    return seeds_[rig.name] = plain.seed_of_draws(rig);
  }
  std::string digests;
  for (const std::size_t component : rig.components) {
    if (target_.components[component].c_code() != nullptr) digests += ecu(component).code_digest();
  }
  return seeds_[rig.name] = std::stoull(sha256(digests).substr(0, kDigits), nullptr, 16);
}

}  // namespace sils::project
