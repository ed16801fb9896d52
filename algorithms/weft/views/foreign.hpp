// The source for any other host range: a list, a deque, a std::ranges or range-v3 view, an output iterator.
#pragma once

#include <weft/memory/device_iterator.hpp>
#include <weft/views/view.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class It>
struct value_of {
  using type = std::byte;  // an output iterator has none
};
template <class It>
  requires requires { typename std::iter_value_t<It>; }
struct value_of<It> {
  using type = std::iter_value_t<It>;
};

struct borrowed {};

/// An iterator that cannot jump is walked, which is quick because such a view is read in order, by one
/// thread.
template <class It, class Owner = borrowed>
class foreign_view : public view_interface<foreign_view<It, Owner>> {
 public:
  using value_type = typename value_of<It>::type;
  using reference = std::iter_reference_t<It>;
  using columns = type_list<value_type>;
  // Neighbours in a vector<bool> share a word.
  static constexpr view_traits traits{
      .leaf = true,
      .stages = true,
      .concurrent = jumps<It> && !std::same_as<reference, std::vector<bool>::reference>};

  WEFT_ANYWHERE foreign_view(const It& first, std::size_t size, Owner owner = {})
      : first_(first), walker_(first), size_(size), owner_(std::move(owner)) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const { return size_; }

  template <class Site>
  WEFT_ANYWHERE reference at(Site /*site*/, std::size_t i) const {
    if constexpr (jumps<It>) {
      return *detail::advanced(first_, i);
    } else {
      return *walk_to(i);
    }
  }

  [[nodiscard]] WEFT_ANYWHERE foreign_view slice(std::size_t first, std::size_t count) const {
    if constexpr (jumps<It>) {
      return {detail::advanced(first_, first), count, owner_};
    } else {
      return {walk_to(first), count, owner_};
    }
  }

 private:
  WEFT_ANYWHERE It& walk_to(std::size_t i) const {
    if constexpr (std::bidirectional_iterator<It>) {
      for (; walked_ > i; --walked_) --walker_;
    } else if (i < walked_) {
      walker_ = first_;
      walked_ = 0;
    }
    for (; walked_ < i; ++walked_) ++walker_;
    return walker_;
  }

  It first_;
  mutable It walker_;
  mutable std::size_t walked_ = 0;
  std::size_t size_;
  Owner owner_;
};

template <class V>
concept foreign = instance_of<V, foreign_view>;

/// Refuses a foreign range or iterator with device memory beneath it, as far down as `base()` shows.
template <class X>
WEFT_ANYWHERE void require_host_beneath(const X& x) {
  static_assert(
      !instance_of<X, device_iterator> && !requires { requires device_range<const X>; } &&
          !requires { requires X::traits.on_device; },
      "weft: only the host can run another library's view or iterator, and this one reads device "
      "memory. Use weft::views, or copy the data with to_host()");
  const void* address = nullptr;
  if constexpr (std::is_pointer_v<X>) {
    address = x;
  } else if constexpr (std::ranges::contiguous_range<const X>) {
    address = detail::data_of(x);
  } else if constexpr (requires { x.base(); }) {
    detail::require_host_beneath(x.base());
  }
  if constexpr (config::has_gpu && !config::device_pass) {
    if (address != nullptr && runtime::locate(address) == memory_kind::device) {
      detail::refuse_argument(
          "views::all",
          "only the host can run another library's view or iterator, and this one reads device memory");
    }
  }
}

}  // namespace weft::inline WEFT_ABI::detail
