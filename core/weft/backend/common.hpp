// What every back end's runtime and intrinsics have in common.
#pragma once

#include <ctime>

#include <weft/backend/default_stream.hpp>
#include <weft/support/errors.hpp>
#include <weft/support/words.hpp>

namespace weft::inline WEFT_ABI {

/// One bit for each lane of a hardware warp.
using lane_mask = std::conditional_t<config::warp_size == 64, std::uint64_t, std::uint32_t>;

/// Which threads an atomic operation or a fence must be coherent with, as in SYCL.
enum class memory_scope { work_item, sub_group, work_group, device, system };

/// How a load or a store should use the caches. A back end ignores a hint that it has no instruction for.
enum class cache_hint {
  normal,
  global,     ///< in the cache that all blocks share, but not in this one's own
  streaming,  ///< touched once: evict it first
  read_only,  ///< loads only: nothing writes it during the kernel
  bypass,     ///< fetched again, or written through, each time
};

/// How a warp or block moves a tile. With `striped`, item i of thread t is element i * threads + t; with all
/// the others it is element t * N + i.
enum class transfer_method {
  direct,                     ///< each thread accesses its own run
  striped,                    ///< coalesced
  vectorize,                  ///< as direct, in wide accesses where the address allows
  transpose,                  ///< coalesced, and rearranged through shared memory
  warp_transpose,             ///< the same a warp at a time; blocks only
  warp_transpose_timesliced,  ///< as warp_transpose, with the warps taking turns in shared memory
};
using load_method = transfer_method;
using store_method = transfer_method;

enum class exchange_kind {
  blocked_to_striped,
  striped_to_blocked,
  blocked_to_warp_striped,
  warp_striped_to_blocked,
  scatter_to_blocked,
  scatter_to_striped,
};

namespace detail {

enum class side { left, right };

/// What the vendors' libraries can hold: they default-construct and assign.
template <class T>
concept plain = std::is_trivial_v<T> && std::is_copy_assignable_v<T> && alignof(T) <= 16;

/// Stands for the values of a sort that has only keys.
struct no_values {};

/// Who can reach an address: `host` is ordinary memory, and the last two are reachable from both sides.
enum class memory_kind { host, device, pinned, managed };

constexpr const char* name_of(memory_kind kind) {
  return kind == memory_kind::device    ? "device memory"
         : kind == memory_kind::pinned  ? "pinned host memory"
         : kind == memory_kind::managed ? "shared memory"
                                        : "host memory";
}

/// Every allocation starts on a multiple of this.
inline constexpr std::size_t allocation_alignment = 256;

/// The only alignment that a user's memory resource must provide.
inline constexpr std::size_t resource_alignment = 16;

/// The bytes of `count` T with room to align them. Refuses a size that would wrap around.
template <class T>
std::size_t bytes_for(std::size_t count) {
  constexpr std::size_t slack = alignof(T) > resource_alignment ? alignof(T) : 0;
  if (count > (std::size_t{PTRDIFF_MAX} - slack) / sizeof(T))
    call_scope::fail<out_of_memory>("no room for ", count, " elements of ", sizeof(T), " bytes");
  return count * sizeof(T) + slack;
}

/// The first T in an allocation of bytes_for<T>().
template <class T>
T* first_aligned(void* allocation) {
  const auto past = reinterpret_cast<std::uintptr_t>(allocation) % alignof(T);
  return reinterpret_cast<T*>(static_cast<std::byte*>(allocation) + (past != 0 ? alignof(T) - past : 0));
}

/// The time by a steady clock. <chrono> has one too, but is among the slowest headers to read.
inline std::int64_t host_nanoseconds() {
  std::timespec now{};
#if defined(CLOCK_MONOTONIC)
  clock_gettime(CLOCK_MONOTONIC, &now);
#else
  std::timespec_get(&now, TIME_UTC);
#endif
  return std::int64_t{now.tv_sec} * 1'000'000'000 + now.tv_nsec;
}

/// What the CPU has no counterpart of is 0 there.
struct device_properties {
  std::string name;
  int compute_units = 0;  // multiprocessors
  int warp_size = 1;
  int threads_per_unit = 1;  // the most that are resident on one multiprocessor
  std::size_t max_block_threads = 0;
  std::size_t shared_bytes = 0;           // the most that one block can be given
  std::size_t shared_bytes_per_unit = 0;  // what the blocks on one multiprocessor share
  std::size_t l2_bytes = 0;
  std::size_t memory_bytes = 0;
  bool has_pools = false;  // whether it can allocate in the order of a stream
  int cluster_blocks =
      1;  // the most that a launch can have run at once, so that they may wait for each other
};

struct launch_shape {
  std::size_t blocks;
  int threads;
  std::size_t shared_bytes = 0;  // dynamic shared memory
  std::size_t opts_in = 0;       // to this much of it, which must be the same at every launch that has any
  int cluster = 1;               // so many consecutive blocks run at once; it divides `blocks`
};

}  // namespace detail
}  // namespace weft::inline WEFT_ABI
