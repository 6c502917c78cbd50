#include "harness/engine/worker/ring_recorder.hpp"

#include <sys/eventfd.h>

#include "harness/engine/worker/shared_memory.hpp"

namespace sils::engine {

using protocol::RecordHead;

void RingRecorder::add_changes(std::span<const SignalId> changed, const Value* sample) {
  if (changed.empty()) {
    hold(1);
    return;
  }
  open_record(static_cast<std::uint32_t>(changed.size()), 2 * changed.size());
  Value* next = next_;
  std::uint64_t sum = 0;
  for (const SignalId id : changed) {
    const Value value = sample[id];
    *next++ = id;
    *next++ = value;
    sum += id + checksum_term(value);
  }
  next_ = next;
  checksum_ += sum;
  publish(1);
}

void RingRecorder::hold(Tick ticks) {
  while (ticks > 0) {
    if (head_ == nullptr || written_ - record_start_ == RecordHead::kMostTicks) open_record(0, 0);
    const Tick held = std::min(ticks, record_start_ + RecordHead::kMostTicks - written_);
    publish(held);
    ticks -= held;
  }
}

void RingRecorder::add_status(std::uint32_t column, Value value) {
  open_record(RecordHead::kStatus, 2);
  checksum_ += checksum_term(*next_++ = column);
  checksum_ += checksum_term(*next_++ = value);
  close_record();
}

std::uint64_t RingRecorder::finish() {
  close_record();
  return checksum_;
}

/// A fork starts with no page of the ring mapped. A write maps one page, but a read maps the sixteen pages
/// around it. So the first pass through the ring reads ahead.
void RingRecorder::open_rows() {
  constexpr std::size_t kWordsPerFault = (std::size_t{1} << 16U) / sizeof(Value);
  const std::size_t width = std::max<std::size_t>(ring_.width, 1);
  open_record(RecordHead::kRows, width);
  auto room = static_cast<std::size_t>(block_end_ - next_ - 1);
  if (block_ < protocol::RingShape::kBlocks) {
    room = std::min(room, std::max(kWordsPerFault / 2, width));
    static_cast<void>(static_cast<const volatile Value*>(next_)[room]);
  }
  rows_end_ = written_ + static_cast<Tick>(std::min<std::size_t>(room / width, RecordHead::kMostTicks));
}

void RingRecorder::open_record(std::uint32_t content, std::size_t words) {
  close_record();
  // The last word of a block stays free for the record that ends it.
  if (static_cast<std::size_t>(block_end_ - next_) < words + 2) start_next_block();
  head_ = next_++;
  content_ = content;
  record_start_ = written_;
  *head_ = std::bit_cast<Value>(RecordHead{RecordHead::kMostTicks, content});
}

void RingRecorder::close_record() {
  if (head_ == nullptr) return;
  *head_ = std::bit_cast<Value>(RecordHead{static_cast<std::uint32_t>(written_ - record_start_), content_});
  checksum_ += checksum_term(*std::exchange(head_, nullptr));
  rows_end_ = 0;
}

void RingRecorder::start_next_block() {
  checksum_ += checksum_term(*next_ = std::bit_cast<Value>(RecordHead{0, RecordHead::kEndOfBlock}));
  report_->blocks_written.store(++block_, std::memory_order_release);
  ::eventfd_write(protocol::kDoorbellDescriptor, 1);
  for (std::uint32_t taken = 0; block_ - (taken = report_->blocks_taken) >= protocol::RingShape::kBlocks;)
    sleep_while_equal(report_->blocks_taken, taken);
  next_ = ring_.block(block_).data();
  block_end_ = next_ + ring_.block_words;
}

void RingRecorder::start_next_frame_block() {
  for (std::uint32_t taken = 0; frames_written_ - (taken = report_->can_frames_taken) > kFramesInBlock;) {
    ::eventfd_write(protocol::kDoorbellDescriptor, 1);
    sleep_while_equal(report_->can_frames_taken, taken);
  }
}

}  // namespace sils::engine
