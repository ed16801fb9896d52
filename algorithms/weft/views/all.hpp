// Turns whatever the user has into a view: a container, a pair of iterators, another library's view.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/views/detail/foreign.hpp>
#include <weft/views/detail/iterator.hpp>

namespace weft::inline WEFT_ABI {

/// A pair of iterators as a range. Range forms return one for the part of the output that they wrote.
template <std::input_or_output_iterator It>
class subrange : public std::ranges::view_base {
 public:
  subrange() = default;
  WEFT_ANYWHERE subrange(It first, It last) : first_(first), last_(last) {
    if constexpr (detail::random_access<It>)
      static_cast<void>(detail::length(last - first).checked("subrange"));
  }

  [[nodiscard]] WEFT_ANYWHERE It begin() const { return first_; }
  [[nodiscard]] WEFT_ANYWHERE It end() const { return last_; }
  [[nodiscard]] WEFT_ANYWHERE bool empty() const { return first_ == last_; }
  [[nodiscard]] WEFT_ANYWHERE std::size_t size() const {
    return static_cast<std::size_t>(detail::distance_between(first_, last_));
  }
  WEFT_ANYWHERE decltype(auto) operator[](std::size_t i) const
    requires detail::random_access<It>
  {
    return *detail::advanced(first_, i);
  }

 private:
  It first_{}, last_{};
};

/// What an algorithm or a view can read: a weft view, or a range. Single-pass ranges satisfy this too, so
/// that a static_assert can explain why they are refused.
template <class R>
concept source = detail::pipeline<std::remove_cvref_t<R>> || detail::instance_of<R, subrange> ||
                 detail::grouping<R> || std::ranges::input_range<R> || detail::wide_range<R>;

namespace detail {

/// A Thrust or libcu++ iterator that reads no host data, so a GPU call need not copy anything for it.
template <class It>
concept needs_no_staging = random_access<It> && detail::reach_of<It>() != reach::host;

/// A view of the `count` elements from `first`. Making it reads none of them.
template <class It>
WEFT_ANYWHERE auto view_at(It first, std::size_t count) {
  if constexpr (instance_of<It, view_iterator>) {
    return first.rest(count);
  } else if constexpr (instance_of<It, device_iterator>) {
    return span_view<std::remove_pointer_t<decltype(first.get())>, space::device>(first.get(), count);
  } else if constexpr (wraps_pointer<It>) {
    auto* data = detail::pointer_in(first);
    return span_view<std::remove_pointer_t<decltype(data)>,
                     of_gpu_system<It> ? space::device : space::unknown>(data, count);
  } else if constexpr (std::contiguous_iterator<It>) {
    using element = std::remove_reference_t<std::iter_reference_t<It>>;
    return span_view<element, space::unknown>(std::to_address(first), count);
  } else if constexpr (needs_no_staging<It>) {
    constexpr bool on_gpu = detail::reach_of<It>() == reach::gpu;
    return iterator_view<It, typename value_of<It>::type, on_gpu>(first, count);
  } else {
    detail::require_host_beneath(first);
    return foreign_view<It>(first, count);
  }
}

template <class It>
constexpr void require_multi_pass() {
  static_assert(multi_pass<It>,
                "weft: this range can be read only once, and an algorithm needs its size first. Copy it "
                "into a std::vector");
}

template <class It>
WEFT_ANYWHERE auto view_between(const char* call, It first, It last) {
  require_multi_pass<It>();
  return detail::view_at(first, length(detail::distance_between(first, last)).checked(call));
}

/// A range that owns its elements. The signs are an allocator, or that a const range has const elements.
template <class R>
concept container =
    !std::ranges::enable_view<R> && !std::ranges::enable_borrowed_range<R> &&
    (requires { typename R::allocator_type; } ||
     requires { requires !std::same_as<std::ranges::range_reference_t<R>, std::ranges::range_reference_t<const R>>; });

template <class R>
concept standard_allocation =
    std::same_as<typename R::allocator_type, std::allocator<typename R::value_type>>;

/// Detects an infinite range-v3 view by its base class, whose argument is the cardinality: `infinite` is -3.
template <template <auto> class Base, auto Cardinality>
  requires std::is_enum_v<decltype(Cardinality)> && std::is_empty_v<Base<Cardinality>>
std::bool_constant<static_cast<std::ptrdiff_t>(Cardinality) == -3> has_no_end(const Base<Cardinality>*);

template <class R>
concept endless = std::same_as<std::ranges::sentinel_t<R>, std::unreachable_sentinel_t> ||
                  requires(R* range) { requires decltype(detail::has_no_end(range))::value; };

template <class R, class Owner>
WEFT_ANYWHERE auto foreign_range(R& range, Owner owner) {
  require_multi_pass<std::ranges::iterator_t<R>>();
  static_assert(
      !endless<R>,
      "weft: this range has no end. Give it one, or use weft::views::enumerate or views::iota(a, b)");
  detail::require_host_beneath(range);
  const auto size = detail::size_of(range);
  return foreign_view<std::ranges::iterator_t<R>, Owner>(detail::begin_of(range), size, std::move(owner));
}

}  // namespace detail

namespace views {

/// A view of all of `range`, which it borrows. Another library's view is kept alive if it is an rvalue.
template <source R>
WEFT_ANYWHERE auto all(R&& range) {
  using plain = std::remove_cvref_t<R>;
  if constexpr (detail::pipeline<plain>) {
    return plain(range);
  } else if constexpr (detail::grouping<R>) {
    return range.spans();
  } else if constexpr (detail::instance_of<R, subrange>) {
    return detail::view_at(range.begin(), range.size());
  } else if constexpr (detail::wide_range<R>) {
    const auto kept = std::make_shared<plain>(std::forward<R>(range));
    return detail::foreign_view(kept->begin(), static_cast<std::size_t>(kept->size()), kept);
  } else if constexpr (!std::is_lvalue_reference_v<R> && detail::container<plain>) {
    static_assert(
        detail::never<R>,
        "weft: a view borrows its elements, and this container is about to die. Name it in a variable");
  } else if constexpr (!std::is_lvalue_reference_v<R> && !std::ranges::borrowed_range<R>) {
    const auto kept = std::make_shared<plain>(std::forward<R>(range));
    return detail::foreign_range(*kept, kept);
  } else if constexpr (std::ranges::contiguous_range<R&> && detail::flat_range<R&> &&
                       detail::standard_allocation<plain>) {
    using element = std::remove_reference_t<std::ranges::range_reference_t<R&>>;
    return detail::span_view<element, detail::space::host>(detail::data_of(range), detail::size_of(range));
  } else if constexpr (detail::flat_range<R&> || detail::needs_no_staging<std::ranges::iterator_t<R&>>) {
    return detail::view_at(detail::begin_of(range), detail::size_of(range));
  } else {
    return detail::foreign_range(range, detail::borrowed{});
  }
}

}  // namespace views

namespace detail {

/// A range-v3 view that borrows, though std does not know it. One that owns its elements is not copyable.
template <class R>
concept range_v3_view = std::copyable<R> && requires(R* range) { detail::has_no_end(range); };

/// The begin iterator from which a call forms the iterators that it returns. R is the type of the call's
/// argument, so that a temporary gives std::ranges::dangling, as it does in std.
template <class R>
WEFT_ANYWHERE auto start_of(R& range) {
  if constexpr (grouping<R>) {
    return views::all(range).begin();
  } else if constexpr (std::is_lvalue_reference_v<R> || std::ranges::borrowed_range<R> ||
                       range_v3_view<std::remove_cvref_t<R>>) {
    return detail::begin_of(range);
  } else {
    return std::ranges::dangling{};
  }
}

/// This is a struct because nvcc 12.4 expands an alias of this decltype to the wrong expression.
template <class R>
struct view_of_range {};
template <class R>
  requires source<R&>
struct view_of_range<R> {
  using type = decltype(views::all(std::declval<R&>()));
};
template <class R>
using view_t = typename view_of_range<R>::type;
template <class R>
using value_t = typename view_t<R>::value_type;
template <class R>
using reference_t = typename view_t<R>::reference;

}  // namespace detail
}  // namespace weft::inline WEFT_ABI

namespace std::ranges {
template <class It>
inline constexpr bool enable_borrowed_range<weft::subrange<It>> = true;
}  // namespace std::ranges

// range-v3 has a trait of its own. Declaring it here would break a program whose `ranges` is an alias.
#if defined(RANGES_V3_RANGE_FWD_HPP)
template <weft::detail::pipeline V>
inline constexpr bool ranges::enable_borrowed_range<V> = V::traits.indexable;
template <class It>
inline constexpr bool ranges::enable_borrowed_range<weft::subrange<It>> = true;
#endif

#include <weft/config/end.hpp>
