// The view behind every step that depends on earlier elements, such as a scan. The step is a stage, and what
// it must know of those elements is its carry. A carry is of level 0 if its input depends on no other
// carry, and otherwise one level above the highest that it depends on. A stage has:
//
//   carry                        a summary of a run of elements; default-constructed, that of none
//   seed()                       the carry before the first element
//   join(site, a, b)             the carry of two neighbouring runs; associative
//   absorb(site, carry, x)       extends the carry by one element
//   emit(s, carry, x, extend, next)
//                                given the carry before x, calls next(result), and extend(x) to absorb x
//   value_type<X>, reference<R>  the type of that result
//
// stage_base has the optional members, with their defaults.
#pragma once

#include <weft/pipeline/accumulator.hpp>
#include <weft/pipeline/prefix_tree.hpp>
#include <weft/pipeline/view.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Passed as `next` in the sweep that only totals a stage's carry, so that nothing is emitted.
struct absorbing {};

template <class V, class Stage>
class carry_view : public step_view<carry_view<V, Stage>, V> {
  static constexpr int level = Stage::counts ? V::traits.mask_depth : V::traits.depth;

 public:
  using value_type = typename Stage::template value_type<typename V::value_type>;
  using reference = typename Stage::template reference<typename V::reference>;
  using function_type = typename Stage::function_type;
  static constexpr view_traits traits = [] {
    view_traits t = V::traits.swept();
    if (Stage::selects) t.mask_depth = t.depth;
    t.depth = max(t.depth, level + 1);
    t.dense = t.dense && !Stage::selects;
    t.flushes = t.flushes || Stage::flushes;
    t.carries = true;
    t.surplus += Stage::surplus;
    t.grouping_matters = t.grouping_matters || Stage::grouping_matters;
    t.ends = t.ends || Stage::ends;
    t.open_ended = t.open_ended || (Stage::ends && !Stage::counts);
    return t;
  }();

  WEFT_ANYWHERE carry_view(V base, Stage stage)
      : carry_view::step_view(std::move(base)), stage_(std::move(stage)) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t most_yielded() const {
    const std::size_t given = most_elements(this->inner());
    return given == 0 ? 0 : min(given + Stage::surplus, stage_.most_yielded());
  }
  [[nodiscard]] WEFT_ANYWHERE const Stage& stage() const { return stage_; }
  template <class Map>
  WEFT_ANYWHERE auto rebuild(Map& map) const {
    return Stage::over(map(this->inner()), stage_);
  }

  template <class Tile>
  class cursor : public cursor_t<V, Tile> {
    using base = cursor_t<V, Tile>;
    static constexpr bool by_tree = Stage::grouping_matters && Tile::tree_levels > 0;
    // After its own level's sweep, such a stage keeps the thread's total, so it need not absorb again.
    template <class Sweep>
    static constexpr bool summed = Stage::only_total && !by_tree && Sweep::level > level;

   public:
    using stage_type = Stage;
    using carry = typename Stage::carry;

    WEFT_ANYWHERE cursor(const carry_view& view, Tile& tile)
        : base(view.inner(), tile), stage_(&view.stage_) {}

    template <class Sweep, class Slot, class Next>
    WEFT_ANYWHERE void push(Sweep s, Slot slot, Next&& next) {
      if constexpr (!std::same_as<Slot, past_end> || V::traits.flushes) take(s, slot, next);
      if constexpr (std::same_as<Slot, past_end> && Stage::flushes) {
        if constexpr (summed<Sweep>)
          detail::overwrite(running_, stage_->join(typename Sweep::site{}, before_, running_));
        stage_->flush(s, running_, static_cast<const base&>(*this), next);
      }
    }

    template <class Sweep, class Slot>
    WEFT_ANYWHERE void probe(Sweep s, Slot slot) {
      if constexpr (Sweep::level == level && !Stage::counts) {
        absorbing only;
        take(s, slot, only);
      } else {
        base::probe(s, slot);
      }
    }

    template <class Sweep>
    WEFT_ANYWHERE void begin(Sweep s) {
      base::begin(s);
      if constexpr (!summed<Sweep>) detail::overwrite(running_, before_);
      if constexpr (by_tree) tree_.begin(before_);
    }

    [[nodiscard]] WEFT_ANYWHERE const auto& mask() const {
      if constexpr (Stage::selects) {
        return base::answers();
      } else {
        return base::mask();
      }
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
      } else if constexpr (by_tree) {
        return tree_.total();
      } else {
        return running_;
      }
    }

    /// Gives the cursor its exclusive prefix. Only a deterministic pass uses `after`, the inclusive one.
    WEFT_ANYWHERE void settle(const carry& before, [[maybe_unused]] const carry& after) {
      detail::overwrite(before_, before);
      if constexpr (by_tree) tree_.end_with(after);
    }
    [[nodiscard]] WEFT_ANYWHERE const carry& before() const { return before_; }
    [[nodiscard]] WEFT_ANYWHERE const carry& running() const { return running_; }

    [[nodiscard]] WEFT_ANYWHERE bool finished() const {
      if constexpr (Stage::ends) {
        if (stage_->is_over(running_)) return true;
      }
      return detail::is_finished<V>(static_cast<const base&>(*this));
    }

    template <class Sweep, class Slot, class X, class Next>
    WEFT_ANYWHERE void receive(Sweep s, Slot slot, X&& x, Next& next) {
      const auto extend = [&](auto&& operand) { absorb(s, slot, std::forward<decltype(operand)>(operand)); };
      if constexpr (std::same_as<Next, absorbing>) {
        extend(std::forward<X>(x));
      } else {
        stage_->emit(s, running_, std::forward<X>(x), extend, next);
      }
    }

   private:
    template <class Slot>
    static constexpr bool in_tree = by_tree && !std::same_as<Slot, past_end>;

    template <class Sweep, class Slot, class Next>
    WEFT_ANYWHERE void take(Sweep s, Slot slot, Next& next) {
      if constexpr (by_tree) stepped_ = false;
      base::push(s, slot, detail::received_by(this, s, slot, next));
      if constexpr (in_tree<Slot>) {
        if (!stepped_) step(s, slot, carry{});
      }
    }

    template <class Sweep, class Slot, class X>
    WEFT_ANYWHERE void absorb([[maybe_unused]] Sweep s, [[maybe_unused]] Slot slot, [[maybe_unused]] X&& x) {
      using site = std::conditional_t<by_tree, unfused<typename Sweep::site>, typename Sweep::site>;
      if constexpr (in_tree<Slot>) {
        carry own{};
        stage_->absorb(site{}, own, std::forward<X>(x));
        step(s, slot, own);
      } else if constexpr (!Stage::counts && (!summed<Sweep> || std::same_as<Slot, past_end>)) {
        stage_->absorb(site{}, running_, std::forward<X>(x));
      }
    }

    template <class Sweep>
    WEFT_ANYWHERE void step(Sweep /*s*/, std::size_t slot, const carry& own) {
      const auto join = [&](const carry& a, const carry& b) {
        return stage_->join(typename Sweep::site{}, a, b);
      };
      tree_.add(slot, own, join);
      stepped_ = true;
      if constexpr (Sweep::level != level) {
        tree_.advance(slot, join);
        detail::overwrite(running_, tree_.prefix());
      }
    }

    const Stage* stage_;
    carry before_{}, running_{};
    std::conditional_t<by_tree, prefix_tree<carry, Tile::tree_levels - 1>, type_list<>> tree_;
    bool stepped_ = false;  // the current slot has been added to the tree
  };

 private:
  Stage stage_;
};

/// Defaults for a stage.
template <class Derived>
struct stage_base {
  using function_type = std::identity;
  static constexpr bool counts = false;  // the carry is the number of elements, which the mask gives
  static constexpr bool grouping_matters = false;  // this and the next two are as in view_traits
  static constexpr bool flushes = false;  // flush(s, carry, source cursor, next) follows the last element
  static constexpr int surplus = 0;
  static constexpr bool keeps_latest = false;  // join(a, b) is b, unless b is the carry of no elements
  static constexpr bool selects = false;       // it emits only where the predicate before it held
  static constexpr bool only_total = false;    // it emits nothing, and only flushes

  static constexpr bool sees_whole = false;  // it is given the carry of its whole row, and not its prefix

  static constexpr bool ends = false;  // the filter after it keeps nothing more once is_over(carry) holds

  /// The most elements that the filter after it keeps.
  static WEFT_ANYWHERE std::size_t most_yielded() { return unknown_extent; }

  /// Whether joining anything in front of this carry leaves it as it is.
  template <class Carry>
  static WEFT_ANYWHERE bool ignores_prefix(const Carry& /*carry*/) {
    return false;
  }

  /// The stage applied to `base`. rebuild() calls it with the resolved source.
  template <class V>
  static WEFT_ANYWHERE auto over(V base, const Derived& stage) {
    return carry_view<V, Derived>(std::move(base), stage);
  }
};

/// The base of a stage whose carry is the number of earlier elements.
template <class Derived>
struct counting_stage : stage_base<Derived> {
  using carry = std::size_t;
  static constexpr bool counts = true;

  static WEFT_ANYWHERE carry seed() { return 0; }
  template <class Site>
  static WEFT_ANYWHERE carry join(Site /*site*/, carry a, carry b) {
    return a + b;
  }
};

}  // namespace weft::inline WEFT_ABI::detail
