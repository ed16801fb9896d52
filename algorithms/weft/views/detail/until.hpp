// Lets a search stop early. The view yields at least the elements up to the first that passes a test, and a
// pass may stop anywhere after that one.
#pragma once

#include <weft/pipeline/view.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Test must be a stateless internal predicate: it is default-constructed, and may run again in every sweep.
template <class V, class Test>
class until_view : public step_view<until_view<V, Test>, V> {
 public:
  using value_type = typename V::value_type;
  using reference = typename V::reference;
  static constexpr view_traits traits = [] {
    view_traits t = V::traits.swept();
    t.ends = true;
    return t;
  }();

  WEFT_ANYWHERE explicit until_view(V base) : until_view::step_view(std::move(base)) {}

  template <class Map>
  WEFT_ANYWHERE auto rebuild(Map& map) const {
    return until_view<decltype(map(this->inner())), Test>(map(this->inner()));
  }

  template <class Tile>
  class cursor : public cursor_t<V, Tile> {
    using base = cursor_t<V, Tile>;

   public:
    WEFT_ANYWHERE cursor(const until_view& view, Tile& tile) : base(view.inner(), tile) {}

    template <class Sweep, class Slot, class Next>
    WEFT_ANYWHERE void push(Sweep s, Slot slot, Next&& next) {
      base::push(s, slot, detail::received_by(this, s, slot, next));
    }

    template <class Sweep, class Slot, class X, class Next>
    WEFT_ANYWHERE void receive(Sweep /*s*/, Slot /*slot*/, X&& x, Next& next) {
      found_ = found_ || Test{}(x);
      next(std::forward<X>(x));
    }

    [[nodiscard]] WEFT_ANYWHERE bool finished() const {
      return found_ || detail::is_finished<V>(static_cast<const base&>(*this));
    }

   private:
    bool found_ = false;
  };
};

template <class Test, class V>
WEFT_ANYWHERE until_view<V, Test> until(const V& view) {
  return until_view<V, Test>(view);
}

}  // namespace weft::inline WEFT_ABI::detail
