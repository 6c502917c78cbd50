#pragma once

#include <vector>

#include "bus/can/runtime/bus_plan.hpp"

namespace sils {

/// The sender's side of a message: what its next frame will carry. It allocates only when made.
class MessagePacker {
 public:
  /// `plan` must outlive it.
  explicit MessagePacker(const MessagePlan& plan);

  /// Makes the signal news if its bits change, or `is_news` says so.
  void write(std::uint32_t signal, std::uint64_t bits, bool is_news);
  [[nodiscard]] bool has_news() const { return news_count_ != 0; }
  [[nodiscard]] bool is_multiplexed() const { return is_multiplexed_; }

  /// The next frame's payload. Its signals are then no longer news.
  const Payload& pack();

 private:
  struct SignalState {
    std::uint64_t bits = 0;
    bool is_written = false;
    bool is_news = false;
  };

  [[nodiscard]] bool is_selected(std::uint32_t signal) const;
  void turn_page();
  void select(std::uint32_t signal);
  void compose();
  void forget_news(std::uint32_t signal);

  const MessagePlan* plan_;
  std::vector<SignalState> signals_;
  Payload payload_{};
  std::size_t news_count_ = 0;
  bool is_multiplexed_ = false;
  /// Where in the usable signals the search for the next page goes on.
  std::size_t turn_ = 0;
};

}  // namespace sils
