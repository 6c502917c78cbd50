#pragma once

#include "harness/strength/search/search.hpp"

namespace sils {

/// The file that a find goes into.
class FoundCase {
 public:
  /// Throws `InputError` if it would replace anything but an earlier find of that case.
  FoundCase(const Target& target, const CaseFile& searched, const SearchOptions& options);

  /// Writes the case as a draft with an id of its own, and reads it back.
  [[nodiscard]] CaseFile write(const CaseFile& concrete) const;

 private:
  const Target* target_;
  std::string id_;
  std::filesystem::path file_;
};

}  // namespace sils
