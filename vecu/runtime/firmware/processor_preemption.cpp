// This file joins the processor with its preempter. Only a run that asks for pre-emptions has one.
#include "bus/base/wire.hpp"
#include "vecu/runtime/firmware/processor.hpp"
#include "vecu/runtime/preemption/preempter.hpp"

namespace sils::runtime {

void Processor::DeletePreempter::operator()(Preempter* preempter) const {
  std::default_delete<Preempter>()(preempter);
}

void Processor::plan_preemptions(std::string_view encoded, const EcuPlan& plan) {
  const auto arrive = [this](std::span<const InterruptRequest> requests, Tick until) {
    if (registers_.has_unfinished_write()) finish_register_write();
    for (const InterruptRequest& request : requests) interrupts_.add(request);
    run_handlers();
    for (const Wait wait{State::kSleeping, tick_, until}; tick_ < until;) pause(wait);
  };
  preempter_.reset(
      std::make_unique<Preempter>(wire::decode<PreemptionPlan>(encoded), plan, *memory_, interrupts_, arrive)
          .release());
}

bool Processor::is_stalling() const { return preempter_ && preempter_->is_stalling(); }

void Processor::check_preemptions() const {
  if (preempter_) preempter_->finish();
}

std::size_t Processor::read_access_log(std::span<char> buffer) const {
  return preempter_ ? preempter_->log().write(buffer) : 0;
}

void Processor::start_listening() {
  preempter_->begin_tick(tick_);
  is_listening_ = preempter_->is_listening();
  update_watched_range();
}

void Processor::close_access() {
  if (can_wait()) preempter_->close();
}

void Processor::listen(const RegisterRange& range, unsigned kind, const void* caller) {
  const auto address = static_cast<std::uintptr_t>(range.address);
  // A handler's frames lie where a thread had its own, but the two share nothing.
  const bool is_frame_of_handler = interrupts_.is_in_handler() && fiber().holds(address) &&
                                   address < reinterpret_cast<std::uintptr_t>(activation_->stack_end);
  const Preempter::Access access{
      range, reinterpret_cast<std::uintptr_t>(caller),
      static_cast<std::uint8_t>(((kind & SILS_WRITE) != 0 ? LoggedAccess::kWrite : 0) |
                                ((kind & SILS_ATOMIC) != 0 ? LoggedAccess::kAtomic : 0) |
                                (interrupts_.masks_any() ? LoggedAccess::kMasked : 0))};
  const bool counts = can_wait() && range.size != 0 && !is_frame_of_handler;
  if (counts) preempter_->before(access);
  if ((kind & SILS_WRITE) != 0) {
    before_write(range);
  } else {
    before_read(range, (kind & SILS_VOLATILE) != 0);
  }
  if (counts) preempter_->open(access);
}

}  // namespace sils::runtime
