// This file answers the calls that come through the link.
#include "vecu/runtime/firmware/processor.hpp"

namespace sils::runtime {
namespace {

Processor& processor_at(void* host) { return *static_cast<Processor*>(host); }

}  // namespace

sils_host_calls Processor::make_host_calls() {
  sils_host_calls calls = {
      [](void* host, const sils_lap_frame* lap, unsigned loop) { processor_at(host).end_lap(*lap, loop); },
      [](void* host, std::uintptr_t address, std::uintptr_t size, unsigned kind, const void* caller) {
        Processor& self = processor_at(host);
        if (self.is_listening_) {
          self.listen({address, size}, kind, caller);
        } else {
          self.before_read({address, size}, (kind & SILS_VOLATILE) != 0);
        }
      },
      [](void* host, std::uintptr_t address, std::uintptr_t size, unsigned kind, const void* caller) {
        Processor& self = processor_at(host);
        if (self.is_listening_) {
          self.listen({address, size}, kind | SILS_WRITE, caller);
        } else {
          self.before_write({address, size});
        }
      },
      [](void* host, std::uintptr_t address, std::uintptr_t size, void (*on_read)(std::uintptr_t),
         void (*on_write)(std::uintptr_t)) {
        Processor& self = processor_at(host);
        if (!self.registers_.add({{address, size}, on_read, on_write}))
          self.fail(*self.ecu_name_ + ": the code calls sils_watch too often");
        self.update_acting_range();
      },
      [](void* host, const char* name, void (*function)(void*), void* argument) {
        return processor_at(host).create_thread(name != nullptr ? name : "", function, argument);
      },
      [](void* host, const char* message, const void* return_address) {
        Processor& self = processor_at(host);
        // A return address belongs to the instruction after the call, which may be on another line.
        const auto place = self.memory_->offset_of(reinterpret_cast<std::uintptr_t>(return_address) - 1);
        self.warnings_.add(message, place.value_or(0));
      },
      {}};
  // With one function for each request, the processor predicts each jump.
  [&]<std::size_t... Requests>(std::index_sequence<Requests...>) {
    ((calls.requests[Requests] =
          [](void* host, std::int64_t first, int second, int third) {
            return processor_at(host).answer(static_cast<sils_request>(Requests), first, second, third);
          }),
     ...);
  }(std::make_index_sequence<SILS_REQUEST_COUNT>());
  return calls;
}

void Processor::update_acting_range() {
  // A block copy can start before the first register that acts.
  constexpr std::uint64_t kReach = 4096;
  const RegisterRange bounds = registers_.bounds().around(memory_->registers().tracked_bounds());
  first_acting_ = static_cast<std::uintptr_t>(bounds.address - std::min(bounds.address, kReach));
  acting_size_ = static_cast<std::uintptr_t>(bounds.address + bounds.size - first_acting_);
  update_watched_range();
}

void Processor::before_read(const RegisterRange& access, bool is_volatile) {
  const bool acts = !is_hardware_ && registers_.acts_on(access);
  // For the copy of a struct, GCC calls the hook of the write and then that of the read, and only then
  // copies.
  if (registers_.has_unfinished_write() && (is_volatile || acts || registers_.is_write_visible()))
    finish_register_write();
  const auto address = static_cast<std::uintptr_t>(access.address);
  if (loops_.is_comparing() && !is_hardware_ && !fiber().holds(address)) {
    loops_.note_read(address, is_volatile);
    if (acts) loops_.note_write(address, static_cast<std::uintptr_t>(access.size));
  }
  if (!acts) return;
  // A function that computes the register's value may have no hooks.
  memory_->registers().note_write(access);
  run_as_hardware([&] { registers_.before_read(access); });
}

void Processor::before_write(const RegisterRange& access) {
  if (registers_.has_unfinished_write()) finish_register_write();
  memory_->registers().note_write(access);
  if (!is_hardware_) start_up_.note_write(access, tick_);
  const auto address = static_cast<std::uintptr_t>(access.address);
  if (loops_.is_comparing() && !fiber().holds(address))
    loops_.note_write(address, static_cast<std::uintptr_t>(access.size));
  if (is_hardware_ || !registers_.acts_on(access)) return;
  registers_.before_write(access);
  update_watched_range();
}

void Processor::finish_register_write() {
  run_as_hardware([this] { registers_.finish_write(); });
  update_watched_range();
  run_handlers();
}

[[gnu::always_inline]] inline std::int64_t Processor::answer(sils_request request, std::int64_t first,
                                                             int second, int third) {
  finish_write();
  std::byte* pointer = pointer_to(static_cast<std::uint64_t>(first));
  switch (request) {
    case SILS_ENTER_LOOP: enter_loop(static_cast<std::uint32_t>(first)); break;
    case SILS_AT_EACH_TICK: add_tick_function(tick_functions_, pointer); break;
    case SILS_AFTER_EACH_TICK: add_tick_function(functions_after_tick_, pointer); break;
    case SILS_TIME_NS: note_time_read(); return nanoseconds_since_power_up();
    case SILS_CLOCK_HZ: return static_cast<std::int64_t>(clock_hz_);
    case SILS_SLEEP_NS: sleep_ns(first); break;
    case SILS_WAIT_FOR_INTERRUPT: wait_for_interrupt(); break;
    case SILS_RESET: reset(); break;
    case SILS_FAIL: fail(*ecu_name_ + ": " + reinterpret_cast<const char*>(pointer)); break;
    case SILS_SET_INTERRUPTS_ON: set_interrupts_on(first != 0); break;
    case SILS_INTERRUPTS_ARE_ON: return interrupts_.are_on() ? 1 : 0;
    case SILS_SET_PRIORITY_LIMIT:
      interrupts_.set_priority_limit(static_cast<int>(first));
      run_handlers();
      break;
    case SILS_IRQ_GET:
    case SILS_IRQ_SET: return answer_about_irq(request, first, second, third);
    case SILS_IRQ_SET_DEFAULT_HANDLER:
      if (require_irq(second)) interrupts_.set_default_handler(second, reinterpret_cast<void (*)()>(pointer));
      break;
    case SILS_ACTIVE_IRQ: return interrupts_.active_irq();
    case SILS_PRIORITY_LIMIT: return interrupts_.priority_limit();
    case SILS_WAS_RESET: return was_reset_ ? 1 : 0;
    case SILS_END_START_UP:
      if (!plan_->main_loops.is_named) start_up_.end(tick_);
      break;
    case SILS_THREAD_CURRENT: return threads_.current_number();
    case SILS_THREAD_DELETE:
    case SILS_THREAD_SWITCH:
    case SILS_THREAD_RESTART:
    case SILS_THREAD_SHOW_STATE: answer_about_thread(request, first, second); break;
    case SILS_REQUEST_COUNT: break;
  }
  return 0;
}

void Processor::add_tick_function(std::vector<void (*)()>& list, std::byte* function) {
  if (list.size() == list.capacity()) {
    fail(*ecu_name_ + ": the code calls sils_at_each_tick or sils_after_each_tick too often");
  } else {
    list.push_back(reinterpret_cast<void (*)()>(function));
  }
}

bool Processor::require_irq(std::int64_t irq) {
  if (irq >= SILS_FIRST_IRQ && irq <= SILS_LAST_IRQ) return true;
  fail(*ecu_name_ + ": there is no interrupt with the number " + std::to_string(irq));
  return false;
}

std::int64_t Processor::answer_about_irq(sils_request request, std::int64_t irq, int property, int value) {
  if (!require_irq(irq)) return 0;
  if (request == SILS_IRQ_GET) return interrupts_.get(static_cast<int>(irq), property);
  interrupts_.set(static_cast<int>(irq), property, value);
  run_handlers();
  return 0;
}

std::int64_t Processor::nanoseconds_since_power_up() const {
  const double share = static_cast<double>(std::min(link_->cycles, cycles_in_tick_ - 1)) /
                       static_cast<double>(cycles_in_tick_);
  return ((tick_ - power_up_tick_) * time_.step_ns) +
         static_cast<std::int64_t>(share * static_cast<double>(time_.step_ns));
}

}  // namespace sils::runtime
