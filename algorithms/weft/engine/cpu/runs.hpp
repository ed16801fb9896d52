// Moves runs of lightweight elements between a CPU tile, a buffer and an output, in loops that vectorise.
#pragma once

#include <weft/engine/cpu/tiles.hpp>
#include <weft/sinks/copy.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A program cannot tell whether a T is assigned or its bytes are copied, or how often.
template <class T>
concept bytewise = std::is_trivial_v<T> && std::is_trivially_copy_constructible_v<T> &&
                   std::is_trivially_copy_assignable_v<T> && !std::is_volatile_v<T>;

/// A bytewise T so small that a copy costs less than a mispredicted branch.
template <class T>
concept lightweight = bytewise<T> && sizeof(T) <= tuning::cpu_lightweight_bytes;

template <class V, class T>
concept span_of = is_span<V> && std::same_as<typename V::value_type, T>;

template <class View, class Out>
concept copies_bytes =
    is_span<View> && span_of<Out, typename View::value_type> && bytewise<typename View::value_type>;

/// How many of `count` elements from `position` on fit the output.
template <class Out>
std::size_t fitting(const Out& out, std::size_t position, std::size_t count) {
  return min(count, out.extent() - min(position, out.extent()));
}

/// Whether the output is too large to stay in cache, and so is written with non-temporal stores.
template <class Out>
bool is_streamed(const Out& out) {
  return out.extent() >= tuning::cpu_stream_bytes / sizeof(typename Out::value_type);
}

/// Writes `count` elements from `position` on. `fill(to, done, n)` puts the next n of them at `to`.
template <lightweight T, class Out, class Fill>
WEFT_INLINE_HOST inline void put_generated(const Out& out, std::size_t position, std::size_t count,
                                           Fill&& fill) {
  constexpr std::size_t run = tuning::cpu_run_bytes / sizeof(T);
  alignas(simd::line_bytes) T buffer[run];
  for (std::size_t done = 0, n = 0; done < count; done += n) {
    if constexpr (span_of<Out, T>) {
      T* const to = out.data() + position + done;
      const bool streams = detail::is_streamed(out);
      const std::size_t into_line = reinterpret_cast<std::uintptr_t>(to) % simd::line_bytes / sizeof(T);
      n = streams ? min(count - done, run - into_line) : count;
      fill(streams ? buffer : to, done, n);
      if (!streams) return;
      simd::stream(to, buffer, n * sizeof(T));
    } else {
      n = min(count - done, run);
      fill(buffer, done, n);
      for (std::size_t i = 0; i < n; ++i) detail::assign_at<T>(out, position + done + i, T(buffer[i]));
    }
  }
  simd::end_streaming();
}

/// Writes as many of `count` elements as fit from `position` on.
template <class T, class Out>
void put_run(const Out& out, std::size_t position, const T* from, std::size_t count) {
  count = detail::fitting(out, position, count);
  if constexpr (span_of<Out, T>) {
    if (count == 0) return;
    if (detail::is_streamed(out)) {
      simd::stream(out.data() + position, from, count * sizeof(T));
      simd::end_streaming();
    } else {
      std::memmove(out.data() + position, from, count * sizeof(T));
    }
  } else {
    for (std::size_t i = 0; i < count; ++i) detail::assign_at<T>(out, position + i, T(from[i]));
  }
}

/// Compacts a tile's elements in order, into a buffer for each side: one for a filter, two for a partition.
template <class T, std::size_t Sides = 1>
class collector {
 public:
  /// A thread that is alone takes its tile in pieces of at most this many slots.
  static constexpr std::size_t piece = tuning::cpu_tile_most;

  /// Sized for a view of these traits and this extent. A flush adds at most one element for each level.
  collector(const view_traits& traits, std::size_t extent)
      : room_(min(extent, piece) + static_cast<std::size_t>(traits.depth + traits.surplus) +
              simd::compress_slack),
        buffer_(extent == 0 ? 0 : Sides * room_) {}

  [[nodiscard]] T* data(std::size_t side = 0) const { return buffer_.data() + side * room_; }

  /// Collects the piece from slot `first` on, and returns the size of each side. Sink::route says which side
  /// an element goes to.
  template <class Sink, class Tile>
  WEFT_INLINE_HOST std::array<std::size_t, Sides> take(const Tile& tile, std::size_t first) const {
    // Every slot gets a value and a mark: its side plus one, or 0 if it is empty. So the loop needs no
    // branch.
    constexpr std::size_t run = tuning::cpu_run_bytes / 4;
    alignas(simd::line_bytes) T values[run];
    alignas(simd::line_bytes) std::uint8_t marks[run];
    std::array<std::size_t, Sides> sizes{};
    const std::size_t end = min(tile.size, first + piece);
    for (; first < end; first += run) {
      const std::size_t count = min(run, end - first);
      for (std::size_t i = 0; i < count; ++i) {
        T value = T();
        marks[i] = note<Sink>(tile, first + i, value);
        values[i] = value;
      }
      for (std::size_t side = 0; side < Sides; ++side)
        sizes[side] += simd::compress(values, marks, count, static_cast<std::uint8_t>(side + 1),
                                      data(side) + sizes[side]);
    }
    if (end == tile.size) {
      tile.flush([&](auto&& x) {
        Sink::route(std::forward<decltype(x)>(x), [&](unsigned side, auto&& y) {
          data(side)[sizes[side]++] = detail::convert<T>(std::forward<decltype(y)>(y));
        });
      });
    }
    return sizes;
  }

  /// The same for `count` slots of a dense view.
  template <class Tile>
  WEFT_INLINE_HOST void take_dense(const Tile& tile, std::size_t first, std::size_t count) const {
    T* const to = data();
    for (std::size_t i = 0; i < count; ++i)
      tile.push(first + i, [&](auto&& x) { to[i] = detail::convert<T>(std::forward<decltype(x)>(x)); });
  }

 private:
  template <class Sink, class Tile, class View = typename Tile::view_type>
  WEFT_INLINE_HOST static std::uint8_t note(const Tile& tile, std::size_t slot, T& value) {
    std::uint8_t mark = 0;
    if constexpr (last_filter<View>::exists && std::same_as<typename View::value_type, T>) {
      // Dropped elements are copied too, or a loop that does not vectorise would branch.
      tile.push_unfiltered(slot, [&](auto& x, bool kept) {
        value = detail::convert<T>(x), mark = static_cast<std::uint8_t>(kept);
      });
    } else {
      tile.push(slot, [&](auto&& x) {
        Sink::route(std::forward<decltype(x)>(x), [&](unsigned side, auto&& y) {
          value = detail::convert<T>(std::forward<decltype(y)>(y)),
          mark = static_cast<std::uint8_t>(side + 1);
        });
      });
    }
    return mark;
  }

  std::size_t room_;
  heap_array<T> buffer_;
};

}  // namespace weft::inline WEFT_ABI::detail
