// CPU threads, which `par` uses under every back end.
#pragma once

#include <weft/config/compiler.hpp>

#if WEFT_OPENMP
#include <omp.h>
#endif

namespace weft::inline WEFT_ABI::detail {

#if WEFT_OPENMP
inline int cpu_threads() { return omp_get_max_threads(); }

/// Runs `work()`, which must not throw, on up to `threads` threads at once.
template <class Work>
void on_cpu_threads(int threads, const Work& work) {
#pragma omp parallel num_threads(threads)
  work();
}
#else
inline int cpu_threads() { return 1; }

template <class Work>
void on_cpu_threads(int /*threads*/, const Work& work) {
  work();
}
#endif

}  // namespace weft::inline WEFT_ABI::detail
