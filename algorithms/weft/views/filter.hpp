// views::filter: the elements that satisfy a predicate. It only clears bits of a mask; nothing moves.
#pragma once

#include <weft/views/all.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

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
    t.dense = t.indexable = t.leaf = t.on_host = false;
    return t;
  }();

  WEFT_ANYWHERE filter_view(V base, Pred pred) : base_(std::move(base)), pred_(std::move(pred)) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const { return base_.extent(); }
  template <class Map>
  WEFT_ANYWHERE auto rebuild(Map& map) const {
    return filter_view<decltype(map(base_)), Pred>(map(base_), *pred_);
  }

  /// Asks the predicate in the first sweep that knows the elements, and the mask in later ones.
  template <class Tile>
  class cursor : public cursor_t<V, Tile> {
    using base = cursor_t<V, Tile>;

   public:
    WEFT_ANYWHERE cursor(const filter_view& view, Tile& tile) : base(view.base_, tile), pred_(&*view.pred_) {}

    template <class Sweep, class Slot, class Next>
    WEFT_ANYWHERE void push(Sweep s, Slot slot, Next&& next) {
      base::push(s, slot, [&](auto&& x) {
        if constexpr (Sweep::level > V::traits.depth) {
          if (!mask_.test(slot)) return;
        } else {
          if (!static_cast<bool>(detail::invoke(typename Sweep::site{}, *pred_, x))) return;
          if constexpr (!Sweep::last) mask_.set(slot);
        }
        next(std::forward<decltype(x)>(x));
      });
    }

    template <class Sweep, class Slot>
    WEFT_ANYWHERE void probe(Sweep s, Slot slot) {
      if constexpr (Sweep::level < V::traits.depth) {
        base::probe(s, slot);
      } else if constexpr (Sweep::level == V::traits.depth) {
        push(s, slot, [](auto&&) {});
      }
    }

    [[nodiscard]] WEFT_ANYWHERE const typename Tile::mask& mask() const { return mask_; }

   private:
    Pred* pred_;
    typename Tile::mask mask_{};
  };

 private:
  V base_;
  box<Pred> pred_;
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
