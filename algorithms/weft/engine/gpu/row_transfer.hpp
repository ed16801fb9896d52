// A block moves a tile of rows between global and shared memory.
#pragma once

#include <weft/engine/gpu/copy.hpp>
#include <weft/engine/gpu/row_layout.hpp>

namespace weft::inline WEFT_ABI::detail {

using row_block = block<tuning::row_threads>;

/// The elements of one tile: `count` of them from `origin` on, in rows that lie as on a row_grid.
class row_run {
 public:
  WEFT_DEVICE_INLINE row_run(const row_layout& layout, const row_grid& grid, std::size_t first_row,
                             std::size_t first_column)
      : layout_(layout),
        origin_(first_row * grid.pitch + first_column * grid.step),
        pitch_(grid.pitch),
        step_(grid.step),
        contiguous_(grid.step == 1 && (grid.pitch == grid.width || layout.tile_rows() == 1)) {
    const auto rows = static_cast<unsigned>(min(grid.count - first_row, layout.tile_rows()));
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
      if (is_image())
        return load_image(reinterpret_cast<std::byte*>(column), reinterpret_cast<const std::byte*>(from),
                          sizeof(T));
      if (moves_words(from)) {
        return each_word<T>([&](unsigned slot, std::size_t i) {
          hardware::copy_to_shared(reinterpret_cast<word<T>*>(column + slot),
                                   reinterpret_cast<const word<T>*>(from + i));
        });
      }
    }
    each_place<1>([&](unsigned slot, std::size_t i) {
      std::construct_at(column + slot, source.at(on_device{}, origin_ + i));
    });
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
        return each_word<T>([&](unsigned slot, std::size_t i) {
          *reinterpret_cast<word<T>*>(to + i) = *reinterpret_cast<const word<T>*>(column + slot);
        });
      }
    }
    each_place<1>([&](unsigned slot, std::size_t i) { sink.write_one(origin_ + i, column[slot]); });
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

  template <class T, class F>
  WEFT_DEVICE_INLINE void each_word([[maybe_unused]] const F& f) const {
    if constexpr (has_words<T>) each_place<per_word<T>>(f);
  }

  // Calls `f(slot, distance from the origin)` for this thread's share of every Step-th element.
  template <unsigned Step, class F>
  WEFT_DEVICE_INLINE void each_place(const F& f) const {
    if (contiguous_) {
      const unsigned padding = layout_.pitch - layout_.width;
      WEFT_UNROLL_BY(8)
      for (unsigned k = thread() * Step; k < count_; k += Step * row_layout::threads)
        f(k + layout_.row_of(k) * padding, k);
    } else {
      WEFT_UNROLL_BY(4)
      for (unsigned k = thread() * Step; k < count_; k += Step * row_layout::threads) {
        const unsigned row = layout_.row_of(k);
        const unsigned column = k - row * layout_.width;
        f(row * layout_.pitch + column, row * pitch_ + column * step_);
      }
    }
  }

  WEFT_DEVICE_INLINE void load_image(std::byte* to, const std::byte* from, unsigned element_bytes) const {
    const quad_split split(from, count_ * element_bytes);
    WEFT_UNROLL_BY(4)
    for (unsigned k = thread(); k < split.quads; k += row_layout::threads) {
      hardware::copy_to_shared(reinterpret_cast<quad*>(to + split.head) + k,
                               reinterpret_cast<const quad*>(from + split.head) + k);
    }
    split.copy_ends(thread(), to, from);
  }

  template <class T>
  WEFT_DEVICE_INLINE void store_image(std::byte* to, const std::byte* from) const {
    const quad_split split(to, count_ * unsigned{sizeof(T)});
    const unsigned skew = misalignment(from + split.head);
    const auto* source = reinterpret_cast<const quad*>(from + split.head - skew);
    WEFT_UNROLL_BY(4)
    for (unsigned k = thread(); k < split.quads; k += row_layout::threads) {
      reinterpret_cast<quad*>(to + split.head)[k] =
          skew == 0 ? source[k] : straddle<alignof(T)>(source[k], source[k + 1], skew);
    }
    split.copy_ends(thread(), to, from);
  }

  const row_layout& layout_;
  std::size_t origin_, pitch_, step_;
  unsigned count_;
  bool contiguous_;
};

/// The bytes that a column takes beside its slots, for its skew and for a store that reads past its end.
inline constexpr unsigned row_column_slack = 32;

}  // namespace weft::inline WEFT_ABI::detail
