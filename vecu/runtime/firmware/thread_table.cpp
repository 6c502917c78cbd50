#include "vecu/runtime/firmware/thread_table.hpp"

namespace sils::runtime {
namespace {

constexpr std::size_t kMainStackBytes = std::size_t{8} << 20U;
/// All stacks must fit in 32 bits of addresses.
constexpr std::size_t kTaskStackBytes = std::size_t{1} << 20U;
constexpr std::size_t kShortestCutName = 4;

TaskView::State shown_state(sils_thread_state state) {
  if (state == SILS_THREAD_SUSPENDED) return TaskView::State::kSuspended;
  return state == SILS_THREAD_WAITING ? TaskView::State::kWaiting : TaskView::State::kReady;
}

}  // namespace

ThreadTable::ThreadTable(const FirmwarePlan& plan)
    : plan_(&plan), current_(threads_.emplace_back(std::make_unique<Thread>(kMainStackBytes)).get()) {}

void ThreadTable::power_up(std::byte* view) {
  view_ = plan_->task_names.empty() ? nullptr : view;
  current_number_ = SILS_MAIN_THREAD;
  current_ = threads_.front().get();
  current_->exists = true;
  current_->starts_anew = false;
}

void ThreadTable::power_down() {
  for (const auto& thread : threads_) remove(*thread);
  if (view_ != nullptr) store_as(view_, TaskView::kNone);
}

std::optional<int> ThreadTable::create(std::string_view name, void (*function)(void*), void* argument) {
  auto place = std::ranges::find_if(threads_, [](const auto& thread) { return !thread->exists; });
  if (place == threads_.end()) {
    if (threads_.size() == SILS_MOST_THREADS) return std::nullopt;
    place = threads_.insert(place, std::make_unique<Thread>(kTaskStackBytes));
  }
  Thread& thread = **place;
  thread.row = find_row(name);
  thread.name = thread.row ? plan_->task_names[*thread.row] : name;
  thread.function = function;
  thread.argument = argument;
  thread.left_at.reset();
  thread.last_tick = -1;
  thread.exists = thread.starts_anew = true;
  set_state(thread, SILS_THREAD_SUSPENDED, 0);
  return static_cast<int>(place - threads_.begin());
}

void ThreadTable::remove(Thread& thread) {
  if (TaskView* view = view_of(thread)) view->state = TaskView::State::kAbsent;
  if (latest_ == &thread) latest_ = nullptr;
  thread.exists = false;
  thread.row.reset();
}

Thread* ThreadTable::find(std::int64_t number) const {
  const auto index = static_cast<std::uint64_t>(number);
  Thread* thread = index < threads_.size() ? threads_[static_cast<std::size_t>(index)].get() : nullptr;
  return thread != nullptr && thread->exists ? thread : nullptr;
}

bool ThreadTable::is_ambiguous(std::string_view name) const {
  const auto starts_so = [name](const std::string& other) { return other.starts_with(name); };
  return name.size() >= kShortestCutName && std::ranges::count(plan_->task_names, name) == 0 &&
         std::ranges::count_if(plan_->task_names, starts_so) > 1;
}

std::optional<std::size_t> ThreadTable::find_row(std::string_view name) const {
  const std::vector<std::string>& names = plan_->task_names;
  auto found = std::ranges::find(names, name);
  // A kernel may cut a long name.
  if (found == names.end() && name.size() >= kShortestCutName && !is_ambiguous(name))
    found = std::ranges::find_if(names, [name](const std::string& other) { return other.starts_with(name); });
  const auto row = static_cast<std::size_t>(found - names.begin());
  if (found == names.end() ||
      std::ranges::any_of(threads_, [row](const auto& one) { return one->row == row; }))
    return std::nullopt;
  return row;
}

TaskView* ThreadTable::view_of(const Thread& thread) const {
  if (view_ == nullptr || !thread.row) return nullptr;
  return reinterpret_cast<TaskView*>(view_ + sizeof(std::uint32_t)) + *thread.row;
}

void ThreadTable::make_current(int number, Tick tick) {
  current_->left_at = tick;
  current_number_ = number;
  current_ = threads_[static_cast<std::size_t>(number)].get();
  if (TaskView* view = view_of(*current_)) ++view->runs;
  ticks_to_show_ = 2;
  note_run(tick);
}

void ThreadTable::set_state(Thread& thread, sils_thread_state state, Tick tick) {
  if (state != thread.state) thread.state_since = tick;
  thread.state = state;
  ticks_to_show_ = 2;
}

void ThreadTable::note_run(Tick tick) {
  if (is_main_current() || current_->state == SILS_THREAD_IDLE) return;
  current_->last_tick = tick;
  latest_ = current_;
}

void ThreadTable::show(Tick tick) {
  if (view_ == nullptr || ticks_to_show_ == 0) return;
  --ticks_to_show_;
  const Thread* running = latest_ != nullptr && latest_->last_tick == tick ? latest_ : current_;
  for (const auto& thread : threads_) {
    if (TaskView* view = view_of(*thread)) {
      view->state = thread.get() == running || thread->last_tick == tick ? TaskView::State::kRunning
                                                                         : shown_state(thread->state);
    }
  }
  const std::uint32_t unnamed = running == threads_.front().get() ? TaskView::kNone : TaskView::kOther;
  store_as(view_, running->row ? TaskView::kOther + 1 + static_cast<std::uint32_t>(*running->row) : unnamed);
}

}  // namespace sils::runtime
