// How a batched copy moves one buffer on a GPU. A small buffer is split into pieces, one for each lane, and a
// large one into chunks, one for each warp. Sizes and offsets count the mover's units: elements or bytes.
#pragma once

#include <weft/engine/tuning.hpp>
#include <weft/warp/shuffle.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Copies an element at a time, which works for any iterators.
template <class From, class To>
struct element_mover {
  static constexpr std::size_t small = 64;
  static constexpr std::size_t chunk = 512;
  struct piece {};

  From from;
  To to;
  std::size_t size;

  WEFT_DEVICE_INLINE unsigned pieces() const { return static_cast<unsigned>(size); }
  WEFT_DEVICE_INLINE piece load_piece(unsigned /*k*/) const { return {}; }
  WEFT_DEVICE_INLINE void store_piece(unsigned k, piece /*loaded*/) const { move(k); }

  WEFT_DEVICE_INLINE void copy_chunk(unsigned lane, std::size_t offset, unsigned count) const {
    WEFT_UNROLL_BY(4)
    for (unsigned k = lane; k < count; k += config::warp_size) move(offset + k);
  }

 private:
  WEFT_DEVICE_INLINE void move(std::size_t i) const {
    const auto at = static_cast<std::ptrdiff_t>(i);
    *(to + at) = *(from + at);
  }
};

/// Copies bytes at any alignment, 16 at a time, with the stores aligned. It reads nothing outside the buffer.
struct byte_mover {
  static constexpr std::size_t small = tuning::batch_small_bytes;
  static constexpr std::size_t chunk = tuning::batch_chunk_bytes;
  using piece = quad;

  const std::byte* from;
  std::byte* to;
  std::size_t size;

  WEFT_DEVICE_INLINE unsigned pieces() const {
    return size == 0 ? 0 : (misalignment(to) + static_cast<unsigned>(size) + 15) / 16;
  }

  WEFT_DEVICE_INLINE quad load_piece(unsigned k) const {
    const int start = start_of(k);
    if (inside(start, 16) && misalignment(from + start) == 0)
      return *reinterpret_cast<const quad*>(from + start);
    quad loaded{};
    if (in_words()) {
      each_inside<4>(start, [&](int i) {
        loaded.word[i / 4] = reinterpret_cast<const word*>(from + start + i)->word[0];
      });
    } else {
      each_inside<1>(start, [&](int i) {
        loaded.word[i / 4] |= static_cast<std::uint32_t>(from[start + i]) << i % 4 * 8;
      });
    }
    return loaded;
  }

  WEFT_DEVICE_INLINE void store_piece(unsigned k, const quad& loaded) const {
    const int start = start_of(k);
    if (inside(start, 16)) {
      *reinterpret_cast<quad*>(to + start) = loaded;
      return;
    }
    each_inside<4>(start,
                   [&](int i) { reinterpret_cast<word*>(to + start + i)->word[0] = loaded.word[i / 4]; });
    if (in_words()) return;
    each_inside<1>(start, [&](int i) {
      if (!inside(start + i / 4 * 4, 4))
        to[start + i] = static_cast<std::byte>(loaded.word[i / 4] >> i % 4 * 8);
    });
  }

  WEFT_DEVICE_INLINE void copy_chunk(unsigned lane, std::size_t offset, unsigned count) const {
    const std::byte* source = from + offset;
    std::byte* target = to + offset;
    // A misaligned 16-byte load is made of the two aligned ones around it. The head and the tail, which are
    // copied by bytes, grow by 16 where those loads would reach outside the chunk.
    unsigned head = (16 - misalignment(target)) % 16;
    const unsigned skew = (misalignment(source) + head) % 16;
    head = min(head < skew ? head + 16 : head, count);
    const unsigned overhang = skew == 0 ? 0 : 16 - skew;
    const unsigned quads = (count - head - min(overhang, count - head)) / 16;
    const unsigned tail = head + quads * 16;

    std::byte ends[2]{};
    if (lane < head) ends[0] = source[lane];
    if (tail + lane < count) ends[1] = source[tail + lane];
    if (quads != 0) {
      const auto* in = reinterpret_cast<const quad*>(source + head - skew);
      auto* out = reinterpret_cast<quad*>(target + head);
      if (skew == 0) {
        copy_quads<chunk / 16 / config::warp_size>(lane, out, quads, [&](unsigned k) { return in[k]; });
      } else {
        copy_quads<chunk / 32 / config::warp_size>(
            lane, out, quads, [&](unsigned k) { return straddle<1>(in[k], in[k + 1], skew); });
      }
    }
    if (lane < head) target[lane] = ends[0];
    if (tail + lane < count) target[tail + lane] = ends[1];
  }

 private:
  using word = detail::chunk<4>;

  WEFT_DEVICE_INLINE int start_of(unsigned k) const {
    return static_cast<int>(k * 16) - static_cast<int>(misalignment(to));
  }
  WEFT_DEVICE_INLINE bool inside(int at, int bytes) const {
    return at >= 0 && at + bytes <= static_cast<int>(size);
  }

  WEFT_DEVICE_INLINE bool in_words() const { return (misalignment(from) | misalignment(to) | size) % 4 == 0; }

  // Calls `f(i)` for each part of Bytes bytes, i bytes into the piece, that lies inside the buffer.
  template <int Bytes, class F>
  WEFT_DEVICE_INLINE void each_inside(int start, F f) const {
    WEFT_UNROLL
    for (int i = 0; i < 16; i += Bytes) {
      if (inside(start + i, Bytes)) f(i);
    }
  }

  // All of a round's loads are in flight before its first store.
  template <unsigned InFlight, class Load>
  WEFT_DEVICE_INLINE static void copy_quads(unsigned lane, quad* out, unsigned count, Load load) {
    for (unsigned first = lane; first < count; first += InFlight * config::warp_size) {
      quad held[InFlight];
      WEFT_UNROLL
      for (unsigned i = 0; i < InFlight; ++i) held[i] = load(min(first + i * config::warp_size, count - 1));
      WEFT_UNROLL
      for (unsigned i = 0; i < InFlight; ++i) {
        if (first + i * config::warp_size < count) out[first + i * config::warp_size] = held[i];
      }
    }
  }
};

}  // namespace weft::inline WEFT_ABI::detail
