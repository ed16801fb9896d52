// The handle of a block whose size is known at compile time.
#pragma once

#include <weft/warp/storage.hpp>

namespace weft::inline WEFT_ABI {

/// Shared memory that a block's primitives take turns in: see block::using_storage.
template <std::size_t Bytes>
struct alignas(64) shared_storage {
  std::byte bytes[Bytes];
};

/// The threads that a kernel's body is given. All of them make each block call.
template <int Threads, primitives Lowering = config::primitives, std::size_t StorageBytes = 0>
class block {
  static_assert(Threads > 0 && Threads <= 1024, "weft: a block has from 1 to 1,024 threads");

 public:
  static constexpr int size = Threads;
  static constexpr primitives lowering = Lowering;
  static constexpr std::size_t storage_bytes = StorageBytes;
  using block_type = block;
  using library = detail::vendor::if_lowered<Lowering, detail::vendor::block<Threads>>;

  block() = default;
  WEFT_DEVICE_INLINE explicit block(std::byte* storage) : storage_(storage) {}

  WEFT_DEVICE_INLINE static constexpr int thread_count() { return Threads; }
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
  WEFT_DEVICE_INLINE block<Threads, Other, StorageBytes> with() const {
    return block<Threads, Other, StorageBytes>(storage_);
  }

  /// The same block, whose primitives and whose warps' primitives all use `storage` rather than each its own.
  template <std::size_t Bytes>
  WEFT_DEVICE_INLINE block<Threads, Lowering, Bytes> using_storage(shared_storage<Bytes>& storage) const {
    return block<Threads, Lowering, Bytes>(storage.bytes);
  }
  WEFT_DEVICE_INLINE std::byte* storage() const { return storage_; }

 private:
  std::byte* storage_ = nullptr;
};

namespace detail {

/// A block whose size is known only at launch, for use with the portable scan.
struct sized_at_launch : block<1024, primitives::portable> {
  WEFT_DEVICE_INLINE static int thread_count() { return hardware::block_threads(); }
};

template <class Block>
inline constexpr int warps_in = ceil_div(Block::size, config::warp_size);

}  // namespace detail

template <class T>
concept block_group = std::same_as<T, block<T::size, T::lowering, T::storage_bytes>>;

}  // namespace weft::inline WEFT_ABI
