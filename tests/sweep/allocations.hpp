// Counts allocations, and makes them fail on request: a GPU call's through a memory resource, and the CPU's
// through operator new.
#pragma once

#include <atomic>
#include <climits>

#include <weft/weft.hpp>

namespace test {

struct allocations {
  static inline std::atomic<long> live{0}, allowed{LONG_MAX};

  static void take() {
    if (allowed-- <= 0) throw std::bad_alloc();
    ++live;
  }

  /// While it lives, all allocations after the first `count` fail.
  struct limit {
    explicit limit(long count) { allowed = count; }
    limit(const limit&) = delete;
    limit& operator=(const limit&) = delete;
    ~limit() { allowed = LONG_MAX; }
  };

  static void* allocate(std::size_t bytes, weft::native_stream /*stream*/) {
    take();
    return weft::malloc_device(bytes, weft::queue::default_queue());
  }
  static void deallocate(void* p, std::size_t /*bytes*/, weft::native_stream /*stream*/) {
    --live;
    weft::free(p, weft::queue::default_queue());
  }
};

}  // namespace test
