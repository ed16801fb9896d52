// An array on the heap, which is the CPU's scratch memory.
#pragma once

#include <weft/stream/trace.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Default-initialised, so numbers are not zeroed, and their pages are first touched by the threads that fill
/// them.
template <class T>
class heap_array {
 public:
  explicit heap_array(std::size_t size) : data_(size == 0 ? nullptr : new T[size]) {
    call_trace::add(&call_costs::scratch, size * sizeof(T));
  }
  heap_array(heap_array&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}
  ~heap_array() { delete[] data_; }

  [[nodiscard]] T* data() const { return data_; }
  T& operator[](std::size_t i) const { return data_[i]; }

 private:
  T* data_;
};

}  // namespace weft::inline WEFT_ABI::detail
