/* Integer helpers. Callers pass widened 16-bit quantities or sums known to fit in 32 bits. */
#ifndef FIXED_MATH_H
#define FIXED_MATH_H

#include <stdint.h>

static inline int32_t Math_Min(int32_t a, int32_t b) { return a < b ? a : b; }

static inline int32_t Math_Max(int32_t a, int32_t b) { return a > b ? a : b; }

static inline int32_t Math_Clamp(int32_t value, int32_t low, int32_t high) {
  return Math_Min(Math_Max(value, low), high);
}

static inline int32_t Math_Distance(int32_t a, int32_t b) { return a > b ? a - b : b - a; }

#endif
