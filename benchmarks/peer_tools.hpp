// What the Thrust and CUB spellings of the jobs share.
#pragma once

#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>

#include "harness.hpp"

namespace bench::peer {

/// Hands out the scratch from its start, and again from there once all of it is back.
struct scratch_allocator {
  using value_type = char;

  std::size_t used = 0;
  int blocks = 0;

  char* allocate(std::ptrdiff_t bytes) {
    char* block = static_cast<char*>(peer_scratch().data) + used;
    used += (static_cast<std::size_t>(bytes) + 255) / 256 * 256;
    ++blocks;
    if (used > peer_scratch().bytes) throw std::bad_alloc();
    return block;
  }
  void deallocate(char* /*block*/, std::size_t /*bytes*/) {
    if (--blocks == 0) used = 0;
  }
};

inline auto policy() {
  static scratch_allocator allocator;
  return thrust::cuda::par_nosync(allocator);
}

template <class T>
int count(const array<T>& a) {
  return static_cast<int>(a.size());
}

inline const thrust::counting_iterator<u32> positions(0);

}  // namespace bench::peer
