// views::zip: tuples of the elements at the same position of several ranges.
#pragma once

#include <weft/config/begin.hpp>

#include <algorithm>

#include <weft/views/detail/adaptor.hpp>
#include <weft/views/detail/limit.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class X, class Next>
struct after_member {
  X&& x;
  Next& next;

  template <class... Later>
  WEFT_ANYWHERE void operator()(Later&&... later) const {
    next(std::forward<X>(x), std::forward<Later>(later)...);
  }
};

template <class Sweep, class Next>
struct as_one_tuple {
  Next& next;

  template <class... X>
  WEFT_ANYWHERE void operator()(X&&... x) const {
    next(tuple<carried_t<Sweep, X>...>(std::forward<X>(x)...));
  }
};

/// The cursors of a zip's branches. Each yields one element per slot, and `next` is called with all of them.
template <class... Cursor>
struct branches {
  template <class Views, class Tile, class Index>
  WEFT_ANYWHERE branches(const Views& /*views*/, Tile& /*tile*/, Index /*index*/) {}

  template <class Sweep, class Slot, class Next>
  WEFT_ANYWHERE void push(Sweep /*s*/, Slot /*slot*/, Next&& next) {
    next();
  }
  template <class Sweep, class Slot>
  WEFT_ANYWHERE void probe(Sweep /*s*/, Slot /*slot*/) {}
  template <class Sweep>
  WEFT_ANYWHERE void begin(Sweep /*s*/) {}
  template <int Level>
  WEFT_ANYWHERE tuple<> carriers() {
    return {};
  }
};

template <class First, class... Rest>
struct branches<First, Rest...> {
  First first;
  branches<Rest...> rest;

  template <class Views, class Tile, std::size_t I = 0>
  WEFT_ANYWHERE branches(const Views& views, Tile& tile,
                         std::integral_constant<std::size_t, I> /*index*/ = {})
      : first(weft::get<I>(views), tile), rest(views, tile, constant<I + 1>{}) {}

  template <std::size_t I>
  WEFT_ANYWHERE auto& get() {
    if constexpr (I == 0) {
      return first;
    } else {
      return rest.template get<I - 1>();
    }
  }

  template <class Sweep, class Slot, class Next>
  WEFT_ANYWHERE void push(Sweep s, Slot slot, Next&& next) {
    first.push(s, slot, detail::received_by(this, s, slot, next));
  }
  template <class Sweep, class Slot, class X, class Next>
  WEFT_ANYWHERE void receive(Sweep s, Slot slot, X&& x, Next& next) {
    rest.push(s, slot, after_member<X, Next>{std::forward<X>(x), next});
  }
  template <class Sweep, class Slot>
  WEFT_ANYWHERE void probe(Sweep s, Slot slot) {
    first.probe(s, slot);
    rest.probe(s, slot);
  }
  template <class Sweep>
  WEFT_ANYWHERE void begin(Sweep s) {
    first.begin(s);
    rest.begin(s);
  }
  template <int Level>
  WEFT_ANYWHERE auto carriers() {
    return detail::concat(first.template carriers<Level>(), rest.template carriers<Level>());
  }
};

/// Defined in take.hpp, which cannot be included here because it includes this header.
template <class V, class Length>
WEFT_ANYWHERE auto first_of(const V& view, const Length& length);

template <class... V>
class zip_view : public view_interface<zip_view<V...>> {
 public:
  using value_type = tuple<typename V::value_type...>;
  using reference = tuple<member_reference_t<typename V::reference>...>;
  using columns = decltype((type_list<>{} + ... + typename V::columns{}));
  static constexpr view_traits traits{.depth = std::max({V::traits.depth...}),
                                      .dense = (V::traits.dense && ...),
                                      .indexable = (V::traits.indexable && ...),
                                      .in_memory = (V::traits.in_memory || ...),
                                      .on_device = (V::traits.on_device || ...),
                                      .on_host = (V::traits.on_host && ...),
                                      .may_read_host = (V::traits.may_read_host || ...),
                                      .stores = ((V::traits.stores || !V::traits.dense) || ...),
                                      .carries = (V::traits.carries || ...),
                                      .concurrent = (V::traits.concurrent && ...),
                                      .forks = ((V::traits.depth > 0 || V::traits.forks) || ...),
                                      .masked = (V::traits.masked || ...),
                                      .grouping_matters = (V::traits.grouping_matters || ...),
                                      .expansions = (V::traits.expansions + ...),
                                      .deferred = (V::traits.deferred || ...),
                                      .planned = (V::traits.planned || ...),
                                      .device_sized = (V::traits.device_sized || ...),
                                      .unbounded = (V::traits.unbounded || ...)};

  WEFT_ANYWHERE explicit zip_view(V... bases) : bases_(std::move(bases)...) {
    across([&](const auto&... base) { ((extent_ = min(extent_, most_elements(base))), ...); });
  }

  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const { return extent_; }
  [[nodiscard]] WEFT_ANYWHERE std::size_t live() const {
    std::size_t least = extent_;
    across([&](const auto&... base) { ((least = min(least, live_extent(base))), ...); });
    return least;
  }
  template <class Site>
  WEFT_ANYWHERE reference at(Site site, std::size_t i) const {
    return across([&](const auto&... base) { return reference(base.at(site, i)...); });
  }
  [[nodiscard]] WEFT_ANYWHERE zip_view slice(std::size_t first, std::size_t count) const {
    return across([&](const auto&... base) { return zip_view(base.slice(first, count)...); });
  }
  template <class Map>
  WEFT_ANYWHERE auto rebuild(Map& map) const {
    return across([&](const auto&... base) {
      return zip_view<decltype(map.dense(trimmed<Map>(base)))...>{map.dense(trimmed<Map>(base))...};
    });
  }

  template <class F>
  void touch(const element_access& at, F& f) const {
    across([&](const auto&... base) { (touch_branch(base, at, f), ...); });
  }

  template <class Tile>
  struct cursor : branches<cursor_t<V, Tile>...> {
    WEFT_ANYWHERE cursor(const zip_view& view, Tile& tile)
        : branches<cursor_t<V, Tile>...>(view.bases_, tile) {}

    template <class Sweep, class Slot, class Next>
    WEFT_ANYWHERE void push(Sweep s, Slot slot, Next&& next) {
      branches<cursor_t<V, Tile>...>::push(s, slot, as_one_tuple<Sweep, Next>{next});
    }
  };

  template <std::size_t I>
    requires(traits.dense)
  [[nodiscard]] WEFT_ANYWHERE const auto& branch() const {
    return weft::get<I>(bases_);
  }

  /// Calls `f` with all the branches.
  template <class F>
  WEFT_ANYWHERE decltype(auto) across(F f) const {
    return with_indices<sizeof...(V)>([&](auto... i) { return f(weft::get<i.value>(bases_)...); });
  }

 private:
  // A filtered branch is stored before the pass, so the pass does not read its source.
  template <class Base, class F>
  static void touch_branch([[maybe_unused]] const Base& base, [[maybe_unused]] const element_access& at,
                           [[maybe_unused]] F& f) {
    if constexpr (Base::traits.dense || Base::traits.planned) base.touch(at, f);
  }

  // Shortens a branch to the zip's length. Then no more of it is copied to the device than the zip reads, and
  // a cut does not store all of a computed branch, which may be far longer than memory.
  template <class Map, class Base>
  WEFT_ANYWHERE auto trimmed(const Base& base) const {
    if constexpr (sliceable<Base>) {
      return base.slice(0, extent_);
    } else if constexpr (!Base::traits.dense && !Base::traits.may_read_host && !Base::traits.on_device &&
                         !Base::traits.stores && requires(Map& map) { map.engine(); }) {
      return detail::first_of(base, known_length{extent_});
    } else {
      return base;
    }
  }

  tuple<V...> bases_;
  std::size_t extent_ = unknown_extent;
};

}  // namespace detail

namespace views {

/// Tuples of the ranges' elements, as many as the shortest has. Writable if they all are. Branches that keep
/// positions, as transform and the scans do, run in the same pass; a filtered branch is stored first.
template <source... R>
  requires(sizeof...(R) > 0)
WEFT_ANYWHERE auto zip(R&&... ranges) {
  return detail::zip_view<decltype(views::all(std::forward<R>(ranges)))...>(
      views::all(std::forward<R>(ranges))...);
}

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
