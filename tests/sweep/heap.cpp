// Under the cpu back end, the heap is what a call allocates from.
#include <cstdlib>

#include "allocations.hpp"

// NOLINTBEGIN(misc-new-delete-overloads): the other forms call these
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  test::allocations::take();
  const auto unit = static_cast<std::size_t>(alignment);
  void* p = std::aligned_alloc(unit, (bytes / unit + 1) * unit);
  if (p == nullptr) throw std::bad_alloc();
  return p;
}
void* operator new(std::size_t bytes) {
  return operator new(bytes, std::align_val_t{alignof(std::max_align_t)});
}

void operator delete(void* p) noexcept {
  if (p != nullptr) --test::allocations::live;
  std::free(p);
}
void operator delete(void* p, std::size_t /*bytes*/) noexcept { operator delete(p); }
void operator delete(void* p, std::align_val_t /*alignment*/) noexcept { operator delete(p); }
void operator delete(void* p, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
  operator delete(p);
}
// NOLINTEND(misc-new-delete-overloads)
