#pragma once

#include <map>
#include <string>
#include <vector>

#include "vecu/build/ecu_builder.hpp"
#include "vecu/debug/debug_info.hpp"

namespace sils::bind {

/// Writes and builds the small C library that stands between the host and an ECU. Having the compiler pass
/// arguments and results keeps every calling convention out of `sils`.
///
/// Each `add_` returns the name of what it added, which `offset_of` finds once the library is built.
class Glue {
 public:
  explicit Glue(unsigned pointer_bytes) : pointer_bytes_(pointer_bytes) {}

  /// Adds a function that passes `number`, its result and its arguments to the host as slots.
  std::string add_stub(std::size_t number, const debug::CFunction& prototype, const Origin& where);
  /// Adds a function that calls a function of this prototype with the values in slots.
  std::string add_adapter(const debug::CFunction& prototype, const Origin& where);
  std::string add_instance(std::uint64_t size);
  /// Adds a function that must never be called.
  std::string add_trap();
  /// Adds libc's rand and srand, with a separate state for this ECU.
  std::pair<std::string, std::string> add_random_numbers();
  /// Lets the loader find `added` under the name of one of the ECU's undefined symbols.
  void export_as(const std::string& added, const std::string& symbol);

  [[nodiscard]] bool is_empty() const { return source_.empty(); }
  /// Returns the library.
  std::filesystem::path build(const build::BuildRecipe& ecu, const std::filesystem::path& products);
  [[nodiscard]] std::uint64_t offset_of(const std::string& added) const { return offsets_.at(added); }
  [[nodiscard]] std::uint64_t offset_of_host_link() const { return offset_of("sils_host"); }
  [[nodiscard]] const std::vector<build::ObservedUnit>& observed_units() const { return observed_units_; }

 private:
  std::string next_name(std::string_view kind);
  /// Returns a C type that is passed in the same way as `type`.
  std::string equivalent_type(const debug::CType& type, const Origin& where);

  unsigned pointer_bytes_;
  unsigned name_count_ = 0;
  std::string source_;
  std::map<std::string, std::uint64_t, std::less<>> offsets_;
  std::vector<build::ObservedUnit> observed_units_;
};

}  // namespace sils::bind
