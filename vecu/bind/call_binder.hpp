#pragma once

#include <optional>

#include "vecu/bind/c_path.hpp"
#include "vecu/spec/call_spec.hpp"

namespace sils {

/// Holds what a target says about calls, stubs and pointers against the C types, and makes transfers of it.
class CallBinder {
 public:
  /// Both must outlive it.
  CallBinder(const CScope& scope, const SignalCatalog& signals) : scope_(&scope), signals_(&signals) {}

  /// Without its adapter.
  [[nodiscard]] EcuCall bind_call(const CallSpec& call, const CFunction& function) const;
  [[nodiscard]] Stub bind_stub(const StubSpec& stub, const CFunction& prototype) const;
  /// What a pointer of that type is to point at. Nothing for null.
  [[nodiscard]] std::optional<Location> bind_address(const ValueSpec& value, const CType& pointer) const;
  /// A variable that is filled with a part of each frame that is received.
  [[nodiscard]] Transfer bind_frame_variable(const ValueSpec& value) const;

 private:
  [[nodiscard]] Transfer bind_argument(const ValueSpec& value, const CObject& slot) const;
  [[nodiscard]] Transfer bind_stub_value(const ValueSpec& value, const CObject& slot, bool is_result) const;
  [[nodiscard]] Transfer into_ecu(const ValueSpec& value, const CObject& place) const;
  [[nodiscard]] Transfer out_of_ecu(const ValueSpec& value, const CObject& place) const;
  [[nodiscard]] SignalLink link(const ValueSpec& value, const Location& place) const;
  [[nodiscard]] CObject find_variable(const ValueSpec& value) const;

  const CScope* scope_;
  const SignalCatalog* signals_;
};

}  // namespace sils
