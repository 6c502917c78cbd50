/* The code that sils adds to a firmware finds its link here. */
#ifndef SILS_OWN_LINK_H
#define SILS_OWN_LINK_H

#include "link.h"

extern struct sils_link sils_link __attribute__((visibility("hidden")));

/* For 32 bits, GCC finds a global through a further function, which would cost as much as a whole hook. */
static inline struct sils_link* own_link(void) {
#ifdef __i386__
  struct sils_link* link = 0;
  __asm__(
      "call 1f\n"
      "1: pop %0\n"
      "add $sils_link - 1b, %0"
      : "=r"(link));
  return link;
#else
  return &sils_link;
#endif
}

#endif
