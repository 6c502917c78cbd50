#pragma once

#include "bus/os/descriptor.hpp"
#include "harness/engine/worker/shared_memory.hpp"
#include "harness/run/supervision/worker_process.hpp"

namespace sils::run {

/// Reads the shared memory in the parent process. It trusts nothing in that memory, not even the lengths.
class ReportReader {
 public:
  explicit ReportReader(const engine::Plan& plan);

  [[nodiscard]] int descriptor() const { return descriptor_.get(); }

  /// Clears the report for a case, or for an order whose first sample would be that of `first_tick`.
  void begin(const engine::Setup& setup, std::size_t step_count, Tick first_tick);
  /// The value keeps changing while a live case makes progress.
  [[nodiscard]] Tick half_ticks() const { return report_->half_ticks.load(std::memory_order_relaxed); }
  /// Returns the values that an order to read has produced.
  [[nodiscard]] std::vector<Value> values(std::size_t count) const {
    return {ring_.values, ring_.values + count};
  }
  /// Passes on the full blocks, or all remaining samples once the case is over. Returns false for invalid
  /// data.
  bool take_samples(bool case_is_over, Timeline& timeline);
  /// Call this after the case is over.
  void read_into(WorkerEnding& ending) const;
  /// For a case that reached its end, returns true if the data that was read equals the data that the worker
  /// wrote.
  [[nodiscard]] bool is_intact() const { return report_->checksum == checksum_; }
  [[nodiscard]] std::vector<std::string> probes() const;
  [[nodiscard]] std::shared_ptr<const flow::Events> events() const;
  [[nodiscard]] const engine::protocol::TimeProfile& profile() const { return report_->profile; }

 private:
  bool take_frames(Timeline& timeline);
  /// The worker has recorded `written` samples in all.
  bool take_block(bool is_complete, Tick written, Timeline& timeline);
  /// Returns the number of words after the record's head, or nothing if the record is invalid.
  std::optional<std::size_t> take_record(std::uint32_t content, Tick ticks, std::span<const Value> words,
                                         Timeline& timeline);
  void take_rows(const SampleBlock& rows, Timeline& timeline);
  bool apply_changes(std::span<const Value> words);

  const engine::Plan* plan_;
  os::Descriptor descriptor_;
  engine::SharedMemory memory_;
  engine::protocol::Report* report_;
  engine::protocol::RingShape ring_;
  std::size_t step_count_ = 0;
  std::size_t status_count_ = 0;
  Tick first_tick_ = 0;
  Tick samples_taken_ = 0;
  std::uint32_t blocks_taken_ = 0;
  std::uint32_t frames_taken_ = 0;
  std::uint64_t checksum_ = 0;
  /// For a rig that records changes, these are the latest sample and its changes.
  std::vector<Value> sample_;
  std::vector<SignalId> changed_;
  /// The frames are copied, so that the worker cannot change them after they are checked.
  std::vector<can::CanFrame> frames_;
  /// There is one entry for each bus.
  std::vector<std::int64_t> latest_frame_ns_;
};

}  // namespace sils::run
