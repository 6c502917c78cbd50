#pragma once

#include <mutex>

#include "vecu/bind/code_places.hpp"
#include "vecu/runtime/preemption/access_log.hpp"

namespace sils::adequacy {

using runtime::AccessLog;
using runtime::LoggedAccess;

/// Names the places of one ECU for all threads of a search.
class FirmwareCode {
 public:
  FirmwareCode(std::string name, const std::filesystem::path& library, const build::BuildRecipe& recipe);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Calls `use` with the ECU's `bind::CodePlaces`, and returns its result.
  auto with_places(const auto& use) {
    const std::scoped_lock lock(mutex_);
    return use(places_);
  }
  bind::CodeLine line_of(const LoggedAccess& access);
  bind::DataName data_of(const LoggedAccess& access);
  /// Returns the numbers of bytes after which a processor could be interrupted in the middle of the access.
  std::vector<std::uint32_t> splits_of(const LoggedAccess& access);

  /// Keeps only the accesses of the ECU's own code to memory that one context writes and another uses.
  void keep_shared(AccessLog& log);

 private:
  std::string name_;
  std::uint32_t word_bytes_;
  std::mutex mutex_;
  bind::CodePlaces places_;
  std::map<std::pair<std::uint64_t, std::uint32_t>, bind::DataName> names_;
};

/// Finds the accesses that overlap an address range.
class AccessIndex {
 public:
  /// The accesses must outlive this object.
  explicit AccessIndex(std::span<const LoggedAccess> accesses);

  void for_each_overlap(const LoggedAccess& access, const auto& visit) const {
    const std::uint64_t lowest = access.address - std::min<std::uint64_t>(access.address, largest_size_);
    for (auto other = std::ranges::lower_bound(sorted_, lowest, {}, &LoggedAccess::address);
         other != sorted_.end() && (*other)->address < access.address + access.size; ++other) {
      if ((*other)->range().overlaps(access.range())) visit(**other);
    }
  }

 private:
  std::vector<const LoggedAccess*> sorted_;
  std::uint32_t largest_size_ = 0;
};

/// The order of two overlapping accesses matters if one of them is a write.
inline bool is_either_a_write(const LoggedAccess& one, const LoggedAccess& other) {
  return one.has(LoggedAccess::kWrite) || other.has(LoggedAccess::kWrite);
}

}  // namespace sils::adequacy
