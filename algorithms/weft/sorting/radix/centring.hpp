// Spares a radix sort from the top digit the levels that a frequent key would take.
#pragma once

#include <weft/sorting/radix/level.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A bucket that is long only because one key is repeated in it would take a radix level for each digit of
/// its range to separate that key from the rest. Centring the digits on the key does so in one level.
/// A warp samples the bucket, which has been split off but not yet counted.
template <class Level, class Warp>
WEFT_DEVICE_INLINE void centre_on_frequent_key(const Level& level, Warp w, radix_bucket& bucket) {
  using code = typename Level::code;
  if (bucket.copy_only || bucket.high - bucket.low < Level::digits) return;
  const std::size_t position =
      bucket.first + sampled_position(static_cast<std::size_t>(w.thread_id()), bucket.size / Warp::size);
  code own = 0;
  level.buffers.from(bucket.in_spare,
                     [&](const auto& from, const auto& /*to*/) { own = level.code_at(from, position); });
  unsigned equals = 0;
  for (int lane = 0; lane < Warp::size; ++lane) equals += weft::warp_shuffle(w, own, lane) == own ? 1U : 0U;
  const unsigned most = weft::warp_reduce(w, equals, maximum<unsigned>{});
  const lane_mask frequent = weft::warp_ballot(w, equals == most);

  // The other keys then make only two pieces, so they must be few.
  const unsigned others = Warp::size - most;
  const bool few = others <= Warp::size / 16 || bucket.size / Warp::size * others <= Level::shape::size;
  if (!few || most < Warp::size / 4 || w.thread_id() != highest_bit(frequent)) return;
  bucket.low = max(own, 1) - 1;
  bucket.high = min(own, low_bits<code>(Level::bits) - 1) + 1;
}

/// Warps take the next level's buckets from the last block backwards, since the last blocks have fewest
/// tasks.
template <class Level>
WEFT_DEVICE_INLINE void centre_buckets(const Level& level, unsigned count) {
  constexpr unsigned warps = Level::shape::threads / config::warp_size;
  const auto w = block<Level::shape::threads>{}.warp();
  const auto blocks = static_cast<unsigned>(hardware::block_count());
  const unsigned first =
      (blocks - 1 - static_cast<unsigned>(hardware::block_index())) * warps + static_cast<unsigned>(w.id());
  for (unsigned i = first; i < count; i += blocks * warps)
    detail::centre_on_frequent_key(level, w, level.next.buckets[i]);
}

}  // namespace weft::inline WEFT_ABI::detail
