// views::filter: the elements that satisfy a predicate. It only clears bits of a mask; nothing moves.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/views/detail/adaptor.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Evaluates a predicate in the first sweep in which the elements are known, and keeps the results in a mask
/// for later sweeps. If Drops, it drops the elements that fail; otherwise it yields (result, element).
template <class V, class Pred, class Tile, bool Drops>
class predicate_cursor : public cursor_t<V, Tile> {
  using base = cursor_t<V, Tile>;

 public:
  WEFT_ANYWHERE predicate_cursor(const V& view, Pred& pred, Tile& tile) : base(view, tile), pred_(&pred) {}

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
      answer = detail::invoke_r<bool>(typename Sweep::site{}, *pred_, x);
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
  [[nodiscard]] WEFT_ANYWHERE const auto& mask() const {
    if constexpr (Drops) {
      return answers_;
    } else {
      return base::mask();
    }
  }

 private:
  Pred* pred_;
  typename Tile::mask answers_{};
};

template <class V, class Pred, bool Drops>
class predicate_view : public step_view<predicate_view<V, Pred, Drops>, V> {
 public:
  using value_type = std::conditional_t<Drops, typename V::value_type, tuple<bool, typename V::value_type>>;
  using reference = std::conditional_t<Drops, typename V::reference,
                                       tuple<bool, member_reference_t<typename V::reference>>>;
  using function_type = Pred;
  static constexpr view_traits traits = [] {
    view_traits t = V::traits.swept();
    if (Drops) t.mask_depth = t.depth;
    t.masked = true;
    t.dense = t.dense && !Drops;
    return t;
  }();

  WEFT_ANYWHERE predicate_view(V base, Pred pred)
      : predicate_view::step_view(std::move(base)), pred_(std::move(pred)) {}

  [[nodiscard]] WEFT_ANYWHERE const Pred& test() const { return *pred_; }
  template <class Map>
  WEFT_ANYWHERE auto rebuild(Map& map) const {
    return predicate_view<decltype(map(this->inner())), Pred, Drops>(map(this->inner()), *pred_);
  }

  template <class Tile>
  struct cursor : predicate_cursor<V, Pred, Tile, Drops> {
    WEFT_ANYWHERE cursor(const predicate_view& view, Tile& tile)
        : predicate_cursor<V, Pred, Tile, Drops>(view.inner(), *view.pred_, tile) {}
  };

 private:
  box<Pred> pred_;
};

template <class V, class Pred>
using filter_view = predicate_view<V, Pred, true>;

struct keep_all {
  template <class X>
  WEFT_ANYWHERE bool operator()(const X& /*x*/) const {
    return true;
  }
};

template <class T>
struct equals {
  T value;

  template <class X>
  using performs = operation<std::equal_to<>, const X&, const T&>;

  template <class X>
    requires callable<std::equal_to<>, const X&, const T&>
  WEFT_ANYWHERE bool operator()(const X& x) const {
    if constexpr (needs_floats<std::equal_to<>, X, T>) {
      return std::equal_to<>{}(static_cast<promoted_t<X>>(x), static_cast<promoted_t<T>>(value));
    } else {
      return std::equal_to<>{}(x, value);
    }
  }
};

}  // namespace detail

namespace views {

/// The elements for which `pred` holds, in order. `pred` runs once on each element.
template <source R, predicate<detail::reference_t<R>&> Pred>
WEFT_ANYWHERE auto filter(R&& range, Pred pred) {
  auto base = views::all(std::forward<R>(range));
  return detail::filter_view<decltype(base), detail::function_object_t<Pred>>(
      std::move(base), detail::as_function_object(std::move(pred)));
}

template <source R>
auto filter(R&& /*range*/, detail::any_argument /*f*/) {
  static_assert(detail::never<R>,
                "weft: the predicate of views::filter must take one element, and give a bool");
}

template <std::copy_constructible Pred>
WEFT_ANYWHERE auto filter(Pred pred) {
  return detail::adaptor([pred](const auto& view) { return views::filter(view, pred); });
}

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
