#pragma once

#include "bus/os/files.hpp"

namespace sils::bench {

struct ProjectSize {
  int cases = 1;
  /// Half are inputs, and half the outputs that copy them.
  int signals = 2;
  /// Those of the ECU that nothing is bound to.
  int variables = 0;
  /// Each case then has two records: an approval and a baseline.
  bool has_ledger = false;

  auto operator<=>(const ProjectSize&) const = default;
};

/// A generated and built target in a temporary folder, with a requirement for each ten cases. All cases pass.
class LargeProject {
 public:
  explicit LargeProject(const ProjectSize& size);

  [[nodiscard]] std::filesystem::path folder() const { return folder_.path(); }

 private:
  os::TemporaryFolder folder_;
};

}  // namespace sils::bench
