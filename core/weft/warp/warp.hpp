// The handle of a logical warp.
#pragma once

#include <weft/backend/backend.hpp>
#include <weft/support/valid_count.hpp>

namespace weft::inline WEFT_ABI {

/// Width consecutive threads of a block, from `block::warp<Width>()`. All of them make each warp call.
template <int Width, class Block>
class warp {
  static_assert(Width > 0 && Width <= config::warp_size && std::has_single_bit(unsigned{Width}),
                "weft: a warp's width is a power of two, up to config::warp_size");

 public:
  static constexpr int size = Width;
  using block_type = Block;
  using library = detail::vendor::if_lowered<Block::lowering, detail::vendor::warp<Width>>;

  WEFT_DEVICE_INLINE explicit warp(Block parent) : block_(parent) {}

  /// This warp's number in its block.
  WEFT_DEVICE_INLINE int id() const { return static_cast<int>(thread() / Width); }
  /// This thread's number in the warp: its lane.
  WEFT_DEVICE_INLINE int thread_id() const { return static_cast<int>(thread() % Width); }

  /// Waits for the warp's lanes, and orders their accesses to memory.
  WEFT_DEVICE_INLINE void sync() const { detail::hardware::sync_lanes(lanes()); }

  /// The hardware lane of this logical warp's first thread.
  WEFT_DEVICE_INLINE int first_lane() const {
    return static_cast<int>(thread() % config::warp_size / Width * Width);
  }
  WEFT_DEVICE_INLINE lane_mask lanes() const {
    return ~lane_mask{0} >> (sizeof(lane_mask) * 8 - Width) << first_lane();
  }

  WEFT_DEVICE_INLINE Block block() const { return block_; }

 private:
  WEFT_DEVICE_INLINE static unsigned thread() {
    return static_cast<unsigned>(detail::hardware::thread_index());
  }

  Block block_;
};

template <class T>
concept warp_group = std::same_as<T, warp<T::size, typename T::block_type>>;

}  // namespace weft::inline WEFT_ABI
