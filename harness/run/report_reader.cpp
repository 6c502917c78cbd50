#include "harness/run/report_reader.hpp"

#include <fcntl.h>

namespace sils {
namespace {

using protocol::Report;
using protocol::RingShape;

/// Sealed, since a worker that shrank it would crash its reader.
os::Descriptor create_memory(std::size_t size) {
  os::Descriptor descriptor(::memfd_create("sils-samples", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (::ftruncate(descriptor.get(), static_cast<off_t>(size)) != 0 ||
      ::fcntl(descriptor.get(), F_ADD_SEALS, F_SEAL_SHRINK) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot create shared memory");
  }
  return descriptor;
}

}  // namespace

ReportReader::ReportReader(const Plan& plan)
    : plan_(&plan),
      descriptor_(create_memory(RingShape::memory_bytes(plan.initial.size()))),
      memory_(descriptor_.get(), RingShape::memory_bytes(plan.initial.size())),
      report_(new(memory_.bytes()) Report),
      ring_(memory_.bytes(), plan.initial.size(), plan.initial.size()) {}

void ReportReader::begin(const protocol::Request& request) {
  report_ = new (memory_.bytes()) Report;
  ring_ = {memory_.bytes(), plan_->initial.size(), plan_->initial.size() + request.setup.variables.size()};
  step_count_ = request.stimulus.steps.size();
  samples_taken_ = 0;
  blocks_taken_ = 0;
}

bool ReportReader::take_samples(bool case_is_over, const WorkerProcess::SampleHandler& on_samples) {
  const auto block_samples = static_cast<Tick>(ring_.block_samples);
  const Tick written = report_->samples_written.load(std::memory_order_acquire);
  if (written < samples_taken_ || written > samples_taken_ + (RingShape::kBlocks * block_samples))
    return false;
  while (written - samples_taken_ >= (case_is_over ? 1 : block_samples)) {
    const Tick count = std::min(written - samples_taken_, block_samples);
    on_samples({ring_.block(blocks_taken_), ring_.width, samples_taken_, count});
    samples_taken_ += count;
    report_->blocks_taken = ++blocks_taken_;
  }
  if (!case_is_over) wake_sleeper(report_->blocks_taken);
  return true;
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
  ending.signal = report.signal;
  ending.fault = report.fault;
  const MissedWrite missed{report.missed_step, report.missed_tick};
  if (ending.error_kind > protocol::ErrorKind::kComponent || missed.step_index > step_count_ ||
      missed.tick < 0 || missed.tick > samples_taken_) {
    ending.corrupted_report = true;
  } else if (missed.step_index != 0) {
    ending.missed_write = {missed.step_index - 1, missed.tick};
  }
  const std::size_t frame_count = std::min<std::size_t>(report.frame_count, Report::kMostFrames);
  for (const protocol::Frame frame : std::span(report.frames).first(frame_count)) {
    const bool is_in_ecu = frame.component < plan_->components.size() &&
                           std::holds_alternative<EcuPlan>(plan_->components[frame.component].body);
    if (is_in_ecu) ending.frames.push_back(frame);
  }
}

}  // namespace sils
