/* This hand-written reference loop gives the lower bound for the run time.
 *
 * usage: bench-bare CONTROLLER.so PLANT.so loop|record TICKS     prints the last speed
 *        bench-bare CONTROLLER.so PLANT.so fork TICKS CASES      forks, loops and waits for each case
 *        bench-bare ECU.so CALLS                                calls only the function `step`
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/loop_libraries.h"

/* The buffer is as large as the ring buffer through which sils records. */
enum { RECORDED_ROWS = 43690, SIGNALS = 6 };

/* The buffer is volatile, because nothing reads it. */
static volatile double recording[RECORDED_ROWS][SIGNALS];  // NOLINT(*-non-const-global-variables)

static inline double run(struct Loop loop, long ticks, int records) {
  const double setpoint = 20;
  const double load = 1;
  int row = 0;
  for (long tick = 0; tick < ticks; ++tick) {
    loop.controller->setpoint = setpoint;
    loop.controller->speed = loop.plant->speed;
    loop.controller_step();
    if (records) {
      volatile double* sample = recording[row];
      row = row + 1 < RECORDED_ROWS ? row + 1 : 0;
      sample[0] = setpoint;
      sample[1] = load;
      sample[2] = loop.controller->command;
      sample[3] = loop.controller->integral;
      sample[4] = loop.plant->speed;
      sample[5] = loop.plant->acceleration;
    }
    loop.plant->command = loop.controller->command;
    loop.plant->load = load;
    loop.plant_step();
  }
  return loop.plant->speed;
}

static int fork_cases(struct Loop loop, long ticks, long cases) {
  for (; cases > 0; --cases) {
    const pid_t child = fork();
    if (child == 0) _exit(run(loop, ticks, 0) > 0 ? 0 : 1);
    int status = 1;
    if (waitpid(child, &status, 0) != child || status != 0) return 1;
  }
  return 0;
}

static int call_step(const char* library, long calls) {
  void (*step)(void) = NULL;
  *(void**)&step = find_symbol(library, "step");
  for (; calls > 0; --calls) step();
  return 0;
}

int main(int argc, char** argv) {
  if (argc == 3) return call_step(argv[1], strtol(argv[2], NULL, 10));
  if (argc < 5) return 2;
  const struct Loop loop = open_loop(argv[1], argv[2]);
  const long ticks = strtol(argv[4], NULL, 10);
  if (argc == 6) return fork_cases(loop, ticks, strtol(argv[5], NULL, 10));
  printf("%.17g\n", strcmp(argv[3], "record") == 0 ? run(loop, ticks, 1) : run(loop, ticks, 0));
  return 0;
}
