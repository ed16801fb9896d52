// CPU threads, which `par` uses under every back end.
#pragma once

#include <cstddef>

#include <weft/config/compiler.hpp>

#if WEFT_OPENMP
#include <omp.h>

#include <weft/backend/cpu/stand_in.hpp>
#endif

namespace weft::inline WEFT_ABI::detail {

#if WEFT_OPENMP
/// The threads that a call from here can have: inside a parallel region only one, unless regions may nest.
inline int cpu_threads() {
  if (stand_in::is_busy()) return 1;
  return omp_get_active_level() < omp_get_max_active_levels() ? omp_get_max_threads() : 1;
}

/// Runs `work()`, which must not throw, on up to `threads` threads at once.
template <class Work>
void on_cpu_threads(int threads, const Work& work) {
  const auto region = [&](int team) {
#pragma omp parallel num_threads(team)
    work();
  };
  if (!stand_in::is_needed()) return region(threads);
  if (threads == 1) return work();
  stand_in::beside([&] { region(threads - 1); }, work);
}
#else
inline int cpu_threads() { return 1; }

template <class Work>
void on_cpu_threads(int /*threads*/, const Work& work) {
  work();
}
#endif

/// Makes this thread take the page faults of storage that holds no objects yet.
inline void touch_pages([[maybe_unused]] volatile std::byte* first, [[maybe_unused]] std::size_t bytes) {
#if !defined(WEFT_ADDRESS_SANITIZER)  // the sanitizer may poison a vector's spare capacity
  for (std::size_t i = 0; i < bytes; i += 4096) first[i] = std::byte{0};
#endif
}

}  // namespace weft::inline WEFT_ABI::detail
