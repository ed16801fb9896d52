// The GPU's memo of a transform. As soon as the transform's arguments are known, its cursor sweeps the source
// once and puts the results where the source's columns were. The later sweeps read only those.
#pragma once

#include <weft/engine/gpu/device_tile.hpp>
#include <weft/engine/gpu/warp_queue.hpp>
#include <weft/support/short_named.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A value for each slot of a warp. The bytes of one lie in several columns, of the types Column.
template <class Shape, class Columns>
class split_cells;

template <class Shape, class... Column>
class split_cells<Shape, type_list<Column...>> {
  template <class T>
  using raw = std::conditional_t<(sizeof(T) < 4 && std::has_single_bit(sizeof(T))), word_for<sizeof(T)>,
                                 chunk<sizeof(T)>>;
  static constexpr std::size_t bytes = (sizeof(Column) + ...);

 public:
  /// The cells of N consecutive slots.
  template <unsigned N>
  using held = tuple<registers<raw<Column>, N>...>;

  WEFT_DEVICE_INLINE explicit split_cells(Column*... column) : columns_(column...) {}

  template <class Held>
  WEFT_DEVICE_INLINE void load(Held& cells, unsigned place) const {
    each_part<bytes>([&](auto i, std::size_t /*offset*/) { weft::get<i.value>(cells).load(at(i, place)); });
  }
  template <class T, class Held>
  WEFT_DEVICE_INLINE void store(const Held& cells, unsigned place) const {
    each_part<sizeof(T)>(
        [&](auto i, std::size_t /*offset*/) { weft::get<i.value>(cells).store(at(i, place)); });
  }

  template <class T, class Held>
  WEFT_DEVICE_INLINE static T get(const Held& cells, unsigned k) {
    uninitialized_slot<T> x;
    each_part<sizeof(T)>([&](auto i, std::size_t offset) {
      const auto part = weft::get<i.value>(cells).get(k);
      WEFT_COPY_BYTES(reinterpret_cast<std::byte*>(&x) + offset, &part,
                      min(sizeof(part), sizeof(T) - offset));
    });
    return x.value;
  }
  template <class T, class Held>
  WEFT_DEVICE_INLINE static void set(Held& cells, unsigned k, const T& x) {
    each_part<sizeof(T)>([&](auto i, std::size_t offset) {
      decltype(weft::get<i.value>(cells).get(k)) part{};
      WEFT_COPY_BYTES(&part, reinterpret_cast<const std::byte*>(&x) + offset,
                      min(sizeof(part), sizeof(T) - offset));
      weft::get<i.value>(cells).set(k, part);
    });
  }

 private:
  // Calls `f(the column's number, the offset of its part)` for the columns that the first Used bytes lie in.
  template <std::size_t Used, std::size_t I = 0, std::size_t Offset = 0, class F>
  WEFT_DEVICE_INLINE static void each_part([[maybe_unused]] const F& f) {
    if constexpr (Offset < Used) {
      f(constant<I>{}, Offset);
      each_part<Used, I + 1, Offset + sizeof(std::tuple_element_t<I, tuple<Column...>>)>(f);
    }
  }

  template <class Index>
  WEFT_DEVICE_INLINE auto* at(Index i, unsigned place) const {
    auto* element = Shape::place(weft::get<i.value>(columns_), place);
    return reinterpret_cast<raw<std::remove_pointer_t<decltype(element)>>*>(element);
  }

  tuple<Column*...> columns_;
};

template <class Step, class Shape>
class memo_cursor : public cursor_t<source_of<Step>, device_tile<Shape>> {
  using V = source_of<Step>;
  using X = typename V::value_type;
  using R = typename Step::value_type;
  using tile_type = device_tile<Shape>;
  using base = cursor_t<V, tile_type>;
  using cells = split_cells<Shape, decltype(typename V::columns{} + own_column<Step>{})>;
  using group = typename cells::template held<Shape::group>;
  static constexpr int level = V::traits.depth;

 public:
  WEFT_DEVICE_INLINE memo_cursor(const Step& view, tile_type& tile)
      : memo_cursor(view, tile, tile, typename V::columns{}, own_column<Step>{}) {}

  template <class Sweep>
  WEFT_DEVICE_INLINE void begin(Sweep s) {
    if constexpr (Sweep::level < level) base::begin(s);
    if constexpr (Sweep::level == level) fill();
    if constexpr (Sweep::overwrites) {
      WEFT_UNROLL
      for (unsigned g = 0; g < Shape::groups; ++g) cells_.load(groups_[g], mine(g * Shape::group));
    }
  }

  template <class Sweep, class Slot>
  WEFT_DEVICE_INLINE void probe([[maybe_unused]] Sweep s, [[maybe_unused]] Slot slot) {
    if constexpr (Sweep::level < level) base::probe(s, slot);
  }

  template <class Sweep, class Next>
  WEFT_DEVICE_INLINE void push(Sweep /*s*/, unsigned slot, Next&& next) {
    group& results = groups_[Sweep::overwrites ? slot / Shape::group : 0];
    if (!Sweep::overwrites && slot % Shape::group == 0) cells_.load(results, mine(slot));
    if constexpr (!V::traits.dense) {
      if (!base::mask().test(slot)) return;
    }
    next(cells::template get<R>(results, slot % Shape::group));
  }
  template <class Sweep, class Next>
  WEFT_DEVICE_INLINE void push(Sweep s, past_end slot, Next&& next) {
    base::push(s, slot, detail::short_named([&](auto&& x) { next(apply(std::forward<decltype(x)>(x))); }));
  }

 private:
  // `before` is the tile as it was until the source took its columns, so it gives those again.
  template <class... In, class... Own>
  WEFT_DEVICE_INLINE memo_cursor(const Step& view, tile_type& tile, [[maybe_unused]] tile_type before,
                                 type_list<In...> /*in*/, type_list<Own...> /*own*/)
      : base(view.inner(), tile),
        tile_(&tile),
        f_(&view.function()),
        cells_{before.template next_column<In>()..., tile.template next_own_column<Own>()...} {}

  WEFT_DEVICE_INLINE unsigned mine(unsigned slot) const { return tile_->lane_place() + slot; }

  template <class Argument>
  WEFT_DEVICE_INLINE R apply(Argument&& x) const {
    return detail::invoke(on_device{}, *f_, std::forward<Argument>(x));
  }

  WEFT_DEVICE_INLINE void fill() {
    constexpr sweep<on_device, level, purpose::carry> own;
    base::begin(own);
    group some{};
    tile_->template walk<V::traits.dense && !V::traits.masked>(
        [&](unsigned slot) {
          base::push(own, slot, [&](auto&& x) {
            if constexpr (V::traits.dense) {
              cells::set(some, slot % Shape::group, apply(std::forward<decltype(x)>(x)));
            } else {
              cells::set(some, slot % Shape::group, X(std::forward<decltype(x)>(x)));
            }
          });
        },
        [&](unsigned g) {
          cells_.template store<std::conditional_t<V::traits.dense, R, X>>(some, mine(g * Shape::group));
          detail::overwrite(some, {});
        });
    if constexpr (!V::traits.dense) apply_to_kept();
  }

  // After a filter, the lanes share out the warp's elements, so that all are busy however few are kept. That
  // costs more than it saves if the function turns out to be quick, and then each lane takes its own.
  WEFT_DEVICE_INLINE void apply_to_kept() const {
    const auto any_lane = [](bool vote) { return weft::warp_ballot(tile_type::warp(), vote) != 0; };
    std::uint64_t left = base::mask().bits();
    warp_queue<unsigned, decltype(tile_type::block())> places;
    const auto next_own = [&] {
      const unsigned place = mine(static_cast<unsigned>(highest_bit(left ^ (left - 1))));
      return left &= left - 1, place;
    };
    for (bool shares = true;;) {
      unsigned place = UINT32_MAX;
      if (shares && !any_lane(left == 0)) {  // while every lane has one of its own, there is nothing to share
        place = next_own();
      } else {
        while (shares && !places.is_full() && any_lane(left != 0)) {
          const bool has_one = left != 0;
          places.give(has_one, next_own());
        }
        if (places.is_empty()) break;
        places.take([&](unsigned given) { place = given; });
      }
      const std::uint32_t start = hardware::cycles();
      if (place != UINT32_MAX) replace<1>(place, 1);
      tile_type::warp().sync();
      shares = shares && any_lane(hardware::cycles() - start > tuning::costly_cycles);
    }
    WEFT_UNROLL_BY(1)
    for (unsigned slot = 0; left != 0; slot += Shape::group, left >>= Shape::group)
      replace<Shape::group>(mine(slot), static_cast<unsigned>(left));
    // begin() loads all of Shape::groups, which in a resized tile reach into the next lanes' cells.
    tile_type::warp().sync();
  }

  // Of N cells from `place` on, replaces each whose bit is set by the function's result.
  template <unsigned N>
  WEFT_DEVICE_INLINE void replace(unsigned place, unsigned bits) const {
    using passed = std::conditional_t<std::is_lvalue_reference_v<typename V::reference>, const X&, X&&>;
    typename cells::template held<N> before;
    decltype(before) after{};
    cells_.load(before, place);
    WEFT_UNROLL
    for (unsigned k = 0; k < N; ++k) {
      const bool wanted = (bits >> k & 1U) != 0;
      if (wanted) cells::set(after, k, apply(static_cast<passed>(cells::template get<X>(before, k))));
      if (!wanted) cells::set(after, k, cells::template get<chunk<sizeof(R)>>(before, k));
    }
    cells_.template store<R>(after, place);
  }

  const tile_type* tile_;
  typename Step::function_type* f_;
  cells cells_;
  group groups_[Shape::groups];
};

template <class Step, class Shape>
  requires is_listed<Step, typename Shape::memos>
struct cursor_of<Step, device_tile<Shape>> {
  using type = memo_cursor<Step, Shape>;
};

}  // namespace weft::inline WEFT_ABI::detail
