#include "harness/run/supervision/crash_report.hpp"

#include <map>

#include <fmt/format.h>
#include <sys/wait.h>

#include "bus/base/text.hpp"
#include "bus/os/process.hpp"
#include "vecu/debug/source_map.hpp"
#include "vecu/runtime/ecu_plan.hpp"

namespace sils::run {
namespace {

/// Returns the text from the last occurrence of `sign` in the output to the end of that line.
std::string last_line_with(std::string_view output, std::string_view sign) {
  constexpr std::size_t kLongestLine = 500;
  const std::size_t found = output.rfind(sign);
  if (found == std::string_view::npos) return {};
  return printable(output.substr(found, std::min(output.find('\n', found) - found, kLongestLine)));
}

/// Finds the message that the sanitizers, libc or libstdc++ print before they abort.
std::string reason_for_abort(std::string_view output) {
  if (const std::string line = last_line_with(output, "ERROR: AddressSanitizer: "); !line.empty()) {
    const std::string_view finding = std::string_view(line).substr(line.find(' ') + 1);
    return std::string(finding.substr(0, finding.find(" on ")));
  }
  if (const std::string line = last_line_with(output, "runtime error: "); !line.empty()) {
    return "UndefinedBehaviorSanitizer: " + line;
  }
  if (const std::string line = last_line_with(output, "Assertion `"); !line.empty()) {
    return line.substr(0, line.find_last_not_of('.') + 1);
  }
  if (const std::string line = last_line_with(output, "terminate called"); !line.empty()) {
    const std::string what = last_line_with(output, "what():");
    return "uncaught exception: " + line + (what.empty() ? "" : ", " + what);
  }
  for (const char* sign : {"*** stack smashing", "*** buffer overflow",
                           "free(): ", "malloc(): ", "double free", "out of memory: "}) {
    if (std::string line = last_line_with(output, sign); !line.empty()) return line;
  }
  return {};
}

}  // namespace

std::vector<debug::SourceFrame> source_frames(std::span<const engine::protocol::Frame> stack,
                                              const engine::Plan& plan) {
  std::map<std::uint32_t, debug::SourceMap> maps;
  std::vector<debug::SourceFrame> frames;
  for (const engine::protocol::Frame& frame : stack) {
    const kind::Plan& component = plan.components[frame.component].own;
    const std::string& library = component.library;
    const debug::SourceMap& map = maps.try_emplace(frame.component, library).first->second;
    std::vector<debug::SourceFrame> sources = map.frames_at(frame.offset);
    if (sources.empty() && !component.name_in_backtrace.empty()) {
      sources.push_back(
          {component.name_in_backtrace,
           fmt::format("{}+{:#x}", std::filesystem::path(library).filename().string(), frame.offset), 0});
    }
    for (debug::SourceFrame& source : sources) frames.push_back(std::move(source));
  }
  return frames;
}

std::string describe_backtrace(std::span<const engine::protocol::Frame> stack, const engine::Plan& plan) {
  constexpr std::size_t kMostLines = 32;
  std::vector<debug::SourceFrame> frames = source_frames(stack, plan);
  std::string text;
  std::size_t lines = 0;
  for (auto frame = frames.begin(); frame != frames.end() && lines < kMostLines; ++lines) {
    const auto next =
        std::find_if(frame, frames.end(), [&](const debug::SourceFrame& other) { return other != *frame; });
    text += fmt::format("\n  at {} ({}{}){}", frame->function, frame->file,
                        frame->line != 0 ? fmt::format(":{}", frame->line) : "",
                        next - frame > 1 ? ", recursively" : "");
    frame = next;
  }
  return text;
}

std::string describe_crash(const WorkerEnding& ending) {
  if (!ending.excess.empty()) return ending.excess;
  // The handler's signal has priority, because unwinding a corrupt stack can cause a second signal.
  const int signal = ending.signal != 0 ? ending.signal : WTERMSIG(ending.wait_status);
  std::string cause = signal == SIGABRT ? reason_for_abort(ending.output) : "";
  if (ending.fault == engine::protocol::Fault::kNullPointer) cause = "a null pointer was dereferenced";
  if (ending.fault == engine::protocol::Fault::kStackOverflow) cause = "stack overflow";
  if (ending.fault == engine::protocol::Fault::kDivision)
    cause = "an integer division by zero, or one that overflows";
  if (ending.fault == engine::protocol::Fault::kUnmapped && ending.fault_address != 0)
    cause = fmt::format("nothing is mapped at {:#x}", ending.fault_address);
  return os::describe_signal(signal) + (cause.empty() ? "" : ": " + cause);
}

std::string advice_for_crash(const WorkerEnding& ending) {
  constexpr std::uint64_t kPageBytes = 4096;
  if (ending.fault_address == 0) return {};
  if (ending.fault == engine::protocol::Fault::kNullPointer) {
    return fmt::format("\nThe address was {:#x}. If that is a register: {}", ending.fault_address,
                       runtime::kLowAddressAdvice);
  }
  if (ending.fault != engine::protocol::Fault::kUnmapped) return {};
  return fmt::format(
      "\n"
      R"(If that is a register, add this to the ECU's "memory": {{"address": "{:#x}", "size": {}}})",
      ending.fault_address / kPageBytes * kPageBytes, kPageBytes);
}

std::string describe_exit(const WorkerEnding& ending) {
  return fmt::format("the process exited with status {}", WEXITSTATUS(ending.wait_status));
}

bool ended_by_signal(const WorkerEnding& ending) {
  return !ending.excess.empty() || ending.signal != 0 || WIFSIGNALED(ending.wait_status);
}

}  // namespace sils::run
