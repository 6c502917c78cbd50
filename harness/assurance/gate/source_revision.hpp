#pragma once

#include "harness/project/target/target.hpp"

namespace sils::assurance {

struct SourceRevision {
  /// This is the Git commit. It is empty if the target is in no repository, or Git is not installed.
  std::string commit;
  /// A file that Git tracks, or a new file in the target's folder, differs from the commit.
  bool has_changes = false;

  [[nodiscard]] std::string text() const;
};

SourceRevision find_source_revision(const project::Target& target);

}  // namespace sils::assurance
