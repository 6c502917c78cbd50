#include "harness/engine/worker/crash_handler.hpp"

#include <cstdio>

#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

namespace sils::engine {
namespace {

using protocol::Fault;

struct CrashContext {
  protocol::Report* report = nullptr;
  const std::unique_ptr<Kernel>* kernel = nullptr;
  pid_t exempt_process = 0;
};
CrashContext crash;  // NOLINT(*-non-const-global-variables): a signal handler has no other way in

#if defined(__x86_64__)
greg_t& instruction_pointer(ucontext_t& context) { return context.uc_mcontext.gregs[REG_RIP]; }
greg_t& stack_pointer(ucontext_t& context) { return context.uc_mcontext.gregs[REG_RSP]; }
#elif defined(__i386__)
greg_t& instruction_pointer(ucontext_t& context) { return context.uc_mcontext.gregs[REG_EIP]; }
greg_t& stack_pointer(ucontext_t& context) { return context.uc_mcontext.gregs[REG_ESP]; }
#else
auto& instruction_pointer(ucontext_t& context) { return context.uc_mcontext.pc; }
auto& stack_pointer(ucontext_t& context) { return context.uc_mcontext.sp; }
#endif

/// After a call through a bad pointer there is no code to unwind from, so this function undoes the call.
void return_to_caller(ucontext_t& context) {
#if defined(__x86_64__) || defined(__i386__)
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  instruction_pointer(context) = *reinterpret_cast<const greg_t*>(stack_pointer(context)) - 1;
  stack_pointer(context) += static_cast<greg_t>(sizeof(greg_t));
#else
  instruction_pointer(context) = context.uc_mcontext.regs[30] - 1;
#endif
}

_Unwind_Reason_Code record_frame(_Unwind_Context* frame, void* /*argument*/) {
  protocol::Report& report = *crash.report;
  if (report.frame_count >= protocol::Report::kMostFrames || !*crash.kernel) return _URC_END_OF_STACK;
  int is_exact = 0;
  const std::uintptr_t address = _Unwind_GetIPInfo(frame, &is_exact);
  // A return address belongs to the instruction after the call, which may be on another line.
  if (const auto place = (*crash.kernel)->locate(is_exact != 0 ? address : address - 1)) {
    report.frames[report.frame_count++] = {place->offset, place->component};
  }
  return _URC_NO_REASON;
}

Fault classify_fault(std::uintptr_t address, std::uintptr_t stack, bool is_mapped) {
  // The loader puts libraries and stacks above this address, also in a 32-bit process.
  constexpr std::uintptr_t kEndOfRegisters = sizeof address == 4 ? 0xF000'0000 : 0xFFFF'FFFF;
  constexpr std::uintptr_t kNearby = std::uintptr_t{1} << 16U;
  if (address < kNearby) return Fault::kNullPointer;
  if (address + kNearby > stack && address < stack + (kNearby / 16)) return Fault::kStackOverflow;
  return !is_mapped && address < kEndOfRegisters ? Fault::kUnmapped : Fault::kOther;
}

void on_fatal_signal(int signal, siginfo_t* info, void* raw_context) {
  if (signal == protocol::kWatchdogSignal && ::getpid() == crash.exempt_process) return;
  auto& context = *static_cast<ucontext_t*>(raw_context);
  crash.report->signal = signal;
  crash.report->frame_count = 0;
  if (signal == SIGSEGV && (info->si_code == SEGV_MAPERR || info->si_code == SEGV_ACCERR)) {
    const auto address = reinterpret_cast<std::uintptr_t>(info->si_addr);
    crash.report->fault = classify_fault(address, static_cast<std::uintptr_t>(stack_pointer(context)),
                                         info->si_code == SEGV_ACCERR && sizeof address == 4);
    if (address == static_cast<std::uintptr_t>(instruction_pointer(context))) {
      // The code has jumped to memory that has no code, so this is no overflow even if it is the stack.
      if (crash.report->fault == Fault::kStackOverflow) crash.report->fault = Fault::kOther;
      return_to_caller(context);
    } else {
      crash.report->fault_address = address;
    }
  }
  if (signal == SIGFPE && info->si_code == FPE_INTDIV) crash.report->fault = Fault::kDivision;
  _Unwind_Backtrace(record_frame, nullptr);
  if (*crash.kernel && signal != protocol::kWatchdogSignal) report_threads(**crash.kernel, *crash.report);
  // fflush is not safe in a handler. But the report is complete, and the ECU's last output is worth the risk.
  static_cast<void>(std::fflush(stdout));
  // The action is back at its default, and takes effect as soon as the signal is unblocked.
  static_cast<void>(std::raise(signal));
}

}  // namespace

void install_crash_handler(protocol::Report& report, const std::unique_ptr<Kernel>& kernel) {
  crash = {&report, &kernel};
  // The handler has its own stack, because the crash may be a stack overflow.
  static std::array<std::byte, std::size_t{1} << 17U> handler_stack;
  const stack_t stack{handler_stack.data(), 0, handler_stack.size()};
  ::sigaltstack(&stack, nullptr);
  // The unwinder initialises itself on first use, which must not happen in a signal handler.
  _Unwind_Backtrace([](_Unwind_Context* /*frame*/, void* /*argument*/) { return _URC_END_OF_STACK; },
                    nullptr);

  struct sigaction action{};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND);
  ::sigfillset(&action.sa_mask);
  for (const int signal :
       {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS, protocol::kWatchdogSignal}) {
    ::sigaction(signal, &action, nullptr);
  }
}

void report_threads(Kernel& kernel, protocol::Report& report) {
  report.thread_count = static_cast<std::uint32_t>(kernel.report_threads(report.threads.reports));
  report.warning_count = static_cast<std::uint32_t>(kernel.report_warnings(report.warnings.list));
}

void leave_watchdog_signal_to_children() { crash.exempt_process = ::getpid(); }

}  // namespace sils::engine
