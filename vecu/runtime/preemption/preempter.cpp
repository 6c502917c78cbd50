#include "vecu/runtime/preemption/preempter.hpp"

#include <cstring>

namespace sils::runtime {
namespace {

using Position = Preemption::Position;
using Source = InterruptRequest::Source;
using Timing = Preemption::Timing;

std::string_view bytes_at(std::uint64_t address, std::uint64_t size) {
  return {reinterpret_cast<const char*>(pointer_to(address)), static_cast<std::size_t>(size)};
}

void put_bytes(std::uint64_t address, std::string_view bytes) {
  std::memcpy(pointer_to(address), bytes.data(), bytes.size());
}

bool is_zero(std::string_view bytes) { return bytes.find_first_not_of('\0') == std::string_view::npos; }

bool is_write(const Preempter::Access& access) { return (access.flags & LoggedAccess::kWrite) != 0; }

bool any_overlaps(const std::vector<RegisterRange>& ranges, const RegisterRange& range) {
  return std::ranges::any_of(ranges, [&](const RegisterRange& one) { return one.overlaps(range); });
}

Preempter::Access rest_of(Preempter::Access access, std::uint32_t bytes_done) {
  access.range = {access.range.address + bytes_done, access.range.size - bytes_done};
  return access;
}

}  // namespace

Preempter::Preempter(PreemptionPlan plan, const EcuPlan& ecu, const EcuMemory& memory,
                     const InterruptController& interrupts, Arrive arrive)
    : plan_(std::move(plan)),
      ecu_(&ecu),
      memory_(&memory),
      interrupts_(&interrupts),
      arrive_(std::move(arrive)) {
  for (Preemption& preemption : plan_.preemptions) planned_.push_back({std::move(preemption)});
}

void Preempter::power_up() {
  for (Planned& planned : planned_) planned.held.clear();
  early_tasks_.clear();
  threads_.clear();
  open_ = {};
  stalls_until_ = 0;
  thread_ = SILS_MAIN_THREAD;
  const std::size_t init = ecu_->tasks.size() + ecu_->events.size() + ecu_->receivers.size();
  now_ = {writer_.enter({plan_.function_names.at(init + 1)}), ++jobs_};
}

void Preempter::begin_tick(Tick tick) {
  tick_ = tick;
  has_thread_run_ = false;
  is_listening_ = is_logging() || std::ranges::any_of(planned_, [tick](const Planned& planned) {
                    return planned.state < Planned::State::kReached && tick >= planned.plan.at;
                  });
}

/// For a copy, both hooks come before either access. GCC calls that of the write first.
bool Preempter::is_part_of_open(const Access& access) const {
  constexpr std::uintptr_t kMostBytesBetweenHooks = 32;
  if (is_write(access))
    return access.caller == 0 || (access.caller == open_.last_caller && open_.write.range.size == 0);
  return !open_.overwritten.empty() && open_.last_caller == open_.write.caller &&
         access.range.size == open_.write.range.size &&
         access.caller - open_.write.caller - 1 < kMostBytesBetweenHooks &&
         bytes_at(open_.write.range.address, open_.write.range.size) == open_.overwritten;
}

LoggedAccess Preempter::entry_for(const Access& access) const {
  const auto address = static_cast<std::uintptr_t>(access.range.address);
  const std::optional<std::uint64_t> offset = memory_->offset_of(address);
  const std::uint64_t elsewhere = offset || memory_->is_register(address) ? 0 : kUnnamedData;
  // A return address belongs to the instruction after the call, which may be on another line.
  const std::uintptr_t call = (access.caller != 0 ? access.caller : open_.last_caller) - 1;
  return {
      .address = offset ? *offset | kLibraryData : address | elsewhere,
      .size = static_cast<std::uint32_t>(access.range.size),
      .place = static_cast<std::uint32_t>(memory_->offset_of(call).value_or(0)),
      .tick = static_cast<std::uint32_t>(tick_),
      .job = now_.job,
      .context = now_.number,
      .flags = static_cast<std::uint8_t>(access.flags | (now_.is_triggered ? LoggedAccess::kTriggered : 0))};
}

Preempter::Planned* Preempter::find_place(const Access& access) {
  Planned* found = nullptr;
  for (Planned& planned : planned_) {
    const Preemption& plan = planned.plan;
    if (planned.state != Planned::State::kWaiting || tick_ < plan.at || plan.is_write != is_write(access))
      continue;
    const LoggedAccess entry = entry_for(access);
    if (!any_overlaps(plan.code, {entry.place, 1}) || !is_in(plan.interrupted) ||
        (!plan.data.empty() && !any_overlaps(plan.data, entry.range())))
      continue;
    const bool can_tear = plan.bytes_done < access.range.size && !entry.has(LoggedAccess::kAtomic);
    if (++planned.occurrences >= plan.occurrence && found == nullptr &&
        (plan.position != Position::kWithin || can_tear) &&
        (plan.position != Position::kBefore || access.caller != 0))
      found = &planned;
  }
  return found;
}

void Preempter::before(const Access& access) {
  if (!is_part_of_open(access)) close();
  has_thread_run_ = has_thread_run_ || !log().contexts[now_.number].is_handler;
  Planned* planned = find_place(access);
  if (planned == nullptr) return;
  if (planned->plan.position == Position::kBefore) {
    arrive(*planned);
  } else if (planned->plan.position == Position::kWithin && !is_write(access)) {
    tear_read(access, *planned);
  } else {
    open_.armed = planned;
  }
}

void Preempter::open(const Access& access) {
  const std::string_view bytes = bytes_at(access.range.address, access.range.size);
  std::optional<std::size_t> logged;
  if (is_logging() && (is_write(access) || open_.torn == 0)) {
    LoggedAccess entry = entry_for(access);
    if (!is_write(access) && is_zero(bytes)) entry.flags |= LoggedAccess::kZero;
    if (writer_.add(entry)) logged = log().accesses.size() - 1;
  }
  if (access.caller != 0) open_.last_caller = access.caller;
  if (!is_write(access)) return;
  open_.write = {access.range, open_.last_caller, access.flags};
  open_.overwritten = bytes;
  open_.logged_write = logged;
}

void Preempter::tear_read(const Access& access, Planned& planned) {
  const std::uint32_t bytes_done = planned.plan.bytes_done;
  const Access first{{access.range.address, bytes_done}, access.caller, access.flags};
  std::string old_part(bytes_at(first.range.address, bytes_done));
  if (is_logging()) writer_.add(entry_for(first));
  arrive(planned);
  if (is_logging()) writer_.add_uncounted(entry_for(rest_of(access, bytes_done)));
  open_.torn = static_cast<std::uintptr_t>(first.range.address);
  open_.new_part = bytes_at(open_.torn, bytes_done);
  open_.old_part = std::move(old_part);
  if (open_.old_part != open_.new_part) put_bytes(open_.torn, open_.old_part);
}

void Preempter::tear_write(const Open& open) {
  const std::uint32_t bytes_done = open.armed->plan.bytes_done;
  const Access rest = rest_of(open.write, bytes_done);
  const std::string new_part(bytes_at(rest.range.address, rest.range.size));
  put_bytes(rest.range.address, std::string_view(open.overwritten).substr(bytes_done));
  if (open.logged_write) writer_.log().accesses[*open.logged_write].size = bytes_done;
  arrive(*open.armed);
  if (is_logging()) writer_.add_uncounted(entry_for(rest));
  put_bytes(rest.range.address, new_part);
}

void Preempter::note_changes(const Open& open) {
  if (!open.logged_write) return;
  LoggedAccess& entry = writer_.log().accesses[*open.logged_write];
  const std::string_view written = bytes_at(open.write.range.address, open.write.range.size);
  for (std::size_t byte = 0; byte < written.size(); ++byte) {
    if (written[byte] != open.overwritten[byte]) entry.changes |= entry.change_bit(byte);
  }
  if (is_zero(written)) entry.flags |= LoggedAccess::kZero;
}

void Preempter::close() {
  if (open_.last_caller != 0) {
    const Open open = std::exchange(open_, {});
    note_changes(open);
    if (open.old_part != open.new_part && bytes_at(open.torn, open.old_part.size()) == open.old_part)
      put_bytes(open.torn, open.new_part);
    if (open.armed != nullptr && open.armed->plan.position == Position::kWithin) {
      tear_write(open);
    } else if (open.armed != nullptr) {
      arrive(*open.armed);
    }
  }
  for (Planned& planned : planned_) {
    const bool starts = planned.plan.position == Position::kStart &&
                        planned.state == Planned::State::kWaiting && tick_ >= planned.plan.at;
    if ((starts || planned.state == Planned::State::kMasked) && is_in(planned.plan.interrupted))
      arrive(planned);
  }
}

void Preempter::arrive(Planned& planned) {
  const Preemption& plan = planned.plan;
  // A stall with masked interrupts would lose some of them, so it begins when the mask ends.
  if (plan.timing == Timing::kSlow && interrupts_->masks_any()) {
    planned.state = Planned::State::kMasked;
    return;
  }
  std::vector<InterruptRequest> requests = std::exchange(planned.held, {});
  for (std::uint32_t task = 0; plan.timing == Timing::kEarly && task < ecu_->tasks.size(); ++task) {
    if (plan_.function_names.at(task) != plan.by || !requests.empty()) continue;
    requests.push_back({InterruptRequest::Source::kTask, task, ecu_->tasks[task].interrupt.irq});
    // The run that comes now is let through, and the one after it is left out.
    early_tasks_.push_back(task);
  }
  const Tick until = tick_ + (plan.timing == Timing::kSlow ? plan.shift : 0);
  stalls_until_ = std::max(stalls_until_, until);
  planned.state = Planned::State::kReached;
  planned.deadline = requests.empty() ? -1 : kNever;
  if (plan.timing == Timing::kSlow) planned.deadline = until;
  Open interrupted = std::exchange(open_, {});
  mark(LoggedAccess::kArrival, planned);
  arrive_(requests, until);
  mark(LoggedAccess::kReturn, planned);
  open_ = std::move(interrupted);
}

void Preempter::mark(LoggedAccess::Flag flag, const Planned& planned) {
  writer_.start_afresh();
  if (!is_logging()) return;
  writer_.add_uncounted({.tick = static_cast<std::uint32_t>(tick_),
                         .job = now_.job,
                         .occurrence = static_cast<std::uint16_t>(&planned - planned_.data()),
                         .context = now_.number,
                         .flags = flag});
}

std::string Preempter::name_of(const InterruptRequest& request) const {
  std::size_t number = request.index;
  if (request.source >= Source::kPack) return std::string(kPackHandlerPrefix) + std::to_string(request.irq);
  if (request.source > Source::kTask) number += ecu_->tasks.size();
  if (request.source > Source::kEvent) number += ecu_->events.size();
  // Init and main come before the vectors.
  if (request.source > Source::kReceiver) number += ecu_->receivers.size() + 2;
  return plan_.function_names.at(number);
}

bool Preempter::takes(const InterruptRequest& request, const std::string& name) {
  for (Planned& planned : planned_) {
    const Preemption& plan = planned.plan;
    if (plan.by != name) continue;
    if (planned.state == Planned::State::kReached && planned.deadline == kNever) return false;
    // Frames keep their order, so all of them wait. Any other handler waits once.
    if (plan.timing == Timing::kLate && planned.state == Planned::State::kWaiting &&
        tick_ >= plan.at - plan.shift && (planned.held.empty() || request.source == Source::kReceiver)) {
      planned.held.emplace_back(request).times = 1;
      return true;
    }
  }
  const auto early = std::ranges::find(early_tasks_, request.index);
  if (request.source != Source::kTask || early == early_tasks_.end()) return false;
  early_tasks_.erase(early);
  return true;
}

void Preempter::enter(const Context& context) {
  now_ = context;
  writer_.start_afresh();
  for (Planned& planned : planned_) {
    if (planned.state == Planned::State::kReached && tick_ <= planned.deadline && is_in(planned.plan.by))
      planned.state = Planned::State::kDone;
  }
}

void Preempter::run_handler(const InterruptRequest& request, int priority, const std::function<void()>& run) {
  std::string name = name_of(request);
  if (takes(request, name)) return;
  const Context interrupted = now_;
  Open interrupted_access = std::exchange(open_, {});
  enter({writer_.enter({std::move(name), true, request.source == Source::kTask, priority}), ++jobs_,
         request.source >= Source::kVector && has_thread_run_});
  run();
  now_ = interrupted;
  open_ = std::move(interrupted_access);
  writer_.start_afresh();
}

void Preempter::enter_thread(int number, const std::string& name, bool starts_anew) {
  threads_[std::exchange(thread_, number)] = now_;
  if (starts_anew) {
    threads_.erase(number);
    // A kernel may give several tasks one name.
    const bool is_taken = std::ranges::any_of(
        threads_, [&](const auto& other) { return log().contexts[other.second.number].name == name; });
    threads_[number] = {writer_.enter({is_taken ? name + " #" + std::to_string(number) : name}), ++jobs_};
  }
  enter(threads_[number]);
}

void Preempter::end_job_of_thread() {
  if (!log().contexts[now_.number].is_handler) now_.job = ++jobs_;
}

void Preempter::finish() const {
  for (const Planned& planned : planned_) {
    const Preemption& plan = planned.plan;
    if (planned.state == Planned::State::kDone || plan.description.empty()) continue;
    throw SetupError(plan.description + " did not happen, because " +
                     (planned.state == Planned::State::kWaiting
                          ? "the code did not reach that place"
                          : plan.by + " was not due, or could not run") +
                     "; the case proves nothing, so search again with sils races");
  }
}

}  // namespace sils::runtime
