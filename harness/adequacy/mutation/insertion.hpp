#pragma once

#include "harness/adequacy/mutation/mutant_list.hpp"
#include "vecu/bind/bound_ecu.hpp"

namespace sils::adequacy {

/// Builds copies of the ECU's files under `folder`, with the mutants behind a switch, and makes `recipe` use
/// the copies. Removes the mutants that could not be inserted from `list` and returns them. Throws
/// `InputError`.
std::vector<Mutant> insert_mutants(MutantList& list, build::BuildRecipe& recipe, const bind::BoundEcu& plain,
                                   const std::filesystem::path& folder,
                                   const std::filesystem::path& products);

}  // namespace sils::adequacy
