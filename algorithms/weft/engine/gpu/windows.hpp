// The GPU's cursor for the windows of adjacent<N>. The tile holds only each window's last member. A thread
// reads the other members of its first window by index, and then slides that window along in registers.
#pragma once

#include <weft/engine/gpu/device_tile.hpp>
#include <weft/views/detail/windows.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class V, class Shape>
class sliding_cursor : public cursor_t<typename V::slice_type, device_tile<Shape>> {
  using base = cursor_t<typename V::slice_type, device_tile<Shape>>;
  using T = typename V::slice_type::value_type;
  static constexpr std::size_t earlier = std::tuple_size_v<typename V::value_type> - 1;

 public:
  WEFT_DEVICE_INLINE sliding_cursor(const V& view, device_tile<Shape>& tile)
      : base(view.template branch<earlier>(), tile), originals_(view, tile) {
    if (tile.valid() == 0) return;
    with_indices<earlier>([&](auto... i) {
      (detail::construct_at(&first_[i.value].value,
                            view.template branch<i.value>().at(on_device{}, tile.first())),
       ...);
    });
  }

  /// A sweep must push all the thread's slots, in order.
  template <class Sweep, class Next>
  WEFT_DEVICE_INLINE void push(Sweep s, unsigned slot, Next&& next) {
    if constexpr (Sweep::references && refers<V>) {
      originals_.push(s, slot, next);
    } else {
      base::push(s, slot, [&](const T& last) {
        with_indices<earlier>([&](auto... i) {
          if (slot == 0) (detail::overwrite(held_[i.value], first_[i.value]), ...);
          typename V::value_type members(held_[i.value].value..., last);
          (detail::construct_at(&held_[i.value].value, weft::get<i.value + 1>(members)), ...);
          next(std::move(members));
        });
      });
    }
  }

 private:
  direct_leaf<V> originals_;
  uninitialized_slot<T> first_[earlier], held_[earlier];
};

template <class Zip, class Shape>
  requires(!Shape::striped)
struct cursor_of<windows_view<Zip>, device_tile<Shape>> {
  using type = sliding_cursor<windows_view<Zip>, Shape>;
};

}  // namespace weft::inline WEFT_ABI::detail
