// The source for an iterator that a kernel can dereference, as Thrust's and libcu++'s are.
#pragma once

#include <weft/memory/thrust_functions.hpp>
#include <weft/views/detail/span.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The elements `it[i]`, read and written on the processor that runs the call. They are never copied to the
/// device, and their addresses are not checked for overlaps.
template <class It, class Value, bool OnDevice = false>
class iterator_view : public leaf_view<iterator_view<It, Value, OnDevice>, Value> {
  using element = decltype(detail::unwrapped(std::declval<It&>()[0]));

 public:
  /// A read-only element is returned by value, since it may lie in the iterator, which dies with the view.
  using reference = std::conditional_t<std::is_rvalue_reference_v<element> ||
                                           std::is_const_v<std::remove_reference_t<element>>,
                                       Value, element>;
  static constexpr view_traits traits{.leaf = true, .on_device = OnDevice};

  WEFT_ANYWHERE iterator_view(const It& it, std::size_t size, std::size_t first = 0)
      : iterator_view::leaf_view(size), it_(it), first_(first) {}

  template <class Site>
  WEFT_ANYWHERE reference at(Site /*site*/, std::size_t i) const {
    if constexpr (drops_host_calls && std::is_base_of_v<on_device, Site>) dereference<It>::require();
    return detail::unwrapped((*it_)[static_cast<std::ptrdiff_t>(first_ + i)]);
  }
  [[nodiscard]] WEFT_ANYWHERE iterator_view slice(std::size_t first, std::size_t count) const {
    return {*it_, count, first_ + first};
  }

 private:
  box<It> it_;
  std::size_t first_;
};

}  // namespace weft::inline WEFT_ABI::detail
