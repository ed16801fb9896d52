// What every back end's runtime and intrinsics have in common.
#pragma once

#include <cstdint>
#include <string>
#include <type_traits>

#include <weft/support/errors.hpp>
#include <weft/support/words.hpp>

namespace weft::inline WEFT_ABI {

/// One bit for each lane of a hardware warp.
using lane_mask = std::conditional_t<config::warp_size == 64, std::uint64_t, std::uint32_t>;

namespace detail {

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

struct device_properties {
  std::string name;
  int compute_units;
  int warp_size;
  std::size_t max_block_threads;
  std::size_t shared_bytes;  // the most that one block can be given
  std::size_t memory_bytes;
};

struct launch_shape {
  std::size_t blocks;
  int threads;
  std::size_t shared_bytes = 0;  // beyond what the kernel declares
};

}  // namespace detail
}  // namespace weft::inline WEFT_ABI
