#include "vecu/runtime/firmware/interrupt_controller.hpp"

#include <tuple>

namespace sils::runtime {
namespace {

using Source = InterruptRequest::Source;

constexpr std::size_t kMostWaitingFrames = 1024;
static_assert(kNoIrq == SILS_LAST_IRQ + 1);

}  // namespace

InterruptController::InterruptController(const EcuPlan& plan) : plan_(&plan) {
  requests_.reserve(plan.tasks.size() + plan.events.size() + lines_.size() +
                    (plan.receivers.empty() ? 0 : kMostWaitingFrames));
}

void InterruptController::power_up() {
  lines_.fill({});
  const std::vector<VectorPlan>& vectors =
      plan_->firmware->vectors;  // NOLINT(*-optional-access): it is firmware
  for (auto index = static_cast<std::uint32_t>(vectors.size()); index-- > 0;)
    line_of(vectors[index].irq).vector = index;
  requests_.clear();
  are_on_ = holds_listed_handlers_ = true;
  priority_limit_ = active_priority_ = kThreadPriority;
  active_irq_ = SILS_FIRST_IRQ;
}

void InterruptController::add(const InterruptRequest& request) {
  const auto is_same = [&](const InterruptRequest& old) {
    return old.source == request.source && old.index == request.index && old.irq == request.irq;
  };
  if (request.source != Source::kReceiver) {
    if (std::ranges::none_of(requests_, is_same)) requests_.push_back(request);
    return;
  }
  const auto oldest = std::ranges::find_if(requests_, is_same);
  const Tick ticks_held_back = oldest != requests_.end() ? oldest->ticks_held_back : 0;
  std::erase_if(requests_, [&](const InterruptRequest& old) {
    return is_same(old) && old.frame.key == request.frame.key && old.arrival != request.arrival;
  });
  if (requests_.size() < kMostWaitingFrames)
    requests_.emplace_back(request).ticks_held_back = ticks_held_back;
}

void InterruptController::end_tick() {
  for (InterruptRequest& request : requests_) {
    request.times = 1;
    request.ticks_held_back = is_enabled(request) ? request.ticks_held_back + 1 : 0;
  }
}

Tick InterruptController::longest_hold_back() const {
  Tick longest = 0;
  for (const InterruptRequest& request : requests_) longest = std::max(longest, request.ticks_held_back);
  return longest;
}

int InterruptController::get(int irq, int property) const {
  const Line& line = line_of(irq);
  switch (property) {
    case SILS_IRQ_ENABLED: return line.is_enabled ? 1 : 0;
    case SILS_IRQ_PENDING: return std::ranges::count(requests_, irq, &InterruptRequest::irq) != 0 ? 1 : 0;
    case SILS_IRQ_PRIORITY: return line.priority;
    case SILS_IRQ_SUBPRIORITY: return line.subpriority;
    default: return line.is_active ? 1 : 0;
  }
}

void InterruptController::set(int irq, int property, int value) {
  Line& line = line_of(irq);
  if (property == SILS_IRQ_ENABLED) line.is_enabled = value != 0;
  if (property == SILS_IRQ_PRIORITY) line.priority = std::min(value, SILS_LOWEST_PRIORITY);
  if (property == SILS_IRQ_SUBPRIORITY) line.subpriority = value;
  if (property != SILS_IRQ_PENDING) return;
  if (value <= 0) {
    std::erase_if(requests_, [irq](const InterruptRequest& request) { return request.irq == irq; });
  } else if (get(irq, SILS_IRQ_PENDING) == 0) {
    raise(irq, value);
  }
}

void InterruptController::set_default_handler(int irq, void (*handler)()) {
  if (std::ranges::any_of(plan_->tasks, [irq](const EcuTask& task) { return task.interrupt.irq == irq; }))
    return;
  line_of(irq).default_handler = handler;
  for (InterruptRequest& request : requests_) {
    if (request.irq == irq && (request.source == Source::kNoHandler || request.source == Source::kPack))
      request.source = handler != nullptr ? Source::kPack : Source::kNoHandler;
  }
}

void InterruptController::raise(int irq, int times) {
  const Line& line = line_of(irq);
  const Source fallback = line.default_handler != nullptr ? Source::kPack : Source::kNoHandler;
  InterruptRequest& request = requests_.emplace_back();
  request.source = line.vector ? Source::kVector : fallback;
  request.index = line.vector.value_or(0);
  request.irq = irq;
  request.times = times;
}

InterruptController::Requests::const_iterator InterruptController::next(int limit) const {
  const auto rank = [this](const InterruptRequest& request) {
    return std::tuple(line_of(request.irq).priority, line_of(request.irq).subpriority, request.irq);
  };
  auto best = requests_.end();
  for (auto request = requests_.begin(); request != requests_.end(); ++request) {
    if (!is_enabled(*request) || line_of(request->irq).priority >= std::min(limit, active_priority_))
      continue;
    if (best == requests_.end() || rank(*request) < rank(*best)) best = request;
  }
  return best;
}

InterruptRequest InterruptController::take(Requests::const_iterator request) {
  const InterruptRequest taken = *request;
  if (--requests_[static_cast<std::size_t>(request - requests_.begin())].times == 0) requests_.erase(request);
  return taken;
}

}  // namespace sils::runtime
