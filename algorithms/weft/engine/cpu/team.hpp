// The threads of one pass on the CPU: how its slots divide into tiles, who takes which, and when all stop.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include <weft/backend/cpu/simd.hpp>
#include <weft/backend/cpu/threads.hpp>
#include <weft/engine/cpu/tuning.hpp>
#include <weft/engine/early_end.hpp>

namespace weft::inline WEFT_ABI::detail {

enum class tiling {
  any,          // each slot is read once, so a tile need not fit the cache
  cached,       // a tile is swept again or buffered, so it must fit the cache
  tree,         // the tiles are blocks of a deterministic pass's tree
  ending,       // as `cached`, but the pass may end after any tile, so even one thread takes tiles
  ending_tree,  // the same for `tree`
};

template <bool Tree, class View>
constexpr tiling tiling_of(bool buffered = false) {
  if (View::traits.ends) return Tree ? tiling::ending_tree : tiling::ending;
  return Tree ? tiling::tree : buffered || View::traits.depth > 0 ? tiling::cached : tiling::any;
}

class cpu_team {
 public:
  /// Up to `serial_limit` slots stay on the calling thread, as one tile.
  cpu_team(std::size_t extent, tiling kind, std::size_t serial_limit = tuning::cpu_tile_least)
      : extent_(extent), slots_(extent) {
    if (extent > serial_limit) share_out(kind);
  }
  /// Tiles of the given size.
  cpu_team(std::size_t extent, std::size_t slots)
      : extent_(extent), slots_(slots), tiles_(ceil_div(extent, slots)), threads_(min(tiles_, available())) {}

  /// If the input is too small for all the threads unless its elements are costly, makes small tiles of a
  /// multiple of `granule` slots. The calling thread takes those by itself until they prove to be costly.
  void start_trial(std::size_t granule) {
    const std::size_t threads = available();
    if (threads_ >= threads || extent_ <= granule) return;
    slots_ = round_up(ceil_div(extent_, tuning::cpu_trial_tiles * threads), granule);
    tiles_ = ceil_div(extent_, slots_);
    threads_ = min(tiles_, threads);
    trial_ = running;
    trial_start_ = std::chrono::steady_clock::now();
  }
  [[nodiscard]] bool is_on_trial() const { return trial_ == running; }
  [[nodiscard]] bool proved_costly() const { return trial_ == costly; }

  void limit_threads(std::size_t most) { threads_ = min(threads_, most); }

  [[nodiscard]] int threads() const { return static_cast<int>(threads_); }
  [[nodiscard]] bool alone() const { return threads_ == 1; }
  [[nodiscard]] std::size_t tiles() const { return tiles_; }
  [[nodiscard]] bool may_end() const { return may_end_; }
  /// After the pass: the tiles that it took, which an early end makes fewer.
  [[nodiscard]] std::size_t tiles_taken() const { return tiles_ - unneeded_; }
  [[nodiscard]] std::size_t first_slot(std::size_t tile) const { return tile * slots_; }
  [[nodiscard]] std::size_t slots_of(std::size_t tile) const { return min(slots_, extent_ - tile * slots_); }

  /// Takes this thread's next tile, if any. Tiles are taken in order, so every earlier one has been started.
  bool take(std::size_t& tile) {
    if (alone()) {
      tile = next_.load(std::memory_order_relaxed);
      next_.store(tile + 1, std::memory_order_relaxed);
    } else if (is_on_trial() && has_taken_long()) {
      return trial_ = costly, false;
    } else {
      tile = next_.fetch_add(1, std::memory_order_relaxed);
    }
    return tile < min(tiles_, stopped_.load(std::memory_order_relaxed));
  }

  /// The same for a pass that may end early, which it does soon after a thread's cursor has `finished`. Tells
  /// whether the tile is the `last`.
  template <bool Tree>
  bool take_until_end(std::size_t& tile, bool& last, bool finished) {
    const std::scoped_lock lock(stopping_);
    tile = next_.fetch_add(1, std::memory_order_relaxed);
    if (finished && unneeded_ == 0) unneeded_ = tiles_ - detail::tiles_needed<Tree>(tile, extent_, slots_);
    last = tile + 1 == tiles_taken();
    return tile < min(tiles_taken(), stopped_.load(std::memory_order_relaxed));
  }

  /// Stops the pass: no later tile starts, and those that wait are abandoned. The earliest tile's `error` is
  /// kept.
  void stop_after(std::size_t tile, std::exception_ptr error = {}) {
    const std::scoped_lock lock(stopping_);
    if (tile >= stopped_) return;
    error_ = std::move(error);
    stopped_ = tile;
  }
  void throw_if_failed() const {
    if (error_) std::rethrow_exception(error_);
  }

  /// Makes `tile` wait for an earlier one. It spins, yields and then sleeps, in case that tile's thread has
  /// been descheduled and needs this core.
  void await(const std::atomic<bool>& published, std::size_t tile) const {
    for (int polls = 0; !published.load(std::memory_order_acquire);
         polls = min(polls + 1, tuning::cpu_yields)) {
      if (stopped_.load(std::memory_order_relaxed) < tile) throw abandoned{};
      if (polls < tuning::cpu_spins) {
        simd::relax();
      } else if (polls < tuning::cpu_yields) {
        std::this_thread::yield();
      } else {
        std::this_thread::sleep_for(std::chrono::microseconds(50));
      }
    }
  }

 private:
  struct abandoned {};

  static std::size_t available() { return static_cast<std::size_t>(cpu_threads()); }

  // The clock is read ever more rarely, since that may cost more than a tile.
  [[nodiscard]] bool has_taken_long() const {
    const std::size_t taken = next_.load(std::memory_order_relaxed);
    return std::has_single_bit(taken) && taken + 1 < tiles_ &&
           std::chrono::steady_clock::now() - trial_start_ >
               std::chrono::microseconds(tuning::cpu_trial_microseconds);
  }

  void share_out(tiling kind) {
    const std::size_t threads = available();
    may_end_ = kind == tiling::ending || kind == tiling::ending_tree;
    if (threads == 1 && !may_end_) return;
    const std::size_t share = round_up(extent_ / (4 * threads), 64);
    const std::size_t most = max(tuning::cpu_tile_most, kind == tiling::any ? share / 1024 * 64 : 0);
    slots_ = kind == tiling::tree || kind == tiling::ending_tree
                 ? tuning::cpu_tile_least
                 : std::clamp(share, tuning::cpu_tile_least, most);
    tiles_ = ceil_div(extent_, slots_);
    threads_ = min(tiles_, threads);
  }

  std::size_t extent_, slots_;
  std::size_t tiles_ = 1, threads_ = 1;
  bool may_end_ = false;
  enum { none, running, costly } trial_ = none;
  std::chrono::steady_clock::time_point trial_start_;
  std::size_t unneeded_ = 0;  // the tiles after an early end
  std::atomic<std::size_t> stopped_{SIZE_MAX};
  std::exception_ptr error_;
  std::mutex stopping_;
  alignas(simd::line_bytes) std::atomic<std::size_t> next_{0};  // often written, so apart from what is polled
};

/// A buffer for each of a team's threads. All are made before any thread starts, so a pass that runs out of
/// memory has written nothing.
template <class Buffer>
class thread_buffers {
 public:
  template <class Make>
  thread_buffers(const cpu_team& team, const Make& make) : first_(make()), alone_(team.alone()) {
    // The calling thread takes another once a trial ends.
    for (int thread = team.is_on_trial() ? 0 : 1; thread < team.threads(); ++thread)
      others_.push_back(make());
  }

  /// Each thread calls this once.
  Buffer take() {
    const std::size_t taken = alone_ ? 0 : taken_++;
    return std::move(taken == 0 ? first_ : others_[taken - 1]);
  }

 private:
  Buffer first_;
  std::vector<Buffer> others_;
  bool alone_;
  std::atomic<std::size_t> taken_{0};
};
template <class Make>
thread_buffers(const cpu_team&, const Make&) -> thread_buffers<std::invoke_result_t<const Make&>>;

}  // namespace weft::inline WEFT_ABI::detail
