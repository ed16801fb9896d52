// Sources that read no memory: consecutive integers, and one value over and over.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/views/detail/span.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Tags the iota that enumerate makes, so that a call across MPI ranks can offset it on each rank.
struct numbering {};

template <class T, class Mark = void>
class iota_view : public leaf_view<iota_view<T, Mark>, T> {
 public:
  using columns = type_list<>;

  WEFT_ANYWHERE iota_view(T first, std::size_t size) : iota_view::leaf_view(size), first_(first) {}

  template <class Site>
  WEFT_ANYWHERE T at(Site /*site*/, std::size_t i) const {
    return static_cast<T>(static_cast<word>(first_) + i);
  }
  [[nodiscard]] WEFT_ANYWHERE iota_view slice(std::size_t first, std::size_t count) const {
    return {at(on_host{}, first), count};
  }

 private:
  using word = std::conditional_t<(sizeof(T) > 8), wide_unsigned, std::size_t>;

  T first_;
};

template <class T>
class repeat_view : public leaf_view<repeat_view<T>, T> {
 public:
  using columns = type_list<>;

  WEFT_ANYWHERE repeat_view(T value, std::size_t size)
      : repeat_view::leaf_view(size), value_(std::move(value)) {}

  template <class Site>
  WEFT_ANYWHERE T at(Site /*site*/, std::size_t /*i*/) const {
    return *value_;
  }
  [[nodiscard]] WEFT_ANYWHERE repeat_view slice(std::size_t /*first*/, std::size_t count) const {
    return {*value_, count};
  }

 private:
  box<T> value_;
};

}  // namespace detail

namespace views {

/// The integers from `first` up to but not including `last`, in their common type.
/// Throws std::invalid_argument if `last` is less than `first`.
template <std::integral A, std::integral B>
WEFT_ANYWHERE auto iota(A first, B last) {
  using T = std::common_type_t<A, B>;
  if (detail::is_less(last, first))
    detail::refuse_argument("views::iota", "the length is negative: last < first");
  if (std::is_unsigned_v<T> && detail::is_negative(first)) {
    detail::refuse_argument("views::iota",
                            "first is negative, but the type of last makes the elements unsigned");
  }
  using word = detail::wrapping_t<decltype(first + last + std::size_t{0})>;
  const word size = static_cast<word>(last) - static_cast<word>(first);
  if (size > PTRDIFF_MAX) detail::refuse_argument("views::iota", "there are more than 2^63 - 1 elements");
  return detail::iota_view<T>(static_cast<T>(first), static_cast<std::size_t>(size));
}

/// `count` times `value`. Throws std::invalid_argument if `count` is negative.
template <std::copy_constructible T>
WEFT_ANYWHERE auto repeat(T value, detail::length count) {
  return detail::repeat_view<T>(std::move(value), count.checked("views::repeat"));
}

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
