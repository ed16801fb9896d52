// A block moves a tile of rows between global and shared memory.
#pragma once

#include <weft/engine/gpu/copy.hpp>
#include <weft/engine/gpu/row_layout.hpp>

namespace weft::inline WEFT_ABI::detail {

using row_block = block<tuning::row_threads>;

/// Calls `put(i, get(i))` for each i below `count`. A batch of gets comes before its puts, so that their
/// loads overlap.
template <unsigned Batch, class Get, class Put>
WEFT_DEVICE_INLINE void in_batches(unsigned count, const Get& get, const Put& put) {
  unsigned i = 0;
  WEFT_UNROLL_BY(1)
  for (; i + Batch <= count; i += Batch) {
    uninitialized_slot<decltype(get(i))> held[Batch];
    WEFT_UNROLL
    for (unsigned k = 0; k < Batch; ++k) detail::construct_at(&held[k].value, get(i + k));
    WEFT_UNROLL
    for (unsigned k = 0; k < Batch; ++k) put(i + k, held[k].value);
  }
  if constexpr (Batch > 1) {
    detail::in_batches<max(Batch / 4, 1)>(
        count - i, [&](unsigned k) { return get(i + k); }, [&](unsigned k, const auto& x) { put(i + k, x); });
  }
}

/// The elements of T that a thread loads at once.
template <class T>
inline constexpr unsigned batch_of =
    std::bit_floor(std::clamp<unsigned>(tuning::row_batch_bytes / sizeof(T), 1, 16));

/// The elements of one tile: `count` of them from `origin` on, in rows that lie as on a row_grid.
class row_run {
 public:
  WEFT_DEVICE_INLINE row_run(const row_layout& layout, const row_grid& grid, std::size_t first_row,
                             std::size_t first_column)
      : layout_(layout),
        origin_(first_row * grid.pitch + first_column * grid.step),
        pitch_(grid.pitch),
        step_(grid.step),
        contiguous_(grid.step == 1 && (grid.pitch == grid.width || layout.tile_rows == 1)) {
    const auto rows = static_cast<unsigned>(min(grid.count - first_row, layout.tile_rows));
    const std::size_t last = grid.width_of(first_row + rows - 1);
    count_ = (rows - 1) * static_cast<unsigned>(grid.width) +
             static_cast<unsigned>(min(last - min(first_column, last), layout.width));
  }

  /// How far from the start of its column the tile must lie. A run that is copied 16 bytes at a time keeps
  /// its misalignment.
  template <class V>
  WEFT_DEVICE_INLINE unsigned skew([[maybe_unused]] const V& source) const {
    if constexpr (is_span<V>) {
      if (is_image()) return misalignment(source.data() + origin_);
    }
    return 0;
  }

  /// Starts to load the tile. It is there after await_copies() and a barrier.
  template <class V, class T>
  WEFT_DEVICE_INLINE void load(const V& source, T* column) const {
    if constexpr (is_span<V>) {
      const T* from = source.data() + origin_;
      if (is_image()) {
        load_image(reinterpret_cast<std::byte*>(column), reinterpret_cast<const std::byte*>(from), sizeof(T));
        return;
      }
      if (moves_words(from)) {
        return each_word<T>(
            [&](unsigned /*slot*/, auto i) { return reinterpret_cast<const word<T>*>(from + i); },
            [&](unsigned slot, auto /*i*/, const word<T>* found) {
              hardware::copy_to_shared(reinterpret_cast<word<T>*>(column + slot), found);
            });
      }
    }
    each_place<1, batch_of<T>>(
        [&](unsigned /*slot*/, auto i) { return T(source.at(on_device{}, origin_ + i)); },
        [&](unsigned slot, auto /*i*/, const T& x) { detail::construct_at(column + slot, x); });
  }

  /// Asks L2 for the run that lies `ahead` elements further on.
  template <class V>
  WEFT_DEVICE_INLINE void prefetch([[maybe_unused]] const V& source,
                                   [[maybe_unused]] std::size_t ahead) const {
    if constexpr (is_span<V>) {
      const unsigned bytes = count_ * unsigned{sizeof(typename V::value_type)};
      if (ahead != 0 && contiguous_ && bytes >= 32 && origin_ + ahead + count_ <= source.extent())
        warp_prefetch(row_block(), reinterpret_cast<const std::byte*>(source.data() + origin_ + ahead),
                      bytes);
    }
  }

  template <class Writer, class T>
  WEFT_DEVICE_INLINE void store(const Writer& sink, const T* column) const {
    if constexpr (Writer::as_bytes) {
      T* to = sink.out.data() + origin_;
      if (is_image())
        return store_image<T>(reinterpret_cast<std::byte*>(to), reinterpret_cast<const std::byte*>(column));
      if (moves_words(to)) {
        return each_word<T>(
            [&](unsigned slot, auto /*i*/) { return *reinterpret_cast<const word<T>*>(column + slot); },
            [&](unsigned /*slot*/, auto i, const word<T>& x) { *reinterpret_cast<word<T>*>(to + i) = x; });
      }
    }
    each_place<1, min(batch_of<T>, 4)>(
        [&](unsigned slot, auto /*i*/) { return column[slot]; },
        [&](unsigned /*slot*/, auto i, const T& x) { sink.write_one(origin_ + i, x); });
  }

 private:
  template <class T>
  static constexpr bool has_words = std::has_single_bit(sizeof(T)) && sizeof(T) <= 16;
  template <class T>
  using word = chunk<has_words<T> ? max(sizeof(T), 4) : 4>;
  template <class T>
  static constexpr unsigned per_word = max(4 / sizeof(T), 1);

  WEFT_DEVICE_INLINE static unsigned thread() { return static_cast<unsigned>(row_block().thread_id()); }

  // The tile in shared memory has the same bytes as the run.
  WEFT_DEVICE_INLINE bool is_image() const { return contiguous_ && layout_.pitch == layout_.width; }

  template <class T>
  WEFT_DEVICE_INLINE bool moves_words(const T* first) const {
    const std::size_t lengths = count_ | layout_.width | layout_.pitch | pitch_;
    return has_words<T> && reinterpret_cast<std::uintptr_t>(first) % sizeof(word<T>) == 0 &&
           (per_word<T> == 1 || (step_ == 1 && lengths % per_word<T> == 0));
  }

  // This thread's share of `count` things.
  WEFT_DEVICE_INLINE static unsigned share_of(unsigned count) {
    return (count + row_layout::threads - 1 - thread()) / row_layout::threads;
  }

  template <class T, class Get, class Put>
  WEFT_DEVICE_INLINE void each_word([[maybe_unused]] const Get& get, [[maybe_unused]] const Put& put) const {
    if constexpr (has_words<T>) each_place<per_word<T>, 4>(get, put);
  }

  struct place {
    unsigned slot, column;
    std::size_t distance;  // from the origin
  };

  WEFT_DEVICE_INLINE place place_of(unsigned k) const {
    const unsigned row = layout_.row_of(k);
    const unsigned column = k - row * layout_.width;
    return {row * layout_.pitch + column, column, row * pitch_ + column * step_};
  }

  // For this thread's share of every Step-th element, calls `put(slot, distance, get(slot, distance))`.
  template <unsigned Step, unsigned Batch, class Get, class Put>
  WEFT_DEVICE_INLINE void each_place(const Get& get, const Put& put) const {
    constexpr unsigned stride = row_layout::threads * Step;
    const place first = place_of(thread() * Step);
    const place each = place_of(stride);
    const auto walk = [&](auto even) {
      // A thread's places are evenly spaced, but for a jump wherever they pass the end of a row.
      const auto advance = [&](place& at) {
        at = {at.slot + each.slot, at.column + each.column, at.distance + (even ? stride : each.distance)};
        if (even || at.column < layout_.width) return;
        at = {at.slot + layout_.pitch - layout_.width, at.column - layout_.width,
              at.distance + pitch_ - layout_.width * step_};
      };
      place getting = first;
      place putting = first;
      detail::in_batches<Batch>(
          share_of(count_ / Step),
          [&](unsigned /*i*/) {
            const place at = getting;
            return advance(getting), get(at.slot, at.distance);
          },
          [&](unsigned /*i*/, const auto& x) { put(putting.slot, putting.distance, x), advance(putting); });
    };
    contiguous_ && (each.column == 0 || layout_.pitch == layout_.width) ? walk(std::true_type{})
                                                                        : walk(std::false_type{});
  }

  WEFT_DEVICE_INLINE void load_image(std::byte* to, const std::byte* from, unsigned element_bytes) const {
    const quad_split split(from, count_ * element_bytes);
    auto* target = reinterpret_cast<quad*>(to + split.head) + thread();
    const auto* source = reinterpret_cast<const quad*>(from + split.head) + thread();
    const unsigned count = share_of(split.quads);
    WEFT_UNROLL_BY(4)
    for (unsigned i = 0; i < count; ++i, target += row_layout::threads, source += row_layout::threads)
      hardware::copy_to_shared(target, source);
    if (thread() < 32) split.copy_ends(thread(), to, from);
  }

  template <class T>
  WEFT_DEVICE_INLINE void store_image(std::byte* to, const std::byte* from) const {
    const quad_split split(to, count_ * unsigned{sizeof(T)});
    const unsigned skew = misalignment(from + split.head);
    auto* target = reinterpret_cast<quad*>(to + split.head) + thread();
    const auto* source = reinterpret_cast<const quad*>(from + split.head - skew) + thread();
    const unsigned count = share_of(split.quads);
    if (skew == 0) {
      WEFT_UNROLL_BY(4)
      for (unsigned i = 0; i < count; ++i, target += row_layout::threads, source += row_layout::threads)
        *target = *source;
    } else {
      WEFT_UNROLL_BY(1)
      for (unsigned i = 0; i < count; ++i, target += row_layout::threads, source += row_layout::threads) {
        const quad low = source[0];
        const quad high = source[1];
        *target = straddle<alignof(T)>(low, high, skew);
      }
    }
    if (thread() < 32) split.copy_ends(thread(), to, from);
  }

  const row_layout& layout_;
  std::size_t origin_, pitch_, step_;
  unsigned count_;
  bool contiguous_;
};

/// The bytes that a column takes beside its slots, for its skew and for a store that reads past its end.
inline constexpr unsigned row_column_slack = 32;

}  // namespace weft::inline WEFT_ABI::detail
