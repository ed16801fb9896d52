// A grouping that must index its sources, over sources that have to be stored first.
#pragma once

#include <weft/views/detail/grouping.hpp>
#include <weft/views/detail/lookup.hpp>

namespace weft::inline WEFT_ABI::detail {

/// `follow(make(sources...))`, for after_cuts.
template <class Make, class Follow>
struct made_and_followed {
  Make make;
  Follow follow;

  template <class... V>
  WEFT_ANYWHERE auto operator()(const V&... source) const {
    return follow(make(source...));
  }
};

/// The groups that `make(sources...)` gives once the sources can be indexed.
template <class Make, class... V>
struct cut_groups : grouping_base {
  using model = std::invoke_result_t<const Make&, decltype(detail::once_indexed(std::declval<V>()))...>;
  using element = typename model::element;
  static constexpr bool may_be_empty = model::may_be_empty, may_have_no_width = model::may_have_no_width;

  Make make;
  tuple<V...> sources;

  template <class A, class Op, class... Init>
  auto totals(Op op, Init... init) const {
    return followed_by([op, init...](const auto& groups) { return groups.template totals<A>(op, init...); });
  }
  [[nodiscard]] auto sizes() const {
    return followed_by([](const auto& groups) { return groups.sizes(); });
  }
  [[nodiscard]] auto joined() const {
    return followed_by([](const auto& groups) { return groups.joined(); });
  }
  [[nodiscard]] auto numbered() const {
    return followed_by([](const auto& groups) { return groups.numbered(); });
  }
  [[nodiscard]] auto spans() const {
    require_contiguous<std::tuple_element_t<0, tuple<V...>>>();
    return followed_by([](const auto& groups) { return groups.spans(); });
  }

  template <class Map>
  auto counted(Map& map) const {
    return with_sources([&](const auto&... source) { return make(map.indexed(source)...).counted(map); });
  }
  [[nodiscard]] std::size_t most_stored() const { return most_elements(weft::get<0>(sources)); }

 private:
  template <class F>
  auto with_sources(const F& f) const {
    return with_indices<sizeof...(V)>([&](auto... i) { return f(weft::get<i.value>(sources)...); });
  }

  template <class Follow>
  auto followed_by(Follow follow) const {
    using both = made_and_followed<Make, Follow>;
    return with_sources(
        [&](const auto&... source) { return after_cuts<both, V...>(both{make, follow}, source...); });
  }
};

template <class Make, class... V>
WEFT_ANYWHERE auto groups_over_indexed(const Make& make, const V&... source) {
  if constexpr ((V::traits.indexable && ...)) {
    return make(source...);
  } else {
    return cut_groups<Make, V...>{{}, make, {source...}};
  }
}

}  // namespace weft::inline WEFT_ABI::detail
