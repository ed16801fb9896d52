// The handle of a block whose size is known at compile time.
#pragma once

#include <weft/warp/warp.hpp>

namespace weft::inline WEFT_ABI {

/// The threads that a kernel's body is given. All of them make each block call.
template <int Threads, primitives Lowering = config::primitives>
class block {
  static_assert(Threads > 0 && Threads <= 1024, "weft: a block has from 1 to 1,024 threads");

 public:
  static constexpr int size = Threads;
  static constexpr primitives lowering = Lowering;
  using library =
      std::conditional_t<Lowering == primitives::vendor, detail::vendor::block<Threads>, detail::no_library>;

  /// This block's number in the launch.
  WEFT_DEVICE_INLINE std::size_t id() const { return detail::hardware::block_index(); }
  /// This thread's number in the block.
  WEFT_DEVICE_INLINE int thread_id() const { return detail::hardware::thread_index(); }

  /// Waits for the block's threads, and orders their accesses to memory.
  WEFT_DEVICE_INLINE void sync() const { detail::hardware::sync_block(); }

  /// The logical warp that this thread is in.
  template <int Width = config::warp_size>
  WEFT_DEVICE_INLINE weft::warp<Width, block> warp() const {
    return weft::warp<Width, block>(*this);
  }

  /// The block's T in shared memory, uninitialised. Two of one type differ by their Tag.
  template <class T, class Tag = void>
  WEFT_DEVICE_INLINE T& shared() const {
    return detail::hardware::shared<T, Tag>();
  }

  /// The same block, with its primitives taken from the vendor's library or from weft's own.
  template <primitives Other>
  WEFT_DEVICE_INLINE block<Threads, Other> with() const {
    return {};
  }
};

namespace detail {

template <class T>
inline constexpr bool is_block = false;
template <int Threads, primitives Lowering>
inline constexpr bool is_block<block<Threads, Lowering>> = true;

template <class Block>
inline constexpr int warps_in = ceil_div(Block::size, config::warp_size);

/// A primitive's shared memory, for the length of a scope. The barrier at its end lets the next call reuse
/// it.
template <class T, class Block>
class block_storage {
 public:
  WEFT_DEVICE_INLINE explicit block_storage(Block b) : block_(b) {}
  block_storage(const block_storage&) = delete;
  block_storage& operator=(const block_storage&) = delete;
  WEFT_DEVICE_INLINE ~block_storage() { block_.sync(); }

  WEFT_DEVICE_INLINE T& operator*() const { return block_.template shared<T, block_storage>(); }
  WEFT_DEVICE_INLINE T* operator->() const { return &**this; }

 private:
  Block block_;
};

}  // namespace detail

template <class T>
concept block_group = detail::is_block<T>;

}  // namespace weft::inline WEFT_ABI
