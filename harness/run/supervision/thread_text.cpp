#include "harness/run/supervision/thread_text.hpp"

#include <map>

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "harness/run/supervision/crash_report.hpp"
#include "vecu/debug/elf_file.hpp"

namespace sils::run {
namespace {

std::string text_in(std::span<const char> letters) {
  return printable(std::string(letters.begin(), std::ranges::find(letters, '\0')));
}

/// Returns the name of the variable, or "" for a variable of `sils` itself.
std::string variable_at(std::uint64_t offset, const std::string& library) {
  const debug::ElfFile file(library);
  for (const debug::ElfFile::Symbol& symbol : file.defined_symbols()) {
    if (symbol.is_function || offset - symbol.address >= symbol.size || symbol.name.starts_with("sils_"))
      continue;
    const std::string name = debug::source_name_of(symbol.name);
    return offset == symbol.address ? name : fmt::format("{} + {} bytes", name, offset - symbol.address);
  }
  return {};
}

std::string describe_reads(const ThreadReport& thread, const std::string& library) {
  std::vector<std::string> names;
  for (const std::uint64_t address : thread.reads) {
    if (address == 0) break;
    names.push_back((address & ThreadReport::kInLibrary) != 0
                        ? variable_at(address & ~ThreadReport::kInLibrary, library)
                        : fmt::format("{:#x}", address));
  }
  std::erase(names, "");
  return fmt::format("{}", fmt::join(names, ", "));
}

std::string describe_state(const ThreadReport& thread, const engine::Plan& plan) {
  using enum ThreadReport::State;
  const auto seconds = [&](Tick tick) { return format_number(plan.time.seconds(tick)) + " s"; };
  const std::string since = seconds(thread.since);
  const std::string reads = describe_reads(thread, plan.components[thread.component].own.library);
  const std::string last_run = thread.has_run != 0 ? "last ran at " + since : "never ran";
  switch (thread.state) {
    case kSleeping:
      if (thread.until >= plan.time.longest_run()) return "stopped for ever at " + since;
      return reads.empty() ? fmt::format("was sleeping since {}, until {}", since, seconds(thread.until))
                           : fmt::format("was sleeping until {}, in a loop that reads {} since {}",
                                         seconds(thread.until), reads, since);
    case kWaitingForInterrupt: return "was waiting for an interrupt since " + since;
    case kPolling:
      return reads.empty() ? "was waiting in a loop since " + since
                           : fmt::format("was waiting in a loop on {} since {}", reads, since);
    case kWorking:
      return fmt::format("was busy in a loop {}since {}", reads.empty() ? "" : "that reads " + reads + " ",
                         since);
    case kReturned: return "returned at " + since;
    case kResetting: return "asked for a reset at " + since;
    case kRunning: return thread.is_task != 0 && thread.is_in_handler == 0 ? "was running" : "";
    case kSuspended: return "was suspended, and " + last_run;
    case kReady: return "was ready, and " + last_run;
    case kBlocked: return "was waiting, and " + last_run;
    default: return {};
  }
}

/// A scheduler has many tasks, so each gets one line, which starts at the task's own function.
std::string describe_calls(std::span<const engine::protocol::Frame> stack, const engine::Plan& plan) {
  constexpr std::size_t kMostCalls = 4;
  const std::vector<debug::SourceFrame> frames = source_frames(stack, plan);
  std::vector<std::string> calls;
  for (auto frame = frames.rbegin(); frame != frames.rend() && calls.size() < kMostCalls; ++frame) {
    calls.push_back(fmt::format("{} ({}:{})", frame->function,
                                std::filesystem::path(frame->file).filename().string(), frame->line));
  }
  return calls.empty() ? "" : fmt::format(", in {}", fmt::join(calls, " > "));
}

const char* describe_masking(const ThreadReport& thread) {
  if (thread.has_interrupts_off != 0) return ", with interrupts off";
  return thread.holds_interrupt_back != 0 ? ", and held an interrupt back" : "";
}

std::string name_of_thread(const ThreadReport& thread) {
  if (thread.is_in_handler != 0) return "an interrupt handler";
  if (thread.is_task != 0) return "the task " + text_in(thread.name);
  return thread.is_in_init != 0 ? "init" : "main";
}

std::string describe_thread(const ThreadReport& thread, const engine::Plan& plan) {
  const std::string state = describe_state(thread, plan);
  if (state.empty()) return {};
  std::vector<engine::protocol::Frame> stack;
  for (const std::uint64_t offset : thread.frames) {
    if (offset != 0) stack.push_back({offset, thread.component});
  }
  return fmt::format("{}: {}{} {}{}{}", plan.components[thread.component].name,
                     thread.has_power != 0 ? "" : "before the power went off, ", name_of_thread(thread),
                     state, describe_masking(thread),
                     thread.state >= ThreadReport::State::kSuspended ? describe_calls(stack, plan)
                                                                     : describe_backtrace(stack, plan));
}

std::string describe_abandoned_wait(const ThreadReport& thread, const engine::Plan& plan) {
  if (thread.abandoned_register == 0) return {};
  return fmt::format(
      "{}: the start-up polled {:#x} from {} s to {} s, and went on although that register never changed",
      plan.components[thread.component].name, thread.abandoned_register,
      format_number(plan.time.seconds(thread.abandoned_since)),
      format_number(plan.time.seconds(thread.abandoned_until)));
}

}  // namespace

std::string describe_threads(const WorkerEnding& ending, const engine::Plan& plan) {
  std::string text;
  for (const ThreadReport& thread : ending.threads) {
    for (const std::string& part : {describe_abandoned_wait(thread, plan), describe_thread(thread, plan)})
      text += part.empty() ? "" : "\n" + part;
  }
  return text;
}

std::vector<std::string> find_thread_warnings(const WorkerEnding& ending, const engine::Plan& plan) {
  std::vector<std::string> warnings;
  for (const ThreadReport& thread : ending.threads) {
    if (thread.abandoned_register != 0) warnings.push_back(describe_abandoned_wait(thread, plan));
    if (thread.seems_to_hang != 0 && thread.has_power != 0)
      warnings.push_back("the firmware seems to hang; " + describe_thread(thread, plan));
  }
  return warnings;
}

std::vector<std::string> describe_warnings(const WorkerEnding& ending, const engine::Plan& plan) {
  std::vector<std::string> warnings;
  std::map<std::uint16_t, std::vector<std::string>> unmodelled;
  for (const FirmwareWarning& warning : ending.warnings) {
    if (warning.is_unmodelled_call != 0) {
      unmodelled[warning.component].push_back(text_in(warning.text));
      continue;
    }
    std::string text = plan.components[warning.component].name + ": " + text_in(warning.text);
    const std::array<engine::protocol::Frame, 1> place{{{warning.place, warning.component}}};
    const auto frames = source_frames(std::span(place).first(warning.place != 0 ? 1 : 0), plan);
    if (!frames.empty()) {
      text +=
          fmt::format(", in {} ({}:{})", frames.front().function, frames.front().file, frames.front().line);
    }
    if (std::ranges::count(warnings, text) == 0) warnings.push_back(std::move(text));
  }
  for (const auto& [component, names] : unmodelled) {
    warnings.push_back(fmt::format("{}: these calls are not modelled, so they did nothing and returned 0: {}",
                                   plan.components[component].name, fmt::join(names, ", ")));
  }
  return warnings;
}

std::optional<std::string> describe_unfinished_start_up(const WorkerEnding& ending,
                                                        const engine::Plan& plan) {
  const auto stuck = std::ranges::find_if(ending.threads, &ThreadReport::is_stuck_in_start_up);
  if (stuck == ending.threads.end()) return std::nullopt;
  return fmt::format(
      R"(the firmware of "{}" {} its start-up{}, so its outputs are idle and prove nothing. If the place below is in its main loop, name a function of that loop as "main_loop")",
      plan.components[stuck->component].name,
      stuck->has_started_before != 0 ? "did not get past" : "never got past",
      stuck->has_started_before != 0 ? " after its last power-up or reset" : "");
}

}  // namespace sils::run
