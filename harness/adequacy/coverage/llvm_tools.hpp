#pragma once

#include "harness/adequacy/coverage/coverage_counts.hpp"
#include "vecu/build/ecu_builder.hpp"

namespace sils::adequacy {

/// Runs clang, llvm-profdata and llvm-cov of the same version. All methods throw `InputError`.
class LlvmTools {
 public:
  LlvmTools();

  /// Adds coverage counters to the recipe. This needs an extra source file, which is written into `folder`.
  void instrument(build::BuildRecipe& recipe, const std::filesystem::path& folder) const;

  /// Adds the counts from the library's raw profiles. Files that it writes have names that start with `stem`.
  void count(const std::filesystem::path& library, const std::vector<std::filesystem::path>& profiles,
             const std::filesystem::path& stem, const std::filesystem::path& folder,
             CoverageCounts& counts) const;

 private:
  /// An example is "-19".
  std::string suffix_;
};

}  // namespace sils::adequacy
