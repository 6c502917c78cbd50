/* Opens the libraries that sils built, so that every compared program runs the same machine code. */
#ifndef LOOP_LIBRARIES_H
#define LOOP_LIBRARIES_H

#include "bench/reference/loop.h"

#ifdef __cplusplus
extern "C" {
#endif

struct Loop {
  struct ControllerIo* controller;
  struct PlantIo* plant;
  void (*controller_step)(void);  // NOLINT(modernize-redundant-void-arg): this header is C too
  void (*plant_step)(void);       // NOLINT(modernize-redundant-void-arg)
};

/* These end the process if a library cannot be opened. */
void* find_symbol(const char* library, const char* name);
struct Loop open_loop(const char* controller_library, const char* plant_library);

#ifdef __cplusplus
}
#endif

#endif
