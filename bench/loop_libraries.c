#include "bench/loop_libraries.h"

#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

void* find_symbol(const char* library, const char* name) {
  void* handle = dlopen(library, RTLD_NOW);
  void* symbol = handle != NULL ? dlsym(handle, name) : NULL;
  if (symbol == NULL) {
    perror(library);
    _exit(1);
  }
  return symbol;
}

struct Loop open_loop(const char* controller_library, const char* plant_library) {
  struct Loop loop = {find_symbol(controller_library, "controller"), find_symbol(plant_library, "plant"),
                      NULL, NULL};
  *(void**)&loop.controller_step = find_symbol(controller_library, "controller_step");
  *(void**)&loop.plant_step = find_symbol(plant_library, "plant_step");
  return loop;
}
