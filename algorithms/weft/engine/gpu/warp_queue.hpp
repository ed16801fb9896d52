// Gathers the work that some lanes of a warp have, until there is enough for all of them.
#pragma once

#include <weft/block/block.hpp>
#include <weft/warp/peers.hpp>

namespace weft::inline WEFT_ABI::detail {

template <std::integral T, class Block>
class warp_queue {
  static constexpr unsigned lanes = config::warp_size, room = 2 * lanes;
  using rings = std::array<T, room * warps_in<Block>>;

 public:
  /// All the lanes call each member. A queue that is full must be taken from before it is given more.
  [[nodiscard]] WEFT_DEVICE_INLINE bool is_full() const { return tail_ - head_ >= lanes; }
  [[nodiscard]] WEFT_DEVICE_INLINE bool is_empty() const { return tail_ == head_; }

  /// Adds the `x` of each lane that `gives`.
  WEFT_DEVICE_INLINE void give(bool gives, T x) {
    const auto w = Block{}.warp();
    const lane_mask givers = weft::warp_ballot(w, gives);
    if (gives) at(tail_ + count_lanes(givers & lanes_below(w))) = x;
    tail_ += count_lanes(givers);
  }

  /// Calls `f` on as many of the oldest as there are lanes, one on each.
  template <class F>
  WEFT_DEVICE_INLINE void take(const F& f) {
    const auto w = Block{}.warp();
    const unsigned count = min(tail_ - head_, lanes);
    const auto lane = static_cast<unsigned>(w.thread_id());
    w.sync();
    if (lane < count) f(at(head_ + lane));
    w.sync();
    head_ += count;
  }

 private:
  WEFT_DEVICE_INLINE static T& at(unsigned k) {
    return hardware::shared<rings, warp_queue>()[static_cast<unsigned>(Block{}.warp().id()) * room +
                                                 k % room];
  }

  unsigned head_ = 0, tail_ = 0;
};

}  // namespace weft::inline WEFT_ABI::detail
