#include "harness/run/supervision/report_reader.hpp"

#include <fcntl.h>

#include "harness/engine/kernel/checksum.hpp"
namespace sils::run {
namespace {

using engine::protocol::RecordHead;
using engine::protocol::Report;
using engine::protocol::RingShape;

/// The memory is sealed, because a worker could otherwise shrink it and crash the reader.
os::Descriptor create_memory(std::size_t size) {
  os::Descriptor descriptor(::memfd_create("sils-samples", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (::ftruncate(descriptor.get(), static_cast<off_t>(size)) != 0 ||
      ::fcntl(descriptor.get(), F_ADD_SEALS, F_SEAL_SHRINK) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot create shared memory");
  }
  return descriptor;
}

}  // namespace

ReportReader::ReportReader(const engine::Plan& plan)
    : plan_(&plan),
      descriptor_(create_memory(engine::protocol::shared_memory_bytes(plan))),
      memory_(descriptor_.get(), engine::protocol::shared_memory_bytes(plan)),
      report_(new(memory_.bytes()) Report),
      ring_(memory_.bytes(), plan.initial.size(), plan.initial.size()) {}

void ReportReader::begin(const engine::Setup& setup, std::size_t step_count, Tick first_tick) {
  report_ = new (memory_.bytes()) Report;
  ring_ = {memory_.bytes(), plan_->initial.size(), plan_->initial.size() + setup.variables.size()};
  status_count_ = setup.status_columns.size();
  sample_.assign(ring_.width, 0);
  step_count_ = step_count;
  first_tick_ = first_tick;
  samples_taken_ = 0;
  blocks_taken_ = 0;
  frames_taken_ = 0;
  checksum_ = 0;
  latest_frame_ns_.assign(plan_->network.buses.size(), 0);
}

bool ReportReader::take_samples(bool case_is_over, Timeline& timeline) {
  const std::uint32_t blocks = report_->blocks_written.load(std::memory_order_acquire);
  const Tick written = report_->samples_written.load(std::memory_order_acquire);
  if (blocks - blocks_taken_ > RingShape::kBlocks || written < samples_taken_ ||
      written - 1 > plan_->time.longest_run() - first_tick_ || !take_frames(timeline))
    return false;
  for (; blocks_taken_ != blocks; report_->blocks_taken = ++blocks_taken_) {
    if (!take_block(true, written, timeline)) return false;
  }
  if (case_is_over) return take_block(false, written, timeline);
  engine::wake_sleeper(report_->blocks_taken);
  return true;
}

bool ReportReader::take_block(bool is_complete, Tick written, Timeline& timeline) {
  for (std::span<const Value> rest = ring_.block(blocks_taken_); is_complete || samples_taken_ < written;) {
    if (rest.empty()) return false;
    const Value word = *static_cast<const volatile Value*>(rest.data());
    const auto head = std::bit_cast<RecordHead>(word);
    checksum_ += engine::checksum_term(word);
    if (head.content == RecordHead::kEndOfBlock) return is_complete;
    const Tick ticks = std::min<Tick>(head.ticks, written - samples_taken_);
    if (ticks > RecordHead::kMostTicks || (ticks == 0) != (head.content == RecordHead::kStatus)) return false;
    const std::optional<std::size_t> size = take_record(head.content, ticks, rest.subspan(1), timeline);
    if (!size) return false;
    samples_taken_ += ticks;
    rest = rest.subspan(1 + *size);
  }
  return true;
}

std::optional<std::size_t> ReportReader::take_record(std::uint32_t content, Tick ticks,
                                                     std::span<const Value> words, Timeline& timeline) {
  const Tick first = first_tick_ + samples_taken_;
  if (content == RecordHead::kRows) {
    const std::size_t size = static_cast<std::size_t>(ticks) * ring_.width;
    if (size > words.size()) return std::nullopt;
    take_rows({words.data(), ring_.width, first, ticks}, timeline);
    return size;
  }
  const std::size_t size = content == RecordHead::kStatus ? 2 : 2 * std::size_t{content};
  if (size > words.size()) return std::nullopt;
  if (content == RecordHead::kStatus) {
    const volatile Value* pair = words.data();
    const Value column = pair[0];
    const Value value = pair[1];
    if (column >= status_count_) return std::nullopt;
    checksum_ += engine::checksum_term(column) + engine::checksum_term(value);
    timeline.add_status(first, column, value);
  } else {
    if (!apply_changes(words.first(size))) return std::nullopt;
    timeline.add_samples({sample_.data(), sample_.size(), first, ticks, changed_});
  }
  return size;
}

/// The rows are read several times, so they are taken in slices that stay in the first-level cache.
void ReportReader::take_rows(const SampleBlock& rows, Timeline& timeline) {
  constexpr Tick kSliceTicks = 512;
  for (Tick first = rows.first; first < rows.end(); first += kSliceTicks) {
    const SampleBlock slice = rows.slice(first, std::min(first + kSliceTicks, rows.end()));
    timeline.add_samples(slice);
    // The checksum is computed afterwards, so that it includes any stray write that the judge saw.
    checksum_ += engine::checksum_of(slice.values, static_cast<std::size_t>(slice.count) * slice.width);
  }
}

/// Each word is read once, because the worker could change it after it is checked.
bool ReportReader::apply_changes(std::span<const Value> words) {
  changed_.resize(words.size() / 2);
  const volatile Value* next = words.data();
  const std::span<Value> sample = sample_;
  std::uint64_t sum = 0;
  Value least_id = 0;
  for (SignalId& changed : changed_) {
    const Value id = *next++;
    const Value value = *next++;
    if (id < least_id || id >= sample.size()) return false;
    least_id = id + 1;
    changed = static_cast<SignalId>(id);
    sample[id] = value;
    sum += id + engine::checksum_term(value);
  }
  checksum_ += sum;
  return true;
}

bool ReportReader::take_frames(Timeline& timeline) {
  // No frame is shorter than this, so the elapsed time limits the number of frames.
  constexpr std::int64_t kShortestFrameNs = 1000;
  const std::uint32_t written = report_->can_frames_written.load(std::memory_order_acquire);
  if (written == frames_taken_) return true;
  if (written - frames_taken_ > engine::protocol::kFrameRingSize) return false;
  const Tick samples = std::clamp<Tick>(report_->samples_written, 0, plan_->time.longest_run());
  const std::int64_t furthest_ns =
      std::min(first_tick_ + samples + 1, plan_->time.longest_run()) * plan_->time.step_ns;
  frames_.clear();
  for (; frames_taken_ != written; ++frames_taken_) {
    const can::CanFrame& frame =
        frames_.emplace_back(ring_.frames[frames_taken_ % engine::protocol::kFrameRingSize]);
    checksum_ += engine::checksum_term(frame);
    if (!frame.is_well_formed() || frame.bus >= latest_frame_ns_.size() || frame.end_ns > furthest_ns ||
        frame.end_ns - std::exchange(latest_frame_ns_[frame.bus], frame.end_ns) < kShortestFrameNs) {
      return false;
    }
  }
  report_->can_frames_taken = frames_taken_;
  engine::wake_sleeper(report_->can_frames_taken);
  timeline.add_frames(frames_);
  return true;
}

std::vector<std::string> ReportReader::probes() const {
  const std::size_t offset = engine::protocol::probe_offset(*plan_);
  std::string_view rest(reinterpret_cast<const char*>(memory_.bytes()) + offset,
                        engine::protocol::shared_memory_bytes(*plan_) - offset);
  std::vector<std::string> readings(plan_->components.size());
  for (std::string& reading : readings) {
    engine::protocol::MessageLength length = 0;
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(&length), sizeof length));
    reading = rest.substr(0, length);
    rest.remove_prefix(reading.size());
  }
  return readings;
}

std::shared_ptr<const flow::Events> ReportReader::events() const {
  return std::make_shared<flow::Events>(
      *reinterpret_cast<const sils_event_log*>(memory_.bytes() + engine::protocol::probe_offset(*plan_)));
}

void ReportReader::read_into(WorkerEnding& ending) const {
  const Report& report = *report_;
  for (std::string_view names = report.components.view(); !names.empty();) {
    ending.components.emplace_back(names.substr(0, names.find('\n')));
    names.remove_prefix(std::min(names.size(), ending.components.back().size() + 1));
  }
  ending.error_kind = report.error_kind;
  ending.error = report.error.view();
  ending.has_started = report.has_started != 0;
  ending.has_ended = report.has_ended != 0;
  ending.half_ticks = half_ticks();
  ending.signal = report.signal;
  ending.fault = report.fault;
  ending.fault_address = report.fault_address;
  const engine::MissedWrite missed{report.missed_step, report.missed_tick};
  if (ending.error_kind > engine::protocol::ErrorKind::kComponent || missed.step_index > step_count_ ||
      missed.tick < 0 || missed.tick > samples_taken_) {
    ending.corrupted_report = true;
  } else if (missed.step_index != 0) {
    ending.missed_write = {missed.step_index - 1, missed.tick};
  }
  const std::size_t frame_count = std::min<std::size_t>(report.frame_count, Report::kMostFrames);
  const auto has_code = [this](std::size_t component) {
    return component < plan_->components.size() && !plan_->components[component].own.library.empty();
  };
  for (const engine::protocol::Frame frame : std::span(report.frames).first(frame_count)) {
    if (has_code(frame.component)) ending.frames.push_back(frame);
  }
  const std::size_t thread_count = std::min<std::size_t>(report.thread_count, Report::kMostThreads);
  for (std::size_t index = 0; index < thread_count; ++index) {
    // The copy cannot change after it is checked.
    const ThreadReport thread = report.threads.reports.at(index);
    const auto is_time = [this](Tick tick) { return tick >= 0 && tick <= 2 * plan_->time.longest_run(); };
    if (has_code(thread.component) && is_time(thread.since) && is_time(thread.until) &&
        is_time(thread.abandoned_since) && is_time(thread.abandoned_until)) {
      ending.threads.push_back(thread);
    } else {
      ending.corrupted_report = true;
    }
  }
  const std::size_t warning_count = std::min<std::size_t>(report.warning_count, Report::kMostWarnings);
  ending.warnings.assign(report.warnings.list.begin(), report.warnings.list.begin() + warning_count);
  std::erase_if(ending.warnings,
                [&](const FirmwareWarning& warning) { return !has_code(warning.component); });
}

}  // namespace sils::run
