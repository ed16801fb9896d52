// SYCL's local_accessor.
#pragma once

#include <weft/execution/handler.hpp>

namespace weft::inline WEFT_ABI {

/// An array in each group's shared memory, uninitialised, whose size is chosen at launch. Capture it by
/// value.
template <device_element T, int D = 1>
class local_accessor {
 public:
  using value_type = T;

  local_accessor(const range<D>& shape, handler& h)
      : shape_(shape), offset_(h.reserve_local<T>(detail::checked_size(shape))) {}

  [[nodiscard]] WEFT_FN range<D> get_range() const { return shape_; }
  [[nodiscard]] WEFT_FN std::size_t size() const { return shape_.size(); }

  WEFT_DEVICE_INLINE T* get_pointer() const {
    return reinterpret_cast<T*>(detail::hardware::dynamic_shared() + offset_);
  }
  WEFT_DEVICE_INLINE T* begin() const { return get_pointer(); }
  WEFT_DEVICE_INLINE T* end() const { return get_pointer() + size(); }

  WEFT_DEVICE_INLINE T& operator[](const id<D>& at) const {
    return get_pointer()[detail::linear(at, shape_)];
  }

  /// `a[i]`, `a[i][j]` or `a[i][j][k]`.
  template <std::integral I>
  WEFT_DEVICE_INLINE decltype(auto) operator[](I i) const {
    if constexpr (D == 1) {
      return get_pointer()[i];
    } else if constexpr (D == 2) {
      return get_pointer() + static_cast<std::size_t>(i) * shape_[1];
    } else {
      return plane{get_pointer() + static_cast<std::size_t>(i) * shape_[1] * shape_[2], shape_[2]};
    }
  }

 private:
  struct plane {
    T* first;
    std::size_t row;
    WEFT_DEVICE_INLINE T* operator[](std::size_t j) const { return first + j * row; }
  };

  range<D> shape_;
  std::size_t offset_;
};

}  // namespace weft::inline WEFT_ABI
