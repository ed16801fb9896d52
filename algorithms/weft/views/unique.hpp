// views::unique: the first of each run of equal elements.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/views/detail/previous.hpp>
#include <weft/views/elements.hpp>
#include <weft/views/filter.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class V, class Same, class KeyOf>
WEFT_ANYWHERE auto run_heads(const V& view, Same same, KeyOf key_of) {
  return detail::second_members(
      views::filter(detail::with_previous(view, key_of),
                    key_changes<Same, KeyOf, std::true_type>{{}, std::move(same), key_of}));
}

struct make_unique : over_sources {
  template <class V, class Same = std::equal_to<>>
  WEFT_ANYWHERE auto operator()(const V& view, Same same = {}) const {
    static_assert(compares<Same, typename V::reference&>,
                  "weft: the comparison of views::unique must take two elements, and give a bool");
    return detail::run_heads(view, std::move(same), itself{});
  }
};

}  // namespace detail

namespace views {

/// Drops each element that equals the one before it; as `unique(same)`, each for which `same(previous,
/// element)` holds. `same` runs once on each pair of neighbours.
WEFT_CONSTANT detail::flexible_adaptor<detail::make_unique> unique{};

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
