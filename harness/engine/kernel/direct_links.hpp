#pragma once

#include <memory>
#include <span>
#include <vector>

#include "bus/signal/component.hpp"

namespace sils::engine {

/// Joins components from variable to variable. In a closed loop, each copy through memory delays the next
/// tick, so these links leave out the signal table.
class DirectLinks {
 public:
  struct Copy {
    const std::byte* from = nullptr;
    std::byte* to = nullptr;
    SignalId signal = 0;
  };
  struct Member {
    Component* component = nullptr;
    DirectStep* step = nullptr;
    std::vector<Copy> inputs;
    std::vector<DirectStep::Port> outputs;
  };

  /// Returns null unless each component has a `DirectStep`. A component also must not read its own output,
  /// nor a plant that of an earlier plant, because the variable may have changed since the sample.
  static std::unique_ptr<DirectLinks> join(std::span<Component* const> controllers,
                                           std::span<Component* const> plants, SignalId signal_count);

  /// Finds the source of each signal. Call this when all outputs have just been written to the table.
  void connect(const SignalTable& bus);
  /// Brings the table up to date.
  void write_outputs() const;

  [[nodiscard]] std::span<const Member> controllers() const { return {members_.data(), controller_count_}; }
  [[nodiscard]] std::span<const Member> plants() const {
    return std::span(members_).subspan(controller_count_);
  }
  /// For each signal, this is where its present value is.
  [[nodiscard]] std::span<const std::byte* const> sources() const { return sources_; }

 private:
  std::vector<Member> members_;
  std::size_t controller_count_ = 0;
  std::vector<const std::byte*> sources_;
};

}  // namespace sils::engine
