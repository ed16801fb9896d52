// The arg-min reduction behind min_element, max_element and minmax_element. It keeps a (key, position) pair
// for each kind of extremum that the call wants.
#pragma once

#include <weft/pipeline/sink.hpp>
#include <weft/support/maybe.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Which of two elements an extremum keeps. It takes the later one if the comparison returns Expected. That
/// comparison is `comp(later, earlier)` if LaterFirst, and otherwise `comp(earlier, later)`.
template <bool LaterFirst, bool Expected>
struct extremum_kind {
  template <class Site, class Comp, class Key>
  static WEFT_ANYWHERE bool takes_later(Site site, Comp& comp, const Key& earlier, const Key& later) {
    return detail::invoke_r<bool>(site, comp, LaterFirst ? later : earlier, LaterFirst ? earlier : later) ==
           Expected;
  }
};
using first_min = extremum_kind<true, true>;
using first_max = extremum_kind<false, true>;
using last_max = extremum_kind<true, false>;

template <class Key, class Kind>
struct extremum {
  Key key;
  std::size_t position;
};

/// Returns `f(extremum)` if there is one extremum, and the std::pair of both results if there are two.
template <class Extrema, class F>
WEFT_ANYWHERE auto map_extrema(const Extrema& found, const F& f) {
  if constexpr (std::tuple_size_v<Extrema> == 1) {
    return f(weft::get<0>(found));
  } else {
    return std::make_pair(f(weft::get<0>(found)), f(weft::get<1>(found)));
  }
}

/// Gives the positions if Positions, and otherwise the extrema themselves, if there are any.
template <bool Positions, class Key, class Comp, class... Kind>
struct arg_min_sink : sink_base {
  using extrema = tuple<extremum<Key, Kind>...>;
  using function_type = Comp;
  static constexpr bool builtin =
      std::is_arithmetic_v<Key> &&
      (operator_of<Comp, std::less, Key> || operator_of<Comp, std::greater, Key> ||
       std::same_as<Comp, std::ranges::less> || std::same_as<Comp, std::ranges::greater>);

  /// Positions count from the start of the carry's own run.
  struct carry {
    maybe<extrema> best;
    std::size_t count = 0;
  };

  box<Comp> comp;

  static WEFT_ANYWHERE carry seed() { return {}; }

  template <class Site, class X>
  WEFT_ANYWHERE void absorb(Site site, carry& run, const X& x) const {
    append(site, run, extrema{extremum<Key, Kind>{x, 0}...}, 1);
  }
  template <class Site>
  WEFT_ANYWHERE carry join(Site site, carry a, const carry& b) const {
    if (b.best) append(site, a, *b.best, b.count);
    return a;
  }

  /// The CPU's quicker way. Few runs of numbers hold a new extremum, so each is first tested by a loop that
  /// vectorises.
  WEFT_ANYWHERE void absorb_array(carry& total, const Key* keys, std::size_t count) const
    requires builtin
  {
    constexpr std::size_t run = 32;
    carry own = total;
    for (std::size_t first = 0; first < count; first += run) {
      const std::size_t size = min(run, count - first);
      if (size == run && own.best && !improves<run>(*own.best, keys + first)) {
        own.count += run;
        continue;
      }
      for (std::size_t i = 0; i < size; ++i) absorb(on_host{}, own, keys[first + i]);
    }
    total = own;
  }

  template <class Site>
  static WEFT_ANYWHERE auto result(Site /*site*/, carry all) {
    if constexpr (Positions) {
      const auto position_of = [](const auto& kept) { return kept.position; };
      using positions = decltype(detail::map_extrema(*all.best, position_of));
      return all.best ? detail::map_extrema(*all.best, position_of) : positions{};
    } else {
      return std::move(all.best);
    }
  }

 private:
  // Extends `run` by `count` elements, whose own extrema are `later`.
  template <class Site>
  WEFT_ANYWHERE void append(Site site, carry& run, const extrema& later, std::size_t count) const {
    if (run.best) {
      with_indices<sizeof...(Kind)>([&](auto... i) {
        (keep_better<Kind>(site, weft::get<i.value>(*run.best), weft::get<i.value>(later), run.count), ...);
      });
    } else {
      run.best.emplace(later);
    }
    run.count += count;
  }

  template <class Which, class Site, class Extremum>
  WEFT_ANYWHERE void keep_better(Site site, Extremum& kept, const Extremum& later, std::size_t start) const {
    if (Which::takes_later(site, *comp, kept.key, later.key))
      detail::overwrite(kept, Extremum{later.key, start + later.position});
  }

  template <std::size_t Count>
  WEFT_ANYWHERE bool improves(const extrema& best, const Key* keys) const {
    unsigned any = 0;
    WEFT_UNROLL_HOST(1)
    for (std::size_t k = 0; k < Count; ++k) {
      with_indices<sizeof...(Kind)>([&](auto... i) {
        ((any |= Kind::takes_later(on_host{}, *comp, weft::get<i.value>(best).key, keys[k]) ? ~0U : 0U), ...);
      });
    }
    return any != 0;
  }
};

}  // namespace weft::inline WEFT_ABI::detail
