// Views that read other views, their tables, at computed positions: gather, reverse, stride and the like.
#pragma once

#include <weft/stream/faults.hpp>
#include <weft/views/iota.hpp>
#include <weft/views/transform.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A site, together with the means to report bad input from it.
template <class Site>
struct checker {
  Site site;
  const fault_reporter& faults;

  WEFT_ANYWHERE void report(fault kind, std::uint64_t number) const { faults.report(site, kind, number); }
};

/// Base of a function whose first argument is a checker, not a site.
struct checks_input {};

template <class F, class... Table>
concept reads_windows = requires(const F& f, const Table&... table) { f.reads(window{}, table...); };

/// The value type for Result. The first table's reference may be a proxy, so it gives that table's own.
template <class Result, class... Table>
struct looked_up {
  using type = owned_t<Result>;
};
template <class Result, class First, class... Rest>
struct looked_up<Result, First, Rest...>
    : std::conditional_t<std::is_same_v<Result, typename First::reference>,
                         std::type_identity<typename First::value_type>, looked_up<Result>> {};

/// A lookup's function that lists which parts of its tables it accesses.
template <class F, class Visit, class... Table>
concept touches_tables = requires(const F& f, const element_access& at, Visit& visit) {
  f.touch(at, visit, std::declval<const Table&>()...);
};

/// `f(site, x, table...)` as a function of x. The tables are indexable views. If x is the position, `f` may
/// have `reads(window, table...)`, which gives the window of each table that a window of positions reads.
/// Host tables can then be copied to the device a chunk at a time.
template <class F, class... Table>
struct with_tables : composite {
  static constexpr bool keeps_references = true;
  static constexpr bool checks = std::derived_from<F, checks_input>;
  static constexpr view_traits table_traits = traits_of_reading<Table...>({});

  F f;
  tuple<Table...> tables;
  std::conditional_t<checks, fault_reporter, type_list<>> faults{};

  template <class V>
  using value_for = typename looked_up<result_t<with_tables, typename V::reference>, Table...>::type;

  template <class Site, class X>
  WEFT_ANYWHERE decltype(auto) operator()(Site site, X&& x) {
    return call(site, std::forward<X>(x), std::index_sequence_for<Table...>{});
  }

  /// `arguments` is the view whose elements are passed as x.
  template <class Map, class Arguments>
  WEFT_ANYWHERE auto rebuild(Map& map, const Arguments& arguments) const {
    return with_indices<sizeof...(Table)>([&](auto... i) {
      with_tables<F, decltype(map(weft::get<i.value>(tables)))...> rebuilt{
          {}, f, {map_for<i.value>(map, arguments)(weft::get<i.value>(tables))...}};
      if constexpr (checks) rebuilt.faults = map.engine().faults();
      return rebuilt;
    });
  }

  /// If x is the position, `f` may list what it accesses by `touch(access, visit, table...)`. Otherwise it is
  /// assumed to access all of every table.
  template <class Arguments, class Visit>
  void touch(const Arguments& arguments, const element_access& at, Visit& visit) const {
    with_indices<sizeof...(Table)>(
        [&](auto... i) { this->touch_with(arguments, at, visit, weft::get<i.value>(tables)...); });
  }

 private:
  template <class Arguments, class Visit>
  void touch_with(const Arguments& arguments, const element_access& at, Visit& visit,
                  const Table&... table) const {
    if constexpr (touches_tables<F, Visit, Table...>) {
      f.touch(at.through(arguments[0], 1), visit, table...);
    } else if (at.count != 0) {
      if (!at.writes) arguments.touch(at.whole(), visit);
      (table.touch(detail::anywhere_in(table, at.writes), visit), ...);
    }
  }

  template <std::size_t I, class Map, class Arguments>
  WEFT_ANYWHERE auto map_for(const Map& map, [[maybe_unused]] const Arguments& arguments) const {
    if constexpr (!requires { map.slots(); }) {
      return map;
    } else if constexpr (reads_windows<F, Table...> && std::same_as<Arguments, iota_view<std::size_t>>) {
      if (map.slots().is_everything()) return map;
      window positions = map.slots().within(arguments.extent());
      positions.first += arguments[0];
      return map.over(with_indices<sizeof...(Table)>(
          [&](auto... i) { return f.reads(positions, weft::get<i.value>(tables)...); })[I]);
    } else {
      return map.over(window::everything());
    }
  }

  template <class Site, class X, std::size_t... I>
  WEFT_ANYWHERE decltype(auto) call(Site site, X&& x, std::index_sequence<I...> /*all*/) {
    if constexpr (checks) {
      return f(checker<Site>{site, faults}, std::forward<X>(x), weft::get<I>(tables)...);
    } else {
      return f(site, std::forward<X>(x), weft::get<I>(tables)...);
    }
  }
};

template <class V, class F, class... Table>
WEFT_ANYWHERE auto look_up(const V& view, F f, const Table&... table) {
  return transform_view<V, with_tables<F, Table...>>(view, {{}, std::move(f), {table...}});
}

/// `f(site, i, table...)` for each i below `size`.
template <class F, class... Table>
WEFT_ANYWHERE auto tabulated(std::size_t size, F f, const Table&... table) {
  return detail::look_up(iota_view<std::size_t>(0, size), std::move(f), table...);
}

/// A stand-in with the element type and extent that `view` will have after a cut, if it needs one.
template <class V>
WEFT_ANYWHERE auto once_indexed(const V& view) {
  if constexpr (V::traits.indexable) {
    return view;
  } else {
    return span_view<const typename V::value_type, space::unknown>(nullptr, view.extent());
  }
}

/// Defers `make(view...)`, which needs indexable views, until the engine has stored those that are not.
template <class Make, class... V>
class after_cuts : public view_interface<after_cuts<Make, V...>> {
  using model = std::invoke_result_t<const Make&, decltype(detail::once_indexed(std::declval<V>()))...>;

 public:
  using value_type = typename model::value_type;
  using reference = value_type;
  using columns = type_list<>;
  static constexpr view_traits traits =
      planned_traits<model, V...>((V::traits.dense && ...) && model::traits.dense);

  WEFT_ANYWHERE explicit after_cuts(Make make, V... views)
      : make_(std::move(make)), views_(std::move(views)...) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const {
    if constexpr (traits.dense) {
      return made([](const auto& view) { return detail::once_indexed(view); }).extent();
    } else {
      return unknown_extent;
    }
  }
  template <class Map>
  WEFT_ANYWHERE auto rebuild(Map& map) const {
    return map(made([&](const auto& view) { return map.indexed(view); }));
  }

  template <class F>
  void touch(const element_access& /*at*/, F& f) const {
    with_indices<sizeof...(V)>(
        [&](auto... i) { (detail::touch_anywhere(weft::get<i.value>(views_), f), ...); });
  }

 private:
  template <class Prepare>
  WEFT_ANYWHERE auto made(const Prepare& prepare) const {
    return with_indices<sizeof...(V)>(
        [&](auto... i) { return (*make_)(prepare(weft::get<i.value>(views_))...); });
  }

  box<Make> make_;
  tuple<V...> views_;
};

template <class Make, class... V>
WEFT_ANYWHERE auto over_indexed(Make make, const V&... view) {
  if constexpr ((V::traits.indexable && ...)) {
    return make(view...);
  } else {
    return after_cuts<Make, V...>(std::move(make), view...);
  }
}

}  // namespace weft::inline WEFT_ABI::detail
