#include "vecu/rewrite/outline.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/erase.hpp>

#include "bus/base/hasher.hpp"
#include "bus/base/text.hpp"
#include "vecu/platform/link.h"

namespace sils::rewrite {
namespace {

using Reached = OutlineItem::Reached;

/// Such a function often ends in an endless loop, which is not the main loop.
bool is_error_handler(const std::string& function) {
  const std::string name =
      boost::algorithm::erase_all_copy(boost::algorithm::to_lower_copy(function), "default");
  return std::ranges::any_of(
      std::array{"error", "fault", "fatal", "panic", "assert", "abort", "fail", "halt"},
      [&](const char* word) { return contains(name, word); });
}

bool is_working_loop(const OutlineItem& item) { return item.is_endless && item.statements != 0; }

class MainLoopFinder {
 public:
  MainLoopFinder(const Outline& outline, const FunctionOutline& main, bool takes_error_handlers)
      : main_(&main) {
    for (const FunctionOutline& function : outline.functions) {
      if (takes_error_handlers || !is_error_handler(function.name) || &function == main_)
        functions_.emplace(function.name, &function);
    }
  }

  MainLoops find() {
    follow(*main_, Reached::kAlways);
    if (unavoidable_ != nullptr && is_working_loop(*unavoidable_)) return {{unavoidable_->loop}, true};
    std::set<std::uint32_t> loops = find_other_working_loops();
    // An empty loop at the end is the idle loop, unless it is the place where a failed start-up ends.
    const bool has_better_loop = !loops.empty();
    if (unavoidable_ != nullptr && !has_better_loop) loops.insert(unavoidable_->loop);
    for (const OutlineItem* item : {after_check_, last_loop_of(*main_, 0)}) {
      if (item != nullptr) loops.insert(item->loop);
    }
    return {{loops.begin(), loops.end()}, unavoidable_ != nullptr};
  }

 private:
  using Functions = std::vector<const FunctionOutline*>;

  /// Overloads and members of several classes cannot be told apart. A function of the caller's source wins.
  [[nodiscard]] Functions callees(const FunctionOutline& caller, const OutlineItem& call) const {
    Functions found;
    for (auto [entry, end] = functions_.equal_range(call.callee); entry != end; ++entry)
      found.push_back(entry->second);
    const auto is_elsewhere = [&](const FunctionOutline* function) {
      return function->source != caller.source;
    };
    if (!std::ranges::all_of(found, is_elsewhere)) std::erase_if(found, is_elsewhere);
    return found;
  }

  /// Follows the calls that need no condition, up to the first endless loop that the code cannot avoid.
  void follow(const FunctionOutline& function, Reached caller) {
    if (!visited_.emplace(&function, caller).second) return;
    for (const OutlineItem& item : function.items) {
      // An early return of main is a failed start-up, so it does not make the main loop less certain.
      const bool is_early_return_of_main = &function == main_ && item.reached == Reached::kUnlessReturned;
      const Reached reached = is_early_return_of_main ? caller : std::max(caller, item.reached);
      if (unavoidable_ != nullptr) return;
      if (reached == Reached::kSometimes) continue;
      const Functions called = callees(function, item);
      for (const FunctionOutline* callee : called)
        follow(*callee, called.size() == 1 ? reached : Reached::kUnlessReturned);
      const bool is_certain = reached == Reached::kAlways;
      if (item.is_endless && is_certain) unavoidable_ = &item;
      if (is_working_loop(item) && !is_certain) after_check_ = &item;
    }
  }

  /// Finds the loops behind a condition in main. Without any other hint, a pointer may lead to any function.
  [[nodiscard]] std::set<std::uint32_t> find_other_working_loops() const {
    Functions places = {main_};
    const std::vector<OutlineItem>& own = main_->items;
    if (own.size() > 1 && unavoidable_ == &own.back() && own[own.size() - 2].reached == Reached::kSometimes)
      std::ranges::copy(callees(*main_, own[own.size() - 2]), std::back_inserter(places));
    for (const auto& [name, function] : functions_) {
      if (unavoidable_ == nullptr && after_check_ == nullptr) places.push_back(function);
    }
    std::set<std::uint32_t> loops;
    for (const FunctionOutline* function : places) {
      for (const OutlineItem& item : function->items) {
        if (is_working_loop(item) && is_last_loop(item, function->items)) loops.insert(item.loop);
      }
    }
    return loops;
  }

  /// Only an empty endless loop may follow.
  static bool is_last_loop(const OutlineItem& loop, std::span<const OutlineItem> items) {
    return std::none_of(&loop + 1, std::to_address(items.end()), [](const OutlineItem& later) {
      return later.callee.empty() && (!later.is_endless || later.statements != 0);
    });
  }

  /// Finds a main loop that has a way out, such as `while (running)`. A shorter loop is a wait.
  [[nodiscard]] const OutlineItem* last_loop_of(const FunctionOutline& function, int depth) const {
    constexpr int kDeepestCall = 8;
    const std::vector<OutlineItem>& items = function.items;
    for (const OutlineItem& item : items) {
      const bool is_long_enough = item.statements > 1 || (item.statements == 1 && &item == &items.back());
      if (item.callee.empty() && !item.is_endless && is_last_loop(item, items) && is_long_enough)
        return &item;
    }
    if (items.empty() || unavoidable_ != nullptr || after_check_ != nullptr || depth == kDeepestCall)
      return nullptr;
    const Functions called = callees(function, items.back());
    return called.size() == 1 ? last_loop_of(*called.front(), depth + 1) : nullptr;
  }

  const FunctionOutline* main_;
  std::multimap<std::string_view, const FunctionOutline*> functions_;
  std::set<std::pair<const FunctionOutline*, Reached>> visited_;
  const OutlineItem* unavoidable_ = nullptr;
  /// This is the last endless loop that only an early return avoids.
  const OutlineItem* after_check_ = nullptr;
};

}  // namespace

std::uint32_t loop_number(std::string_view function, std::size_t position) {
  Hasher hasher;
  hasher.add_text(function);
  hasher.add_number(position);
  return static_cast<std::uint32_t>(std::stoul(hasher.hex().substr(0, 8), nullptr, 16) / SILS_LOOP_STEP *
                                    SILS_LOOP_STEP);
}

MainLoops find_main_loops(const Outline& outline, const std::string& main) {
  const FunctionOutline* found = nullptr;
  // A weak definition beside the real one is empty.
  for (const FunctionOutline& function : outline.functions) {
    if (function.name == main && (found == nullptr || function.items.size() > found->items.size()))
      found = &function;
  }
  if (found == nullptr) return {};
  MainLoops loops = MainLoopFinder(outline, *found, false).find();
  if (!loops.numbers.empty()) return loops;
  // A name like fault_monitor can also belong to the only loop, which main cannot avoid.
  loops = MainLoopFinder(outline, *found, true).find();
  return loops.must_be_entered &&
                 !std::ranges::any_of(
                     found->items, [](const OutlineItem& item) { return item.reached != Reached::kAlways; })
             ? loops
             : MainLoops();
}

std::vector<std::uint32_t> find_task_loops(const Outline& outline) {
  std::set<std::uint32_t> loops;
  for (const FunctionOutline& function : outline.functions) {
    // A function with a name like ErrorTask is no error handler.
    const std::string name = boost::algorithm::to_lower_copy(function.name);
    const bool is_named_as_task = contains(name, "task") || contains(name, "thread");
    if (is_error_handler(name) && !is_named_as_task) continue;
    for (const OutlineItem& item : function.items) {
      if (is_working_loop(item)) loops.insert(item.loop);
    }
  }
  return {loops.begin(), loops.end()};
}

}  // namespace sils::rewrite
