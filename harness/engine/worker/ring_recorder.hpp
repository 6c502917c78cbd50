#pragma once

#include "harness/engine/kernel/checksum.hpp"
#include "harness/engine/worker/protocol.hpp"

namespace sils::engine {

/// The worker writes the ring buffers through this `Recorder`. Each sample is published immediately, so a
/// crash loses no sample.
class RingRecorder {
 public:
  RingRecorder(protocol::Report& report, protocol::RingShape ring)
      : report_(&report), ring_(ring), next_(ring.block(0).data()), block_end_(next_ + ring.block_words) {}

  Value* next_row() {
    if (written_ >= rows_end_) open_rows();
    return next_;
  }
  void add_row(std::uint64_t checksum) {
    next_ += ring_.width;
    checksum_ += checksum;
    publish(1);
  }

  void add_changes(std::span<const SignalId> changed, const Value* sample);
  void hold(Tick ticks);
  void add_status(std::uint32_t column, Value value);

  void add_frame(const can::CanFrame& frame) {
    if (frames_written_ % kFramesInBlock == 0) start_next_frame_block();
    ring_.frames[frames_written_ % protocol::kFrameRingSize] = frame;
    checksum_ += checksum_term(frame);
    report_->can_frames_written.store(++frames_written_, std::memory_order_release);
  }

  /// Call this after the last sample. Returns the checksum of all records and frames.
  std::uint64_t finish();

 private:
  static constexpr std::uint32_t kFramesInBlock = protocol::kFrameRingSize / 2;

  void publish(Tick ticks) {
    written_ += ticks;
    report_->samples_written.store(written_, std::memory_order_release);
  }
  void open_rows();
  /// Starts a record for any number of samples, with room for `words` after its head.
  void open_record(std::uint32_t content, std::size_t words);
  void close_record();
  void start_next_block();
  void start_next_frame_block();

  protocol::Report* report_;
  protocol::RingShape ring_;
  Value* next_;
  Value* block_end_;
  /// These describe the open record. The head is null if there is none.
  Value* head_ = nullptr;
  std::uint32_t content_ = 0;
  Tick record_start_ = 0;
  /// An open record of rows is full at this number of samples.
  Tick rows_end_ = 0;
  std::uint64_t checksum_ = 0;
  Tick written_ = 0;
  std::uint32_t block_ = 0;
  std::uint32_t frames_written_ = 0;
};

}  // namespace sils::engine
