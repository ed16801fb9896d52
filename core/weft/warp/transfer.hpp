// A warp moves a run of bytes between global and shared memory, in coalesced accesses at any alignment.
// Nothing outside the run is touched in global memory. The shared buffer starts on a 16-byte boundary and
// has 16 bytes to spare. Unit divides every address and length.
#pragma once

#include <weft/warp/warp.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Splits a run of bytes into a head, whole 16-byte quads and a tail, by the alignment of `start`.
struct quad_split {
  unsigned head, quads, tail;

  WEFT_DEVICE_INLINE quad_split(const void* start, unsigned bytes)
      : head(min(bytes, (16 - misalignment(start)) % 16)),
        quads((bytes - head) / 16),
        tail((bytes - head) % 16) {}

  /// Copies the bytes before and after the whole quads.
  WEFT_DEVICE_INLINE void copy_ends(unsigned lane, std::byte* to, const std::byte* from) const {
    const unsigned at = lane < 16 ? lane : head + quads * 16 + lane - 16;
    if (lane < 16 ? lane < head : lane - 16 < tail) to[at] = from[at];
  }
};

/// Calls `f(k)` for this lane's share of the numbers below `count`, which is at most Most.
template <unsigned Most, class Warp, class F>
WEFT_DEVICE_INLINE void share_out(Warp w, unsigned count, F f) {
  WEFT_UNROLL
  for (unsigned first = 0; first < Most; first += Warp::size) {
    const unsigned k = first + static_cast<unsigned>(w.thread_id());
    if (k < count) f(k);
  }
}

template <class Word, unsigned Most, class Warp>
WEFT_DEVICE_INLINE void fetch_words(Warp w, std::byte* to, const std::byte* from, unsigned bytes) {
  share_out<Most / sizeof(Word)>(w, bytes / unsigned{sizeof(Word)}, [&](unsigned k) {
    hardware::copy_to_shared(reinterpret_cast<Word*>(to) + k, reinterpret_cast<const Word*>(from) + k);
  });
}

/// For units under 4 bytes, which an asynchronous copy cannot move. It fetches aligned quads, so the bytes
/// arrive at the source's misalignment, and then shifts them to the start of the buffer.
template <unsigned Most, class Warp>
WEFT_DEVICE_INLINE void fetch_and_slide(Warp w, std::byte* to, const std::byte* from, unsigned bytes) {
  const auto lane = static_cast<unsigned>(w.thread_id());
  const unsigned skew = misalignment(from);
  const quad_split split(from, bytes);
  fetch_words<quad, Most>(w, to + (skew != 0 ? 16 : 0), from + split.head, split.quads * 16);
  split.copy_ends(lane, to + skew, from);
  if (skew == 0) return;
  hardware::await_copies();
  w.sync();
  auto* buffer = reinterpret_cast<quad*>(to);
  WEFT_UNROLL
  for (unsigned first = 0; first < Most / 16; first += Warp::size) {
    const unsigned k = min(first + lane, Most / 16 - 1);
    const quad moved = straddle<1>(buffer[k], buffer[k + 1], skew);
    w.sync();
    if (first + lane < Most / 16) buffer[k] = moved;
  }
}

/// Starts to bring `bytes` bytes, at most Most, to `to`. They are there after await_copies() and w.sync().
template <unsigned Most, std::size_t Unit, class Warp>
WEFT_DEVICE_INLINE void warp_fetch(Warp w, std::byte* to, const std::byte* from, unsigned bytes) {
  static_assert(Most % 16 == 0 && Warp::size >= 32);
  if (bytes == Most && misalignment(from) == 0) return fetch_words<quad, Most>(w, to, from, Most);
  if (Unit >= 4 && Unit < 16 && (bytes | misalignment(from)) % 16 == 0)
    return fetch_words<quad, Most>(w, to, from, bytes);
  if (bytes == 0) return;
  if constexpr (Unit >= 4) {
    fetch_words<chunk<min(Unit, 16)>, Most>(w, to, from, bytes);
  } else {
    fetch_and_slide<Most>(w, to, from, bytes);
  }
}

/// Fetches LaneBytes for each lane from an aligned address, and leaves 16 bytes free after each lane's share.
template <unsigned LaneBytes, class Warp>
WEFT_DEVICE_INLINE void warp_fetch_with_gaps(Warp w, std::byte* to, const std::byte* from) {
  constexpr unsigned quads = LaneBytes / 16 * Warp::size;
  share_out<quads>(w, quads, [&](unsigned k) {
    hardware::copy_to_shared(reinterpret_cast<quad*>(to) + k + k / (LaneBytes / 16),
                             reinterpret_cast<const quad*>(from) + k);
  });
}

/// Stores a buffer with the layout of warp_fetch_with_gaps to an aligned address.
template <unsigned LaneBytes, class Warp>
WEFT_DEVICE_INLINE void warp_flush_with_gaps(Warp w, std::byte* to, const std::byte* from) {
  constexpr unsigned quads = LaneBytes / 16 * Warp::size;
  share_out<quads>(w, quads, [&](unsigned k) {
    reinterpret_cast<quad*>(to)[k] = reinterpret_cast<const quad*>(from)[k + k / (LaneBytes / 16)];
  });
}

/// Hints that the `bytes` bytes at `from`, at least 32, will soon be fetched.
template <class Warp>
WEFT_DEVICE_INLINE void warp_prefetch(Warp w, const std::byte* from, unsigned bytes) {
  const quad_split split(from, bytes);
  if (w.thread_id() == 0)
    hardware::prefetch_run(reinterpret_cast<const quad*>(from + split.head), split.quads);
}

/// Writes `bytes` bytes, at most Most, from anywhere in a shared buffer. Fastest where `to` and `from` are
/// misaligned alike.
template <unsigned Most, std::size_t Unit, class Warp>
WEFT_DEVICE_INLINE void warp_flush(Warp w, std::byte* to, const std::byte* from, unsigned bytes) {
  const quad_split split(to, bytes);
  const unsigned skew = misalignment(from + split.head);
  auto* target = reinterpret_cast<quad*>(to + split.head);
  const auto* source = reinterpret_cast<const quad*>(from + split.head - skew);
  if (skew == 0) {
    share_out<Most / 16>(w, split.quads, [&](unsigned k) { target[k] = source[k]; });
  } else {
    share_out<Most / 16>(w, split.quads,
                         [&](unsigned k) { target[k] = straddle<Unit>(source[k], source[k + 1], skew); });
  }
  split.copy_ends(static_cast<unsigned>(w.thread_id()), to, from);
}

}  // namespace weft::inline WEFT_ABI::detail
