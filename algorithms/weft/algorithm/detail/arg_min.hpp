// The arg-min reduction behind min_element, max_element and minmax_element. It reduces (key, position) pairs,
// and keeps one pair for each kind of extremum that the call wants.
#pragma once

#include <weft/algorithm/detail/searching.hpp>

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
  template <class Site, class Comp, class Extremum>
  static WEFT_ANYWHERE void combine(Site site, Comp& comp, Extremum& earlier, const Extremum& later) {
    if (takes_later(site, comp, earlier.key, later.key)) detail::overwrite(earlier, later);
  }
};
using first_min = extremum_kind<true, true>;
using first_max = extremum_kind<false, true>;
using last_max = extremum_kind<true, false>;

template <class Key, class Position, class Kind>
struct extremum {
  Key key;
  Position position;
};

template <class Key, class Position, class... Kind>
using extrema = tuple<extremum<Key, Position, Kind>...>;

template <class Key, class... Kind>
struct make_extrema {
  template <class Position, class X>
  WEFT_ANYWHERE extrema<Key, Position, Kind...> operator()(Position position, const X& x) const {
    return {extremum<Key, Position, Kind>{x, position}...};
  }
};

template <class Comp>
struct arg_min : composite {
  Comp comp;

  template <class Site, class Key, class Position, class... Kind>
  WEFT_ANYWHERE void operator()(Site site, extrema<Key, Position, Kind...>& earlier,
                                const extrema<Key, Position, Kind...>& later) {
    with_indices<sizeof...(Kind)>([&](auto... i) {
      (Kind::combine(site, comp, weft::get<i.value>(earlier), weft::get<i.value>(later)), ...);
    });
  }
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

template <class... Kind>
using extrema_positions =
    std::conditional_t<sizeof...(Kind) == 1, std::size_t, std::pair<std::size_t, std::size_t>>;

/// The arg-min reduction on a GPU. To save instructions, a position is a slot number within a thread, a
/// 32-bit offset within a tile, and a 64-bit index only between tiles.
template <class Key, class Comp, class Cell, class... Kind>
struct arg_min_sink : sink_base {
  using in_tile = extrema<Key, unsigned, Kind...>;
  // Held as 32-bit words, since 8-byte alignment would add padding, which costs instructions in a shuffle.
  using global_position = words<std::size_t>;
  using in_range = extrema<Key, global_position, Kind...>;
  using carry = maybe<in_range>;
  template <class View>
  static constexpr tuning::tile_config tile_tuning =
      View::traits.in_memory ? tuning::folding : tuning::computing;
  static constexpr unsigned carry_words = state_words<carry>;
  static constexpr bool reports = true;

  box<where_present<arg_min<Comp>>> fold_op;
  std::size_t size;
  Cell result;

  WEFT_DEVICE_INLINE std::size_t start(std::size_t extent, bool leads) const {
    if (leads && extent == 0) result.put({});
    return extent;
  }

  template <class Sweep, class Tile, class Cursor>
  WEFT_DEVICE_INLINE void consume(Sweep last, const Tile& tile, Cursor& cursor, const tile_states& states,
                                  unsigned offset) const {
    using shape = typename Tile::shape;
    in_tile best = words<in_tile>{}.value();  // until the first slot replaces it
    tile.walk([&](unsigned slot) {
      cursor.push(last, slot, [&](const auto& x) {
        const in_tile next = make_extrema<Key, Kind...>{}(slot, x);
        slot == 0 ? detail::overwrite(best, next) : (*fold_op).op(on_device{}, best, next);
      });
    });

    const std::size_t first = tile.id() * shape::tile_slots;
    const auto slots = static_cast<unsigned>(min(size - first, shape::tile_slots));
    const auto join_threads = [this](in_tile a, const in_tile& b) {
      return (*fold_op).op(on_device{}, a, b), a;
    };
    const in_tile own =
        placed(best, [&](unsigned slot) { return tile.warp_offset() + tile.lane_offset() + slot; });
    const in_tile of_tile =
        reduce_threads(tile.block(), own, join_threads, static_cast<int>(ceil_div(slots, shape::items)));
    if (tile.warp().id() != 0) return;

    carry total{};
    total.emplace(placed(of_tile, [&](unsigned slot) { return global_position::of(first + slot); }));
    const auto join_tiles = [this](const carry& a, const carry& b) { return (*fold_op)(on_device{}, a, b); };
    if (combine_tiles(tile.warp(), states, offset, tile.id(), total, join_tiles) && tile.lane() == 0)
      result.put(detail::map_extrema(*total, [](const auto& kept) { return kept.position.value(); }));
  }

 private:
  // Returns the same extrema, with each position replaced by `place(position)`.
  template <class Place>
  WEFT_DEVICE_INLINE static auto placed(const in_tile& found, const Place& place) {
    using position = decltype(place(0U));
    return with_indices<sizeof...(Kind)>([&](auto... i) {
      return extrema<Key, position, Kind...>(extremum<Key, position, Kind>{
          weft::get<i.value>(found).key, place(weft::get<i.value>(found).position)}...);
    });
  }
};

/// Compares two elements as `comp(proj(a), proj(b))`.
template <class Comp, class Proj>
struct compare_through : composite {
  Comp comp;
  Proj proj;

  template <class Site, class X>
  WEFT_ANYWHERE bool operator()(Site site, const X& a, const X& b) {
    return detail::invoke_r<bool>(site, comp, detail::invoke(site, proj, a), detail::invoke(site, proj, b));
  }
};

template <class... Kind, class Engine, class View, class Comp>
WEFT_ANYWHERE auto fold_extrema(Engine& engine, const View& keys, const Comp& comp) {
  const auto candidates =
      views::transform(located_view<View>(keys), make_extrema<typename View::value_type, Kind...>{});
  return detail::fold_if_any(engine, candidates, arg_min<Comp>{{}, comp});
}

/// Comp is a standard comparison of numbers in an array, so extra calls of it cannot be observed.
template <class Comp, class View, class Key = typename View::value_type>
concept compares_numbers =
    is_span<View> && std::is_arithmetic_v<Key> &&
    (operator_of<Comp, std::less, Key> || operator_of<Comp, std::greater, Key> ||
     std::same_as<Comp, std::ranges::less> || std::same_as<Comp, std::ranges::greater>);

/// Returns the extrema of the keys at positions [first, last), which must not be empty.
template <class... Kind, class View, class Comp>
WEFT_ANYWHERE auto extrema_between(View keys, std::size_t first, std::size_t last, Comp comp) {
  const make_extrema<typename View::value_type, Kind...> candidate;
  arg_min<Comp> fold_op{{}, std::move(comp)};
  auto best = candidate(first, keys.at(on_host{}, first));
  std::size_t i = first + 1;
  const auto fold_up_to = [&](std::size_t end) {
    for (; i < end; ++i) fold_op(on_host{}, best, candidate(i, keys.at(on_host{}, i)));
  };
  if constexpr (compares_numbers<Comp, View>) {
    // Few runs of keys hold a new extremum, so each is first tested by a loop that vectorises.
    while (last - i >= tuning::cpu_arg_min_run) {
      unsigned improves = 0;
      WEFT_UNROLL_HOST(1)
      for (std::size_t k = 0; k < tuning::cpu_arg_min_run; ++k) {
        with_indices<sizeof...(Kind)>([&](auto... r) {
          ((improves |= Kind::takes_later(on_host{}, fold_op.comp, weft::get<r.value>(best).key,
                                          keys.at(on_host{}, i + k))
                            ? ~0U
                            : 0U),
           ...);
        });
      }
      improves != 0 ? fold_up_to(i + tuning::cpu_arg_min_run) : void(i += tuning::cpu_arg_min_run);
    }
  }
  fold_up_to(last);
  return best;
}

template <class... Kind, class Engine, class View, class Comp>
auto extrema_on_threads(const Engine& engine, const View& keys, const Comp& comp) {
  cpu_team team(keys.extent(), tiling::any,
                compares_numbers<Comp, View> ? tuning::cpu_builtin_serial_limit : tuning::cpu_tile_least);
  const heap_array<maybe<extrema<typename View::value_type, std::size_t, Kind...>>> later(team.tiles() - 1);
  std::remove_reference_t<decltype(later[0])> best;
  engine.in_tiles(team, [&](std::size_t tile, std::size_t first, std::size_t last) {
    (tile == 0 ? best : later[tile - 1]).emplace(detail::extrema_between<Kind...>(keys, first, last, comp));
  });
  arg_min<Comp> fold_op{{}, comp};
  for (std::size_t i = 0; i + 1 < team.tiles(); ++i) fold_op(on_host{}, *best, *later[i]);
  return std::move(*best);
}

/// Keys that may be costly or impossible to copy are compared through pointers to them.
template <class... Kind, class Engine, class View, class Comp>
WEFT_ANYWHERE auto extrema_on_cpu(Engine& engine, const View& keys, const Comp& comp) {
  using key = typename View::value_type;
  if constexpr (std::is_lvalue_reference_v<typename View::reference> && !device_element<key>) {
    const auto address = [](const key& x) { return std::addressof(x); };
    const auto target = [](const key* x) -> const key& { return *x; };
    return detail::extrema_on_cpu<Kind...>(engine, views::transform(keys, address),
                                           compare_through<Comp, decltype(target)>{{}, comp, target});
  } else {
    const auto table = engine.resolve(keys);
    const auto position_of = [](const auto& kept) { return kept.position; };
    if (table.extent() == 0) return extrema_positions<Kind...>{};
    if constexpr (on_threads<Engine, View>) {
      return detail::map_extrema(detail::extrema_on_threads<Kind...>(engine, table, comp), position_of);
    } else {
      return detail::map_extrema(detail::extrema_between<Kind...>(table, 0, table.extent(), comp),
                                 position_of);
    }
  }
}

template <class... Kind, class Policy, class It, class View, class Comp>
WEFT_ANYWHERE auto extrema_from(const char* call, const Policy& policy, It first, const View& keys,
                                const Comp& comp) {
  using positions = extrema_positions<Kind...>;
  if constexpr (!reporting<Policy>) {
    if (keys.extent() == 0) return to_iterator<It>{first}(positions{});
  }
  const auto job = [&]<class Engine>(Engine& engine) {
    if constexpr (Engine::on_gpu) {
      require_callable_by<Engine, Comp>();
      return detail::deliver<positions>(engine, policy, [&]<class Cell>(const Cell& cell) {
        const box<where_present<arg_min<Comp>>> fold_op({{}, {{}, comp}});
        engine.take(keys, arg_min_sink<typename View::value_type, Comp, Cell, Kind...>{
                              {}, fold_op, keys.extent(), cell});
      });
    } else {
      return detail::extrema_on_cpu<Kind...>(engine, keys, comp);
    }
  };
  return detail::finished_by(detail::with_engine(call, policy, job), to_iterator<It>{first});
}

struct to_extreme_elements {
  template <class Maybe>
  WEFT_ANYWHERE auto operator()(const Maybe& found) const {
    const auto key_of = [](const auto& kept) { return kept.key; };
    using result = std::optional<decltype(detail::map_extrema(*found, key_of))>;
    return found ? result(detail::map_extrema(*found, key_of)) : std::nullopt;
  }
};

template <class R, class... Kind, class Policy, class Comp, class Proj>
WEFT_ANYWHERE auto extrema_in(const char* call, const Policy& policy, R& range, const Comp& comp,
                              const Proj& proj) {
  if constexpr (has_positions<R>) {
    return detail::extrema_from<Kind...>(call, policy, detail::start_of<R>(range),
                                         views::transform(range, proj), comp);
  } else {
    const auto view = views::all(range);
    if constexpr (!reporting<Policy>) {
      if (is_surely_empty(view))
        return to_extreme_elements{}(maybe<extrema<value_t<R>, std::size_t, Kind...>>{});
    }
    const auto job = [&](auto& engine) {
      return detail::fold_extrema<Kind...>(
          engine, view,
          compare_through<Comp, function_object_t<Proj>>{{}, comp, detail::as_function_object(proj)});
    };
    return detail::finished_by(detail::with_engine(call, policy, job), to_extreme_elements{});
  }
}

}  // namespace weft::inline WEFT_ABI::detail
