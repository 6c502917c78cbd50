#pragma once

#include <sys/eventfd.h>

#include "harness/worker/protocol.hpp"
#include "harness/worker/shared_memory.hpp"

namespace sils {

/// The worker's end of the ring. Each sample is published at once, so a crash loses none.
class RingRecorder {
 public:
  RingRecorder(protocol::Report& report, protocol::RingShape ring)
      : report_(&report),
        ring_(ring),
        row_(ring.block(0)),
        block_end_(static_cast<Tick>(ring.block_samples)) {}

  Value* next_row() {
    if (written_ == block_end_) start_next_block();
    return row_;
  }

  void publish() {
    row_ += ring_.width;
    report_->samples_written.store(++written_, std::memory_order_release);
  }

 private:
  void start_next_block() {
    ::eventfd_write(protocol::kDoorbellDescriptor, 1);
    ++block_;
    for (std::uint32_t taken = 0; block_ - (taken = report_->blocks_taken) >= protocol::RingShape::kBlocks;) {
      sleep_while_equal(report_->blocks_taken, taken);
    }
    row_ = ring_.block(block_);
    block_end_ += static_cast<Tick>(ring_.block_samples);
  }

  protocol::Report* report_;
  protocol::RingShape ring_;
  Value* row_;
  Tick written_ = 0;
  Tick block_end_;
  std::uint32_t block_ = 0;
};

}  // namespace sils
