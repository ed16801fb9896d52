// The source for any other host range: a list, a deque, a std::ranges or range-v3 view, an output iterator.
#pragma once

#include <vector>

#include <weft/views/detail/span.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Indexes a range without random access, such as a list. Reading in order costs one step per element. Once
/// it has had to jump backwards it saves every `gap`-th iterator, so that reading in any order still takes
/// linear time. Device code has no vector to save them in.
template <class It>
class walker {
 public:
  WEFT_ANYWHERE explicit walker(const It& first) : first_(first), here_(first) {}

  WEFT_ANYWHERE It& at(std::size_t i) {
    if constexpr (keeps_checkpoints) {
      if (i < position_ ? !steps_back || position_ - i > gap : i - position_ > gap && !checkpoints_.empty())
        go_near(i);
    }
    if constexpr (steps_back) {
      for (; position_ > i; --position_) --here_;
    } else if (i < position_) {
      here_ = first_;
      position_ = 0;
    }
    for (; position_ < i; ++position_) ++here_;
    return here_;
  }

 private:
  static constexpr bool steps_back = std::bidirectional_iterator<It>;
  static constexpr bool keeps_checkpoints = multi_pass<It> && !config::device_pass;
  static constexpr std::size_t gap = 8;

  void go_near(std::size_t i) {
    if (checkpoints_.empty()) checkpoints_.push_back(first_);
    while (checkpoints_.size() <= i / gap) checkpoints_.push_back(detail::advanced(checkpoints_.back(), gap));
    here_ = checkpoints_[i / gap];
    position_ = i / gap * gap;
  }

  It first_, here_;
  std::size_t position_ = 0;
  std::conditional_t<keeps_checkpoints, std::vector<It>, type_list<>> checkpoints_;
};

/// A random-access iterator needs no state.
template <random_access It>
class walker<It> {
 public:
  WEFT_ANYWHERE explicit walker(It first) : first_(std::move(first)) {}

  [[nodiscard]] WEFT_ANYWHERE It at(std::size_t i) const { return detail::advanced(first_, i); }

 private:
  It first_;
};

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

template <class Adaptor>
concept over_array = std::contiguous_iterator<typename Adaptor::iterator_type>;

/// Without random access the view remembers its last position, so only one thread may read it.
template <class It, class Owner = borrowed>
class foreign_view : public leaf_view<foreign_view<It, Owner>, typename value_of<It>::type> {
 public:
  using reference = std::iter_reference_t<It>;
  static constexpr view_traits traits{
      .leaf = true, .may_read_host = true, .concurrent = random_access<It> && !refers_to_bits<reference>};

  WEFT_ANYWHERE foreign_view(const It& first, std::size_t size, Owner owner = {})
      : foreign_view::leaf_view(size), walker_(first), owner_(std::move(owner)) {}

  template <class Site>
  WEFT_ANYWHERE reference at(Site /*site*/, std::size_t i) const {
    return *walker_.at(i);
  }

  [[nodiscard]] WEFT_ANYWHERE foreign_view slice(std::size_t first, std::size_t count) const {
    return {walker_.at(first), count, owner_};
  }
  /// The same elements, without a share in their owner.
  [[nodiscard]] foreign_view<It> borrow() const { return {walker_.at(0), this->extent()}; }

  template <class F>
  void touch(const element_access& at, F& f) const {
    if constexpr (instance_of<It, std::reverse_iterator> && over_array<It>) {
      detail::touch_array(std::to_address(walker_.at(0).base()), at.through(SIZE_MAX, SIZE_MAX), f);
    } else if constexpr (instance_of<It, std::move_iterator> && over_array<It>) {
      detail::touch_array(std::to_address(walker_.at(0).base()), at, f);
    } else if constexpr (std::contiguous_iterator<It>) {
      detail::touch_array(std::to_address(walker_.at(0)), at, f);
    } else {
      f(footprint{});
    }
  }

 private:
  mutable walker<It> walker_;
  Owner owner_;
};

template <class V>
concept foreign = instance_of<V, foreign_view>;

/// Refuses another library's range or iterator if it wraps device memory, as far as `base()` can be followed.
template <class X>
WEFT_ANYWHERE void require_host_beneath(const X& x) {
  static_assert(
      !instance_of<X, device_iterator> && !of_gpu_system<X> &&
          !requires { requires device_range<const X>; } && !requires { requires X::traits.on_device; },
      "weft: only the host can run another library's view or iterator, and this one reads device "
      "memory. Use weft::views, or copy the data with to_host()");
  const void* address = nullptr;
  if constexpr (std::is_pointer_v<X>) {
    address = x;
  } else if constexpr (std::ranges::contiguous_range<const X>) {
    address = detail::data_of(x);
  } else if constexpr (requires { x.base(); }) {
    detail::require_host_beneath(x.base());
  } else if constexpr (requires { x.get_iterator_tuple(); }) {  // Thrust's zip
    detail::require_host_beneath(get<0>(x.get_iterator_tuple()));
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
