// views::adjacent<N> and views::pairwise: every run of N neighbours.
#pragma once

#include <weft/config/begin.hpp>

#include <array>

#include <weft/pipeline/carry.hpp>
#include <weft/views/detail/windows.hpp>
#include <weft/views/filter.hpp>
#include <weft/views/transform.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class T, std::size_t>
using repeated = T;

/// For each element, yields the window that ends at it, or an empty optional if too few elements came before.
template <class T, class Indices>
struct window_stage;

template <class T, std::size_t... I>
struct window_stage<T, std::index_sequence<I...>> : stage_base<window_stage<T, std::index_sequence<I...>>> {
  static constexpr std::size_t kept = sizeof...(I);
  using carry = std::array<std::optional<T>, kept>;  // the last elements, filled from the back
  using window = tuple<repeated<T, I>..., T>;
  template <class X>
  using value_type = std::optional<window>;
  template <class R>
  using reference = std::optional<window>;

  static WEFT_ANYWHERE carry seed() { return {}; }
  static WEFT_ANYWHERE bool ignores_prefix(const carry& last) { return last[0].has_value(); }

  template <class Site>
  static WEFT_ANYWHERE void absorb(Site /*site*/, carry& last, const T& x) {
    WEFT_UNROLL
    for (std::size_t i = 1; i < kept; ++i) detail::overwrite(last[i - 1], std::move(last[i]));
    last[kept - 1].emplace(x);
  }

  template <class Site>
  static WEFT_ANYWHERE carry join(Site site, carry a, const carry& b) {
    ((b[I] ? absorb(site, a, *b[I]) : void()), ...);
    return a;
  }

  template <class Sweep, class Extend, class Next>
  static WEFT_ANYWHERE void emit(Sweep /*s*/, const carry& last, const T& x, Extend extend, Next& next) {
    std::optional<window> result;
    if (last[0]) result.emplace(*last[I]..., x);
    extend(x);
    next(std::move(result));
  }
};

struct is_present {
  template <class T>
  WEFT_ANYWHERE bool operator()(const std::optional<T>& x) const {
    return x.has_value();
  }
};

struct present_value {
  static constexpr bool is_trivial = true;

  template <class T>
  WEFT_ANYWHERE T operator()(const std::optional<T>& x) const {
    return *x;
  }
};

/// Drops the empty optionals of `view` and unwraps the others.
template <class V>
WEFT_ANYWHERE auto present(const V& view) {
  return views::transform(views::filter(view, is_present{}), present_value{});
}

struct as_tuple {
  static constexpr bool is_trivial = true;

  template <class T>
  WEFT_ANYWHERE tuple<owned_t<T>> operator()(const T& x) const {
    return {x};
  }
};

/// The time to compile a window grows faster than its length.
inline constexpr std::size_t most_adjacent = 128;

template <std::size_t N>
struct make_adjacent;

template <std::size_t N>
struct window_value : present_value {
  /// See engine/gpu/early_cut.hpp: the windows come as well from their stored elements.
  template <class Engine, class Windows>
  static auto from_cut(const Engine& engine, const Windows& windows) {
    return make_adjacent<N>{}(engine.stored(windows.inner().inner().inner()));
  }
};

template <std::size_t N>
struct make_adjacent {
  static_assert(N > 0, "weft: views::adjacent needs at least one element in a window");
  static_assert(
      N <= most_adjacent,
      "weft: views::adjacent makes a tuple of each window, and takes at most 128 elements. For longer "
      "windows use views::slide(n)");

  template <class V>
  WEFT_ANYWHERE auto operator()(const V& view) const {
    if constexpr (N > most_adjacent || (V::traits.indexable && N == 1)) {
      return views::zip(view);
    } else if constexpr (V::traits.indexable) {
      const std::size_t size = view.extent() < N ? 0 : view.extent() - N + 1;
      return windows_view(with_indices<N>(
          [&](auto... i) { return views::zip(view.slice(size == 0 ? 0 : i.value, size)...); }));
    } else if constexpr (N == 1) {
      return views::transform(view, as_tuple{});
    } else {
      using stage = window_stage<typename V::value_type, std::make_index_sequence<N - 1>>;
      return views::transform(views::filter(stage::over(view, {}), is_present{}), window_value<N>{});
    }
  }
};

}  // namespace detail

namespace views {

/// Tuples of N consecutive elements: N - 1 fewer than there are elements, or none. After a filter or a scan
/// the neighbours travel in the carry, so it is still one pass.
template <std::size_t N>
WEFT_CONSTANT detail::adaptor<detail::make_adjacent<N>> adjacent{{}};

/// adjacent<2>
WEFT_CONSTANT detail::adaptor<detail::make_adjacent<2>> pairwise{{}};

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
