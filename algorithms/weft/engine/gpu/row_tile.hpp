// The pipeline of one row, and the tile from which its cursor reads.
#pragma once

#include <weft/engine/gpu/row_transfer.hpp>
#include <weft/support/short_named.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A source as the leaf that a tile loads, and the transforms of it that a row's own sweeps apply. An array
/// is then copied as bytes.
template <class V>
auto leaf_and_row(const V& source, std::size_t width) {
  if constexpr (instance_of<V, transform_view> && !V::traits.leaf) {
    const auto [leaf, row] = detail::leaf_and_row(source.inner(), width);
    using row_type = transform_view<std::remove_const_t<decltype(row)>, typename V::function_type>;
    return std::pair(leaf, row_type(row, source.function()));
  } else {
    using T = typename V::value_type;
    return std::pair(source,
                     group_members<T, std::conditional_t<is_span<V>, typename V::reference, T>, true>(width));
  }
}

/// The map that rebuilds a row's pipeline with a stage for each step that needs its whole row.
template <class Engine>
struct in_row_form {
  template <class V>
  auto operator()(const V& view) const {
    Engine::template require_runnable<V>();
    if constexpr (needs_whole_group<V>) {
      return view.in_row((*this)(view.inner()));
    } else {
      return view.rebuild(*this);
    }
  }
  template <class V>
  auto dense(const V& view) const {
    return (*this)(view);
  }
};

/// A row's leaf, its memos and its output each have a column, and those whose elements have the same size and
/// alignment share it. That is safe since no sweep goes back beyond the last memo that has been filled.
template <class... T>
struct row_columns {
  static constexpr std::array<std::size_t, sizeof...(T)> sizes{sizeof(T)...}, alignments{alignof(T)...};

  struct extent {
    std::size_t bytes = 0, count = 0;
    [[nodiscard]] constexpr std::size_t of(std::size_t slots) const {
      return slots * bytes + count * row_column_slack;
    }
  };

  /// The columns before that of elements with this size and alignment; all of them if there is none.
  static constexpr extent before(std::size_t size, std::size_t alignment) {
    extent found;
    for (std::size_t i = 0; i < sizeof...(T) && (sizes[i] != size || alignments[i] != alignment); ++i) {
      bool shared = false;
      for (std::size_t j = 0; j < i; ++j)
        shared = shared || (sizes[j] == sizes[i] && alignments[j] == alignments[i]);
      if (!shared) found = {found.bytes + sizes[i], found.count + 1};
    }
    return found;
  }
  static constexpr extent all = before(0, 0);
  static constexpr bool fit = all.bytes <= tuning::row_slot_bytes && ((alignof(T) <= 16) && ...);

  /// Only the first column has the skew.
  template <class U>
  WEFT_DEVICE_INLINE static U* of(unsigned slots, unsigned skew) {
    constexpr extent earlier = before(sizeof(U), alignof(U));
    return reinterpret_cast<U*>(hardware::dynamic_shared() + (earlier.count == 0 ? skew : earlier.of(slots)));
  }
};

/// The cursor of a row's members, which it asks its tile for.
template <class Tile>
class member_leaf {
 public:
  template <class V>
  WEFT_DEVICE_INLINE member_leaf(const V& /*view*/, Tile& tile) : tile_(tile) {}

  template <class Sweep, class Next>
  WEFT_DEVICE_INLINE void push(Sweep /*s*/, unsigned slot, Next&& next) const {
    next(tile_.member(slot));
  }
  template <class Sweep>
  WEFT_DEVICE_INLINE void probe(Sweep /*s*/, unsigned /*slot*/) const {}
  template <class Sweep>
  WEFT_DEVICE_INLINE void begin(Sweep /*s*/) const {}
  template <int Level>
  WEFT_DEVICE_INLINE tuple<> carriers() const {
    return {};
  }

 private:
  const Tile& tile_;
};

/// One thread's run of a row that is in shared memory. It starts at `start` in the row, and at `place` in a
/// column.
template <class T, class Columns, class Memos>
struct row_tile {
  static constexpr int tree_levels = 0;
  using mask = bit_mask<0>;
  template <class V>
  using leaf = std::conditional_t<is_group_members<V>, member_leaf<row_tile>, direct_leaf<V>>;

  std::size_t start;
  unsigned place, slots, skew;

  WEFT_DEVICE_INLINE std::size_t first() const { return start; }
  template <class U>
  WEFT_DEVICE_INLINE U* run() const {
    return Columns::template of<U>(slots, skew) + place;
  }
  WEFT_DEVICE_INLINE const T& member(unsigned slot) const { return run<T>()[slot]; }
};

/// A transform's cursor that keeps its results from the first sweep that needs them.
template <class Step, class Tile>
class row_memo : public cursor_t<source_of<Step>, Tile> {
  using base = cursor_t<source_of<Step>, Tile>;
  using T = typename Step::value_type;

 public:
  WEFT_DEVICE_INLINE row_memo(const Step& step, Tile& tile)
      : base(step.inner(), tile), f_(&step.function()), results_(tile.template run<T>()) {}

  template <class Sweep, class Next>
  WEFT_DEVICE_INLINE void push(Sweep s, unsigned slot, Next&& next) {
    if constexpr (Sweep::level == Step::traits.depth) {
      const auto keep = [&](auto&& x) {
        const T result = detail::invoke(on_device{}, *f_, std::forward<decltype(x)>(x));
        detail::construct_at(results_ + slot, result);
        next(T(result));
      };
      base::push(s, slot, detail::short_named(keep));
    } else {
      next(T(results_[slot]));
    }
  }

 private:
  typename Step::function_type* f_;
  T* results_;
};

template <class Step, class T, class Columns, class Memos>
  requires is_listed<Step, Memos>
struct cursor_of<Step, row_tile<T, Columns, Memos>> {
  using type = row_memo<Step, row_tile<T, Columns, Memos>>;
};

template <int Depth>
struct wants_row_memo {
  template <class Step>
  static constexpr bool holds() {
    return memoisable<Step> && Step::traits.depth < Depth;
  }
};

/// One element of a row that is read where it lies, for a pipeline without carries.
template <class Leaf>
struct row_element_tile {
  static constexpr int tree_levels = 0;
  template <class V>
  using leaf = std::conditional_t<is_group_members<V>, member_leaf<row_element_tile>, direct_leaf<V>>;

  const Leaf& source;
  std::size_t start, position;  // in the row, and in the source

  WEFT_DEVICE_INLINE std::size_t first() const { return start; }
  WEFT_DEVICE_INLINE typename Leaf::value_type member(unsigned /*slot*/) const {
    return source.at(on_device{}, position);
  }
};

}  // namespace weft::inline WEFT_ABI::detail
