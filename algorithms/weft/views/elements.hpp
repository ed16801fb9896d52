// views::elements, views::keys and views::values: one member of each tuple or pair.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/views/transform.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <std::size_t I>
struct member : composite {
  static constexpr bool keeps_references = true;

  template <class V>
  using value_for = owned_t<std::tuple_element_t<I, typename V::value_type>>;

  template <class Site, tuple_like X>
  WEFT_ANYWHERE auto operator()(Site /*site*/, X&& x) const
      -> member_reference_t<decltype(get<I>(std::forward<X>(x)))> {
    return get<I>(std::forward<X>(x));
  }

  /// When the source is a zip, only branch I counts for the overlap check.
  template <class V, class F>
    requires requires(const V& view) { view.template branch<I>(); }
  static void touch(const V& view, const element_access& at, F& f) {
    view.template branch<I>().touch(at, f);
  }
};

template <std::size_t I>
struct make_elements {
  template <class V>
  WEFT_ANYWHERE auto operator()(const V& view) const {
    static_assert(callable<member<I>, typename V::reference>,
                  "weft: views::elements, keys and values need tuples or pairs with such a member");
    return transform_view<V, member<I>>(view, {});
  }
};

/// Takes the element out of each (tag, element), where an earlier view added the tag, such as an index.
template <class V>
WEFT_ANYWHERE auto second_members(const V& view) {
  return make_elements<1>{}(view);
}

}  // namespace detail

namespace views {

/// Member I of each element. Writable if that member is.
template <std::size_t I>
WEFT_CONSTANT detail::adaptor<detail::make_elements<I>> elements{{}};

WEFT_CONSTANT detail::adaptor<detail::make_elements<0>> keys{{}};
WEFT_CONSTANT detail::adaptor<detail::make_elements<1>> values{{}};

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
