// The engine's scans and reductions across a block. A carry's default value is its identity, so they need no
// guards; and a carry may be wide, so only one warp goes through the warps' totals.
#pragma once

#include <weft/block/block.hpp>
#include <weft/engine/gpu/tuning.hpp>
#include <weft/warp/lanes.hpp>
#include <weft/warp/peers.hpp>

namespace weft::inline WEFT_ABI::detail {

/// An exclusive scan of one value a thread, in three steps with a barrier after each of the first two. Tag
/// tells it from other scans that are under way.
template <class T, class Block, class Tag>
class block_prefix {
  static constexpr int warps = warps_in<Block>;

 public:
  /// The first step, on every thread.
  template <class Join>
  WEFT_DEVICE_INLINE block_prefix(Block b, const T& own, const Join& join)
      : in_warp_(scanned(b.warp(), own, join)) {}

  /// The same for a join that keeps the latest value that is `present`. A ballot finds that, with no join.
  WEFT_DEVICE_INLINE block_prefix(Block b, bool present, const T& own)
      : in_warp_(latest(b.warp(), present, own)) {}

  /// The second, on the lanes of one look-back window. `earlier(window, the block's aggregate)` gives the
  /// prefix of the block.
  template <class Window, class Join, class Earlier>
  WEFT_DEVICE_INLINE static void across_warps(Window w, const Join& join, const Earlier& earlier) {
    static_assert(warps <= Window::size);
    const int lane = w.thread_id();
    const auto of_warps = w.block().template warp<warps>();
    const T through = scan_lanes(of_warps, lane < warps ? of_warp(lane).value() : T{}, join, 0, warps);
    const T below = weft::warp_shuffle_up(w, through, 1);
    const T before = earlier(w, weft::warp_broadcast(w, through, warps - 1));
    if (lane < warps) of_warp(lane) = words<T>::of(lane == 0 ? before : join(before, below));
  }

  /// The third, on every thread.
  template <class Join>
  WEFT_DEVICE_INLINE T before(Block b, const Join& join) const {
    return join(of_warp(b.warp().id()).value(), in_warp_);
  }

 private:
  // First a warp's total, and then its prefix.
  WEFT_DEVICE_INLINE static words<T>& of_warp(int warp) {
    return hardware::shared<std::array<words<T>, warps>, Tag>()[static_cast<std::size_t>(warp)];
  }

  template <class Warp, class Join>
  WEFT_DEVICE_INLINE static T scanned(Warp w, const T& own, const Join& join) {
    const T through = scan_lanes(w, own, join, 0, Warp::size);
    if (w.thread_id() == Warp::size - 1) of_warp(w.id()) = words<T>::of(through);
    const T below = weft::warp_shuffle_up(w, through, 1);
    return w.thread_id() == 0 ? T{} : below;
  }

  template <class Warp>
  WEFT_DEVICE_INLINE static T latest(Warp w, bool present, const T& own) {
    const lane_mask lanes = weft::warp_ballot(w, present);
    if (w.thread_id() == highest_bit(lanes | 1U)) of_warp(w.id()) = words<T>::of(own);
    const lane_mask below = lanes & lanes_below(w);
    const T nearest = weft::warp_shuffle(w, own, highest_bit(below | 1U));
    return below == 0 ? T{} : nearest;
  }

  T in_warp_;
};

/// The values of a block's threads, joined in order. Only the first thread gets the result.
template <class Block, class T, class Join>
WEFT_DEVICE_INLINE T reduce_block(Block b, const T& own, const Join& join) {
  constexpr int warps = warps_in<Block>;
  auto& totals = b.template shared<std::array<words<T>, warps>, Join>();
  const auto w = b.warp();
  const T of_warp = reduce_lanes(w, own, join, config::warp_size);
  if (w.thread_id() == 0) totals[static_cast<std::size_t>(w.id())] = words<T>::of(of_warp);
  b.sync();
  if (w.id() != 0) return {};
  const auto lane = static_cast<std::size_t>(w.thread_id());
  return reduce_lanes(b.template warp<warps>(), lane < warps ? totals[lane].value() : T{}, join, warps);
}

/// The join of a stage, a sink or an accumulator as a binary operator.
template <class Owner>
struct joiner {
  const Owner* owner;

  template <class Carry>
  WEFT_DEVICE_INLINE Carry operator()(const Carry& a, const Carry& b) const {
    return owner->join(on_device{}, a, b);
  }
};

}  // namespace weft::inline WEFT_ABI::detail
