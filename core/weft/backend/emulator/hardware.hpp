// What an emulated thread can do. Every operation that another thread could observe lets others run.
#pragma once

#include <weft/backend/emulator/grid.hpp>

namespace weft::inline WEFT_ABI::detail {
namespace emulator {

inline grid& this_grid() {
  if (grid::current() == nullptr)
    throw std::logic_error("weft: a device function was called outside a kernel");
  return *grid::current();
}

inline const thread& meet(lane_mask lanes, std::uint32_t offered, int source, bool lenient = false) {
  thread& self = this_grid().this_thread();
  self.lenient = lenient;
  this_grid().this_block().meet(self, lanes, offered, static_cast<std::size_t>(source));
  return self;
}

/// A relaxed store. If it follows a store to another address with no fence between, other threads see the two
/// in reverse order, which exposes a missing fence.
template <class T>
void store_weakly(T* at, T value) {
  thread& self = this_grid().this_thread();
  if (self.buffered_store.at != nullptr && self.buffered_store.at != at) {
    self.buffered_store.swap();
    std::atomic_ref(*at).store(value);
    self.stack.suspend();
    self.buffered_store.swap();
  } else {
    self.stack.suspend();
    self.buffered_store = {at, [at, value]() mutable { value = std::atomic_ref(*at).exchange(value); }};
    self.buffered_store.swap();
  }
}

}  // namespace emulator

namespace hardware {

inline constexpr bool starts_blocks_in_order = emulator::starts_blocks_in_order;
inline constexpr std::size_t tile_shared_bytes = std::size_t{config::warp_size == 32 ? 48 : 24} * 1024;

inline int thread_index() { return static_cast<int>(emulator::this_grid().this_thread().index); }
inline int block_threads() { return emulator::this_grid().shape().threads; }
inline std::size_t block_index() { return emulator::this_grid().this_block().index; }
inline std::size_t block_count() { return emulator::this_grid().shape().blocks; }

inline void sync_block() { emulator::this_grid().this_block().barrier(emulator::this_grid().this_thread()); }
inline void sync_lanes(lane_mask lanes) { emulator::meet(lanes, 0, 0); }

inline std::uint32_t shuffle(lane_mask lanes, std::uint32_t value, int source) {
  return emulator::meet(lanes, value, source).received;
}
inline lane_mask ballot(lane_mask lanes, bool vote) { return emulator::meet(lanes, vote ? 1 : 0, 0).votes; }

template <class T, class Tag>
T& shared() {
  static char key = 0;
  return *static_cast<T*>(emulator::this_grid().this_block().shared(&key, sizeof(T), alignof(T)));
}

inline bool has_aligned_rows() { return emulator::this_grid().shape().shared_bytes % 2 != 0; }

inline std::byte* dynamic_shared() {
  static char key = 0;
  const emulator::grid& grid = emulator::this_grid();
  return static_cast<std::byte*>(
      grid.this_block().shared(&key, grid.shape().shared_bytes, allocation_alignment));
}

inline void pause() { emulator::this_grid().this_thread().stack.suspend(); }
inline void sleep(unsigned /*nanoseconds*/) { pause(); }

/// Time stands still in every other warp and races in the rest, so that code meets both.
inline std::uint32_t cycles() {
  thread_local std::uint32_t now = 0;
  return thread_index() / config::warp_size % 2 == 0 ? now += 1'000'000 : 0;
}

inline std::uint64_t load_relaxed(const std::uint64_t* from) {
  pause();
  return *from;
}
inline void store_relaxed(std::uint64_t* to, std::uint64_t value) {
  pause();
  *to = value;
}
inline void load_two_relaxed(const std::uint64_t* from, std::uint64_t& first, std::uint64_t& second) {
  first = load_relaxed(from);
  second = load_relaxed(from + 1);
}
inline void store_two_relaxed(std::uint64_t* to, std::uint64_t first, std::uint64_t second) {
  store_relaxed(to + 1, second);
  store_relaxed(to, first);
}

template <cache_hint Hint, class Word>
Word load_hinted(const Word* from) {
  Word value;
  std::memcpy(&value, from, sizeof(Word));
  return value;
}
template <cache_hint Hint, class Word>
void store_hinted(Word* to, Word value) {
  std::memcpy(to, &value, sizeof(Word));
}

// These two read the memory, so that a sanitizer sees a prefetch that is out of bounds.
inline void prefetch_line(const void* at) { static_cast<void>(*static_cast<const volatile char*>(at)); }
inline void prefetch_run(const quad* from, unsigned count) {
  prefetch_line(from);
  prefetch_line(from + count - 1);
}

// The copy is delayed until await_copies(), so a missing wait shows as a wrong result.
template <class Word>
void copy_to_shared(Word* to, const Word* from) {
  emulator::this_grid().this_thread().pending_copies.emplace_back([=] { *to = *from; });
}
inline void await_copies() {
  auto& pending = emulator::this_grid().this_thread().pending_copies;
  for (const auto& copy : pending) copy();
  pending.clear();
}

[[noreturn]] inline void stop(const char* call, const char* cause) {
  throw device_error(std::string("weft::") + call + ": " + cause);
}

}  // namespace hardware
}  // namespace weft::inline WEFT_ABI::detail
