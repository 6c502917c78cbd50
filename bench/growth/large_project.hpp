#pragma once

#include "bus/os/files.hpp"

namespace sils::bench {

struct ProjectSize {
  int cases = 1;
  /// Half of the signals are inputs. The other half are outputs that copy the inputs.
  int signals = 2;
  /// These ECU variables are not bound to any signal.
  int variables = 0;
  /// Each case then has two records: an approval and a baseline.
  bool has_ledger = false;
  /// All cases then have the same steps, and different checks that do not conflict.
  bool has_one_stimulus = false;

  auto operator<=>(const ProjectSize&) const = default;
};

/// Writes the records itself, since a `sils review` for each case would read all the cases each time.
void approve_all_cases(const std::filesystem::path& folder);

/// Generates and builds a target in a temporary folder, with one requirement per ten cases. All cases pass.
class LargeProject {
 public:
  explicit LargeProject(const ProjectSize& size);

  [[nodiscard]] std::filesystem::path folder() const { return folder_.path(); }

 private:
  os::TemporaryFolder folder_;
};

}  // namespace sils::bench
