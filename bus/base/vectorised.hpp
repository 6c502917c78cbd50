#pragma once

/// GCC compiles such a function for each width of vector, and the loader picks one. The results are the same.
#if defined(__x86_64__) && !defined(__clang__)
#define SILS_VECTORISED [[gnu::target_clones("avx512f", "avx2", "default"), gnu::flatten]]
#else
#define SILS_VECTORISED
#endif
