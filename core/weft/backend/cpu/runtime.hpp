// The runtime of the cpu back end: the device is the host, and every call is finished when it returns.
#pragma once

#include <weft/backend/common.hpp>
#include <weft/backend/cpu/threads.hpp>

namespace weft::inline WEFT_ABI::detail::runtime {

/// Holds nothing: its address tells one queue from another.
struct stream_tag {};
using stream = stream_tag*;

inline int device_count() { return 1; }
inline int current_device() { return 0; }
inline void set_device(int /*device*/) {}
inline std::uint64_t context_id(int /*device*/) { return 0; }

inline device_properties properties(int /*device*/) {
  const int threads = cpu_threads();
  return {std::to_string(threads) + (threads == 1 ? " CPU thread" : " CPU threads"), threads};
}

inline stream legacy_stream() { return nullptr; }
inline stream per_thread_stream() {
  static stream_tag tag;
  return &tag;
}
inline stream create_stream() { return new stream_tag; }
inline void destroy_stream(stream s) noexcept { delete s; }
inline void wait(stream /*s*/) {}

inline bool capturing(stream /*s*/) { return false; }
struct relaxed_capture_mode {};
inline void keep_with_graph(stream /*s*/, const std::shared_ptr<const void>& /*held*/) {}

using event = std::int64_t;  // the time at which it was recorded

inline event record(stream /*s*/, bool /*timed*/) { return host_nanoseconds(); }
inline void destroy_event(event /*m*/) noexcept {}
inline void wait(event /*m*/) {}
inline void order_after(stream /*s*/, event /*m*/) {}
inline bool reached(event /*m*/) { return true; }
inline double nanoseconds_between(event first, event second) { return static_cast<double>(second - first); }

inline void* allocate(std::size_t bytes, memory_kind /*kind*/) {
  void* p = ::operator new(bytes, std::align_val_t{allocation_alignment}, std::nothrow);
  if (p == nullptr) throw_out_of_memory(bytes, name_of(memory_kind::host));
  return p;
}
inline void deallocate(void* p, memory_kind /*kind*/) noexcept {
  ::operator delete(p, std::align_val_t{allocation_alignment});
}
inline void deallocate_in_order(void* p, stream /*s*/) noexcept { deallocate(p, memory_kind::host); }

// The heap is the only pool.
struct pool {};
inline constexpr bool pools_outlive_reset = true;
inline pool create_pool(int /*device*/, std::uint64_t /*kept*/) { return {}; }
inline void destroy_pool(pool /*from*/) noexcept {}
inline void* allocate_in_order(std::size_t bytes, stream /*s*/, pool /*from*/ = {}) {
  return allocate(bytes, memory_kind::host);
}
inline void deallocate_unused(void* p, stream s) noexcept { deallocate_in_order(p, s); }
inline std::size_t reserved_bytes(pool /*of*/) { return 0; }
inline void trim(pool /*of*/) {}

inline bool emulating_kernel() { return false; }

inline memory_kind locate(const void* /*p*/) { return memory_kind::host; }
inline bool out_of_reach(const void* /*p*/) { return false; }

inline void copy(void* to, const void* from, std::size_t bytes, stream /*s*/) {
  std::memcpy(to, from, bytes);
}
inline void set_bytes(void* to, int value, std::size_t bytes, stream /*s*/) { std::memset(to, value, bytes); }

inline void prefetch(const void* /*data*/, std::size_t /*bytes*/, int /*device*/, stream /*s*/) {}

inline std::size_t max_blocks(int /*threads*/) { return 0; }

template <int MaxThreads, int MinBlocks, class Body>
std::size_t shared_room(std::size_t limit) {
  return limit;
}

template <int MaxThreads, int MinBlocks, class Body>
void launch(const launch_shape& /*shape*/, stream /*s*/, const Body& /*body*/) {
  static_assert(never<Body>,
                "weft: this needs a GPU back end. Compile with nvcc or hipcc, or with -DWEFT_EMULATE=32");
}

}  // namespace weft::inline WEFT_ABI::detail::runtime
