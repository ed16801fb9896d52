// views::filter: the elements that satisfy a predicate. It only clears bits of a mask; nothing moves.
#pragma once

#include <weft/views/all.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Asks a predicate in the first sweep that knows the elements, and remembers the answers for later ones.
/// It Drops the elements that fail, or else puts the answer in front of each.
template <class V, class Pred, class Tile, bool Drops>
class asking_cursor : public cursor_t<V, Tile> {
  using base = cursor_t<V, Tile>;

 public:
  WEFT_ANYWHERE asking_cursor(const V& view, Pred& pred, Tile& tile) : base(view, tile), pred_(&pred) {}

  template <class Sweep, class Slot, class Next>
  WEFT_ANYWHERE void push(Sweep s, Slot slot, Next&& next) {
    base::push(s, slot, detail::received_by(this, s, slot, next));
  }

  template <class Sweep, class Slot, class X, class Next>
  WEFT_ANYWHERE void receive(Sweep /*s*/, [[maybe_unused]] Slot slot, X&& x, Next& next) {
    constexpr bool in_tile = !std::same_as<Slot, past_end>;
    bool answer = false;
    if constexpr (in_tile && Sweep::level > V::traits.depth) {
      answer = answers_.test(slot);
    } else {
      answer = static_cast<bool>(detail::invoke(typename Sweep::site{}, *pred_, x));
      if constexpr (in_tile && !Sweep::last) {
        if (answer) answers_.set(slot);
      }
    }
    if constexpr (!Drops) {
      next(tuple<bool, carried_t<Sweep, X>>(answer, std::forward<X>(x)));
    } else if (answer) {
      next(std::forward<X>(x));
    }
  }

  template <class Sweep, class Slot>
  WEFT_ANYWHERE void probe(Sweep s, Slot slot) {
    if constexpr (Sweep::level < V::traits.depth) {
      base::probe(s, slot);
    } else if constexpr (Sweep::level == V::traits.depth) {
      push(s, slot, ignore{});
    }
  }

  [[nodiscard]] WEFT_ANYWHERE const typename Tile::mask& answers() const { return answers_; }

 private:
  Pred* pred_;
  typename Tile::mask answers_{};
};

template <class V, class Pred>
class filter_view : public view_interface<filter_view<V, Pred>> {
 public:
  using value_type = typename V::value_type;
  using reference = typename V::reference;
  using columns = typename V::columns;
  using function_type = Pred;
  static constexpr view_traits traits = [] {
    view_traits t = V::traits;
    t.mask_depth = t.depth;
    t.masked = true;
    t.dense = t.indexable = t.leaf = t.on_host = false;
    return t;
  }();

  WEFT_ANYWHERE filter_view(V base, Pred pred) : base_(std::move(base)), pred_(std::move(pred)) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const { return base_.extent(); }
  [[nodiscard]] WEFT_ANYWHERE std::size_t live() const { return base_.live(); }
  [[nodiscard]] const V& inner() const { return base_; }
  [[nodiscard]] const Pred& question() const { return *pred_; }
  template <class Map>
  WEFT_ANYWHERE auto rebuild(Map& map) const {
    return filter_view<decltype(map(base_)), Pred>(map(base_), *pred_);
  }

  template <class Tile>
  struct cursor : asking_cursor<V, Pred, Tile, true> {
    WEFT_ANYWHERE cursor(const filter_view& view, Tile& tile)
        : asking_cursor<V, Pred, Tile, true>(view.base_, *view.pred_, tile) {}

    [[nodiscard]] WEFT_ANYWHERE const typename Tile::mask& mask() const { return this->answers(); }
  };

 private:
  V base_;
  box<Pred> pred_;
};

template <class T>
struct equals {
  T value;

  template <class X>
    requires requires(const X& x, const T& t) { x == t; }
  WEFT_ANYWHERE bool operator()(const X& x) const {
    return std::equal_to<>{}(x, value);
  }
};

}  // namespace detail

namespace views {

/// The elements for which `pred` holds, in order. `pred` runs once on each element.
template <source R, predicate<detail::reference_t<R>&> Pred>
WEFT_ANYWHERE auto filter(R&& range, Pred pred) {
  auto base = views::all(std::forward<R>(range));
  return detail::filter_view<decltype(base), Pred>(std::move(base), std::move(pred));
}

template <std::copy_constructible Pred>
WEFT_ANYWHERE auto filter(Pred pred) {
  return detail::adaptor([pred](const auto& view) { return views::filter(view, pred); });
}

}  // namespace views
}  // namespace weft::inline WEFT_ABI
