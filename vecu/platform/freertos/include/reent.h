/* With configUSE_NEWLIB_REENTRANT, the kernel keeps this state of newlib for each task. The PC's C library
   does not use it. */
#ifndef SILS_REENT_H
#define SILS_REENT_H

/* Firmware relies on getting static_assert from this header, as it does with newlib-nano. */
#include <assert.h>
#include <stddef.h>

struct _reent {
  int _errno;
};

#ifdef __cplusplus
extern "C" {
#endif
extern struct _reent* _impure_ptr;
#ifdef __cplusplus
}
#endif

#define _REENT _impure_ptr
#define _REENT_INIT_PTR(state) ((void)((state)->_errno = 0))
#define _reclaim_reent(state) ((void)(state))

#endif
