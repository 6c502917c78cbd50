/* The record of failed OS calls, which ErrorHook keeps for diagnosis (WIP-014). */
#ifndef OS_ERRORS_H
#define OS_ERRORS_H

#include <stdbool.h>
#include <stdint.h>

/* Only the first error is kept, since later errors often follow from it. */
typedef struct {
  bool occurred;
  uint8_t status;
  uint8_t service;
} OsErrorLog;

extern OsErrorLog os_error_log;

#endif
