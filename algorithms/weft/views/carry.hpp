// The view behind every step whose result depends on earlier elements. The step itself is a stage:
//
//   carry                        a summary of a run of elements; default-constructed, that of none
//   seed()                       the carry before the first element
//   join(site, a, b)             the carry of two neighbouring runs; associative
//   absorb(site, carry, x)       extends the carry by one element
//   emit(sweep, carry, x, next)  given the carry before x, calls next(result) and extends the carry
//   value_type<X>, reference<R>  the type of that result
//   counts                       the carry is the number of elements, so the mask gives it without absorb
//   harmless                     join may be called on anything, in any order
#pragma once

#include <weft/views/view.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class V, class Stage>
class carry_view : public view_interface<carry_view<V, Stage>> {
  static constexpr int level = Stage::counts ? V::traits.mask_depth : V::traits.depth;

 public:
  using value_type = typename Stage::template value_type<typename V::value_type>;
  using reference = typename Stage::template reference<typename V::reference>;
  using columns = typename V::columns;
  using function_type = typename Stage::function_type;
  static constexpr view_traits traits = [] {
    view_traits t = V::traits;
    t.depth = greater(t.depth, level + 1);
    t.indexable = t.leaf = t.on_host = false;
    return t;
  }();

  WEFT_ANYWHERE carry_view(V base, Stage stage) : base_(std::move(base)), stage_(std::move(stage)) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const { return base_.extent(); }
  template <class Map>
  WEFT_ANYWHERE auto rebuild(Map& map) const {
    return Stage::over(map(base_), stage_);
  }

  template <class Tile>
  class cursor : public cursor_t<V, Tile> {
    using base = cursor_t<V, Tile>;

   public:
    using stage_type = Stage;
    using carry = typename Stage::carry;

    WEFT_ANYWHERE cursor(const carry_view& view, Tile& tile) : base(view.base_, tile), stage_(&view.stage_) {}

    template <class Sweep, class Slot, class Next>
    WEFT_ANYWHERE void push(Sweep s, Slot slot, Next&& next) {
      base::push(s, slot, [&](auto&& x) { stage_->emit(s, running_, std::forward<decltype(x)>(x), next); });
    }

    template <class Sweep, class Slot>
    WEFT_ANYWHERE void probe(Sweep s, Slot slot) {
      if constexpr (Sweep::level == level && !Stage::counts) {
        base::push(s, slot, [&](auto&& x) {
          stage_->absorb(typename Sweep::site{}, running_, std::forward<decltype(x)>(x));
        });
      } else {
        base::probe(s, slot);
      }
    }

    template <class Sweep>
    WEFT_ANYWHERE void begin(Sweep s) {
      base::begin(s);
      detail::overwrite(running_, before_);
    }

    template <int Level>
    WEFT_ANYWHERE auto carriers() {
      if constexpr (Level == level) {
        return detail::concat(base::template carriers<Level>(), tuple<cursor*>(this));
      } else {
        return base::template carriers<Level>();
      }
    }

    [[nodiscard]] WEFT_ANYWHERE const Stage& stage() const { return *stage_; }

    /// After the sweep of this level: the carry of this thread's slots.
    [[nodiscard]] WEFT_ANYWHERE carry total() const {
      if constexpr (Stage::counts) {
        return base::mask().count();
      } else {
        return running_;
      }
    }

    /// The carry of everything before this thread's slots.
    WEFT_ANYWHERE void settle(const carry& before) { detail::overwrite(before_, before); }
    [[nodiscard]] WEFT_ANYWHERE const carry& before() const { return before_; }

   private:
    const Stage* stage_;
    carry before_{}, running_{};
  };

 private:
  V base_;
  Stage stage_;
};

/// Defaults for a stage.
template <class Derived>
struct stage_base {
  using function_type = std::identity;
  static constexpr bool counts = false;
  static constexpr bool harmless = false;

  /// The stage over a source that staging or a cut has replaced.
  template <class V>
  static WEFT_ANYWHERE auto over(V base, const Derived& stage) {
    return carry_view<V, Derived>(std::move(base), stage);
  }
};

/// The carry of a stage that needs to know how many elements came before.
template <class Derived>
struct counting_stage : stage_base<Derived> {
  using carry = std::size_t;
  static constexpr bool counts = true;
  static constexpr bool harmless = true;

  static WEFT_ANYWHERE carry seed() { return 0; }
  template <class Site>
  static WEFT_ANYWHERE carry join(Site /*site*/, carry a, carry b) {
    return a + b;
  }
};

}  // namespace weft::inline WEFT_ABI::detail
