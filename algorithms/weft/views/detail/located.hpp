// Yields (slot position, element). Unlike enumerate it counts dropped elements too, so it needs no carry.
#pragma once

#include <weft/pipeline/view.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class V>
class located_view : public step_view<located_view<V>, V> {
 public:
  using value_type = tuple<std::size_t, typename V::value_type>;
  using reference = tuple<std::size_t, member_reference_t<typename V::reference>>;
  static constexpr view_traits traits = V::traits.swept();

  WEFT_ANYWHERE explicit located_view(V base) : located_view::step_view(std::move(base)) {}

  template <class Map>
  WEFT_ANYWHERE auto rebuild(Map& map) const {
    return located_view<decltype(map(this->inner()))>(map(this->inner()));
  }

  template <class F>
  void touch(const element_access& at, F& f) const {
    this->inner().touch(at, f);
  }

  template <class Tile>
  class cursor : public cursor_t<V, Tile> {
    using base = cursor_t<V, Tile>;

   public:
    WEFT_ANYWHERE cursor(const located_view& view, Tile& tile)
        : base(view.inner(), tile), view_(&view.inner()), first_(tile.first()) {}

    template <class Sweep, class Slot, class Next>
    WEFT_ANYWHERE void push(Sweep s, Slot slot, Next&& next) {
      base::push(s, slot, detail::received_by(this, s, slot, next));
    }
    template <class Sweep, class Slot, class X, class Next>
    WEFT_ANYWHERE void receive(Sweep /*s*/, Slot slot, X&& x, Next& next) const {
      next(tuple<std::size_t, carried_t<Sweep, X>>(position(slot), std::forward<X>(x)));
    }

   private:
    [[nodiscard]] WEFT_ANYWHERE std::size_t position(std::size_t slot) const { return first_ + slot; }
    [[nodiscard]] WEFT_ANYWHERE std::size_t position(past_end /*slot*/) const { return live_extent(*view_); }

    const V* view_;
    std::size_t first_;
  };
};

}  // namespace weft::inline WEFT_ABI::detail
