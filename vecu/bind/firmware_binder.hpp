#pragma once

#include "vecu/bind/linked_ecu.hpp"

namespace sils::bind {

/// Resolves the names in the keys of firmware. Throws `InputError`.
class FirmwareBinder {
 public:
  /// Both arguments must outlive the binder.
  FirmwareBinder(const spec::EcuSpec& spec, const LinkedEcu& linked);

  [[nodiscard]] runtime::InterruptPlan bind_interrupt(const spec::InterruptSpec& interrupt,
                                                      const spec::CallSpec& handler);
  /// Call this after each handler is bound. The result has no main yet.
  [[nodiscard]] runtime::FirmwarePlan bind_firmware();

  /// The names are in the order of the plan's vectors.
  std::vector<std::string> vector_names;
  std::vector<std::string> warnings;

 private:
  [[nodiscard]] std::uint64_t find_hook(const build::Located& function) const;
  [[nodiscard]] runtime::MainLoopPlan find_main_loops() const;

  const spec::EcuSpec* spec_;
  const LinkedEcu* linked_;
  /// The key is the name of a handler.
  std::map<std::string, int> irqs_;
  bool has_systick_task_ = false;
};

}  // namespace sils::bind
