// The fold behind min_element and its kin. Each of some rules keeps one winner, with its position.
#pragma once

#include <weft/algorithm/detail/searching.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The later element wins if `comp(later, earlier)`, or else `comp(earlier, later)`, gives Answer.
template <bool LaterFirst, bool Answer>
struct arg_min_rule {
  template <class Site, class Comp, class Key>
  static WEFT_ANYWHERE bool later_wins(Site site, Comp& comp, const Key& earlier, const Key& later) {
    return detail::invoke_r<bool>(site, comp, LaterFirst ? later : earlier, LaterFirst ? earlier : later) ==
           Answer;
  }
  template <class Site, class Comp, class Entrant>
  static WEFT_ANYWHERE void play(Site site, Comp& comp, Entrant& earlier, const Entrant& later) {
    if (later_wins(site, comp, earlier.key, later.key)) detail::overwrite(earlier, later);
  }
};
using first_least = arg_min_rule<true, true>;
using first_greatest = arg_min_rule<false, true>;
using last_greatest = arg_min_rule<true, false>;

template <class Key, class Position, class Rule>
struct entrant {
  Key key;
  Position position;
};

template <class Key, class Position, class... Rule>
using entrants = tuple<entrant<Key, Position, Rule>...>;

template <class Key, class... Rule>
struct enter {
  template <class Position, class X>
  WEFT_ANYWHERE entrants<Key, Position, Rule...> operator()(Position position, const X& x) const {
    return {entrant<Key, Position, Rule>{x, position}...};
  }
};

template <class Comp>
struct arg_min : composite {
  Comp comp;

  template <class Site, class Key, class Position, class... Rule>
  WEFT_ANYWHERE void operator()(Site site, entrants<Key, Position, Rule...>& earlier,
                                const entrants<Key, Position, Rule...>& later) {
    with_indices<sizeof...(Rule)>([&](auto... i) {
      (Rule::play(site, comp, weft::get<i.value>(earlier), weft::get<i.value>(later)), ...);
    });
  }
};

/// `f(winner)`, or the pair of those.
template <class Winners, class F>
WEFT_ANYWHERE auto of_winners(const Winners& winners, const F& f) {
  if constexpr (std::tuple_size_v<Winners> == 1) {
    return f(weft::get<0>(winners));
  } else {
    return std::make_pair(f(weft::get<0>(winners)), f(weft::get<1>(winners)));
  }
}

template <class... Rule>
using winning_positions =
    std::conditional_t<sizeof...(Rule) == 1, std::size_t, std::pair<std::size_t, std::size_t>>;

/// A fold whose positions take 32 bits until they leave their tile, and no arithmetic until they leave their
/// thread.
template <class Key, class Comp, class Cell, class... Rule>
struct arg_min_sink : sink_base {
  using in_tile = entrants<Key, unsigned, Rule...>;
  using far_position =
      words<std::size_t>;  // aligned as a word, since padding costs instructions in a shuffle
  using in_range = entrants<Key, far_position, Rule...>;
  using carry = maybe<in_range>;
  template <class View>
  static constexpr tuning::tile_plan plan = View::traits.in_memory ? tuning::folding : tuning::computing;
  static constexpr unsigned carry_words = state_words<carry>;
  static constexpr bool reports = true;

  box<where_present<arg_min<Comp>>> play;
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
        const in_tile next = enter<Key, Rule...>{}(slot, x);
        slot == 0 ? detail::overwrite(best, next) : (*play).op(on_device{}, best, next);
      });
    });

    const std::size_t first = tile.id() * shape::tile_slots;
    const auto slots = static_cast<unsigned>(min(size - first, shape::tile_slots));
    const auto join_threads = [this](in_tile a, const in_tile& b) {
      return (*play).op(on_device{}, a, b), a;
    };
    const in_tile own =
        placed(best, [&](unsigned slot) { return tile.warp_offset() + tile.lane_offset() + slot; });
    const in_tile of_tile =
        reduce_threads(tile.block(), own, join_threads, static_cast<int>(ceil_div(slots, shape::items)));
    if (tile.warp().id() != 0) return;

    carry total{};
    total.emplace(placed(of_tile, [&](unsigned slot) { return far_position::of(first + slot); }));
    const auto join_tiles = [this](const carry& a, const carry& b) { return (*play)(on_device{}, a, b); };
    if (combine_tiles(tile.warp(), states, offset, tile.id(), total, join_tiles) && tile.lane() == 0)
      result.put(detail::of_winners(*total, [](const auto& winner) { return winner.position.value(); }));
  }

 private:
  // The same winners, each at `place(its position)`.
  template <class Place>
  WEFT_DEVICE_INLINE static auto placed(const in_tile& winners, const Place& place) {
    using position = decltype(place(0U));
    return with_indices<sizeof...(Rule)>([&](auto... i) {
      return entrants<Key, position, Rule...>(entrant<Key, position, Rule>{
          weft::get<i.value>(winners).key, place(weft::get<i.value>(winners).position)}...);
    });
  }
};

/// comp(proj(a), proj(b))
template <class Comp, class Proj>
struct compare_through : composite {
  Comp comp;
  Proj proj;

  template <class Site, class X>
  WEFT_ANYWHERE bool operator()(Site site, const X& a, const X& b) {
    return detail::invoke_r<bool>(site, comp, detail::invoke(site, proj, a), detail::invoke(site, proj, b));
  }
};

template <class... Rule, class Engine, class View, class Comp>
WEFT_ANYWHERE auto fold_winners(Engine& engine, const View& keys, const Comp& comp) {
  const auto entered =
      views::transform(located_view<View>(keys), enter<typename View::value_type, Rule...>{});
  return detail::fold_if_any(engine, entered, arg_min<Comp>{{}, comp});
}

/// Nobody can tell how often Comp is called on the elements of View.
template <class Comp, class View, class Key = typename View::value_type>
concept compares_numbers =
    is_span<View> && std::is_arithmetic_v<Key> &&
    (operator_of<Comp, std::less, Key> || operator_of<Comp, std::greater, Key> ||
     std::same_as<Comp, std::ranges::less> || std::same_as<Comp, std::ranges::greater>);

/// The winners among the positions from `first` up to `last`, of which there is one.
template <class... Rule, class View, class Comp>
WEFT_ANYWHERE auto winners_between(View keys, std::size_t first, std::size_t last, Comp comp) {
  const enter<typename View::value_type, Rule...> entered;
  arg_min<Comp> play{{}, std::move(comp)};
  auto best = entered(first, keys.at(on_host{}, first));
  std::size_t i = first + 1;
  const auto play_up_to = [&](std::size_t end) {
    for (; i < end; ++i) play(on_host{}, best, entered(i, keys.at(on_host{}, i)));
  };
  if constexpr (compares_numbers<Comp, View>) {
    // Few runs hold a new winner, and the loop that tells vectorises.
    while (last - i >= tuning::cpu_arg_min_run) {
      unsigned wins = 0;
      WEFT_UNROLL_HOST(1)
      for (std::size_t k = 0; k < tuning::cpu_arg_min_run; ++k) {
        with_indices<sizeof...(Rule)>([&](auto... r) {
          ((wins |=
            Rule::later_wins(on_host{}, play.comp, weft::get<r.value>(best).key, keys.at(on_host{}, i + k))
                ? ~0U
                : 0U),
           ...);
        });
      }
      wins != 0 ? play_up_to(i + tuning::cpu_arg_min_run) : void(i += tuning::cpu_arg_min_run);
    }
  }
  play_up_to(last);
  return best;
}

template <class... Rule, class Engine, class View, class Comp>
auto winners_on_threads(const Engine& engine, const View& keys, const Comp& comp) {
  cpu_team team(keys.extent(), tiling::any,
                compares_numbers<Comp, View> ? tuning::cpu_bare_alone : tuning::cpu_tile_least);
  const heap_array<maybe<entrants<typename View::value_type, std::size_t, Rule...>>> later(team.tiles() - 1);
  std::remove_reference_t<decltype(later[0])> best;
  engine.in_tiles(team, [&](std::size_t tile, std::size_t first, std::size_t last) {
    (tile == 0 ? best : later[tile - 1]).emplace(detail::winners_between<Rule...>(keys, first, last, comp));
  });
  arg_min<Comp> play{{}, comp};
  for (std::size_t i = 0; i + 1 < team.tiles(); ++i) play(on_host{}, *best, *later[i]);
  return std::move(*best);
}

/// Keys that may be costly or impossible to copy are compared where they lie.
template <class... Rule, class Engine, class View, class Comp>
WEFT_ANYWHERE auto winners_on_cpu(Engine& engine, const View& keys, const Comp& comp) {
  using key = typename View::value_type;
  if constexpr (std::is_lvalue_reference_v<typename View::reference> && !device_element<key>) {
    const auto address = [](const key& x) { return std::addressof(x); };
    const auto target = [](const key* x) -> const key& { return *x; };
    return detail::winners_on_cpu<Rule...>(engine, views::transform(keys, address),
                                           compare_through<Comp, decltype(target)>{{}, comp, target});
  } else {
    const auto table = engine.resolve(keys);
    const auto position_of = [](const auto& winner) { return winner.position; };
    if (table.extent() == 0) return winning_positions<Rule...>{};
    if constexpr (on_threads<Engine, View>) {
      return detail::of_winners(detail::winners_on_threads<Rule...>(engine, table, comp), position_of);
    } else {
      return detail::of_winners(detail::winners_between<Rule...>(table, 0, table.extent(), comp),
                                position_of);
    }
  }
}

template <class... Rule, class Policy, class It, class View, class Comp>
WEFT_ANYWHERE auto winners_from(const char* call, const Policy& policy, It first, const View& keys,
                                const Comp& comp) {
  using positions = winning_positions<Rule...>;
  if constexpr (!reporting<Policy>) {
    if (keys.extent() == 0) return to_iterator<It>{first}(positions{});
  }
  const auto job = [&]<class Engine>(Engine& engine) {
    if constexpr (Engine::on_gpu) {
      require_callable_by<Engine, Comp>();
      return detail::deliver<positions>(engine, policy, [&]<class Cell>(const Cell& cell) {
        const box<where_present<arg_min<Comp>>> play({{}, {{}, comp}});
        engine.take(keys, arg_min_sink<typename View::value_type, Comp, Cell, Rule...>{
                              {}, play, keys.extent(), cell});
      });
    } else {
      return detail::winners_on_cpu<Rule...>(engine, keys, comp);
    }
  };
  return detail::finished_by(detail::with_engine(call, policy, job), to_iterator<It>{first});
}

struct to_winning_elements {
  template <class Maybe>
  WEFT_ANYWHERE auto operator()(const Maybe& winners) const {
    const auto key_of = [](const auto& winner) { return winner.key; };
    using result = std::optional<decltype(detail::of_winners(*winners, key_of))>;
    return winners ? result(detail::of_winners(*winners, key_of)) : std::nullopt;
  }
};

template <class R, class... Rule, class Policy, class Comp, class Proj>
WEFT_ANYWHERE auto winners_in(const char* call, const Policy& policy, R& range, const Comp& comp,
                              const Proj& proj) {
  if constexpr (has_positions<R>) {
    return detail::winners_from<Rule...>(call, policy, detail::start_of<R>(range),
                                         views::transform(range, proj), comp);
  } else {
    const auto view = views::all(range);
    if constexpr (!reporting<Policy>) {
      if (is_surely_empty(view))
        return to_winning_elements{}(maybe<entrants<value_t<R>, std::size_t, Rule...>>{});
    }
    const auto job = [&](auto& engine) {
      return detail::fold_winners<Rule...>(
          engine, view,
          compare_through<Comp, function_object_t<Proj>>{{}, comp, detail::as_function_object(proj)});
    };
    return detail::finished_by(detail::with_engine(call, policy, job), to_winning_elements{});
  }
}

}  // namespace weft::inline WEFT_ABI::detail
