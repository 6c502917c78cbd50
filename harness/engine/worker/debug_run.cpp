#include "harness/engine/worker/debug_run.hpp"

#include <cstdio>
#include <fstream>
#include <iterator>

#include "bus/base/wire.hpp"
#include "harness/engine/kernel/case_player.hpp"
#include "harness/engine/worker/leftovers.hpp"

// The debugger needs names without C++ mangling.
extern "C" {
[[gnu::used]] volatile double sils_seconds = 0;  // NOLINT(*-non-const-global-variables)

[[gnu::noinline]] void sils_stop() { asm volatile(""); }
}

namespace sils::engine {
namespace {

int complain(const char* message) {
  static_cast<void>(std::fprintf(stderr, "sils-worker: %s\n", message));
  return EXIT_FAILURE;
}

int play(const DebugRun& run) {
  Kernel kernel(run.plan);
  kernel.set_up(run.request.setup);
  clear_leftovers();
  kernel.start();
  CasePlayer player(kernel, run.request.stimulus, run.plan.time);
  for (;;) {
    player.apply_steps(kernel.now());
    sils_seconds = run.plan.time.seconds(kernel.now());
    if (kernel.now() == run.stop_tick) sils_stop();
    const Value* row = player.take_sample(kernel.now());
    if (player.has_ended()) break;
    kernel.advance(row);
  }
  kernel.finish();
  static_cast<void>(std::fprintf(stderr, "sils-worker: the case ended at %.9g s%s\n", sils_seconds,
                                 kernel.now() < run.stop_tick ? ", before the time to stop at" : ""));
  return EXIT_SUCCESS;
}

}  // namespace

int run_under_debugger(const char* file) {
  std::ifstream stream(file, std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(stream), {});
  if (!bytes.starts_with(wire::encode(std::string(SILS_VERSION))))
    return complain("that file is missing, or not from this version of sils run --gdb");
  try {
    return play(wire::decode<DebugRun>(bytes));
  } catch (const SetupError& error) {
    return complain(error.what());
  } catch (const ComponentError& error) {
    return complain(error.what());
  }
}

}  // namespace sils::engine
