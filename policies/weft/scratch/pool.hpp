// Each device's scratch memory. It comes from the driver's stream-ordered pools, or from plain allocations on
// a device that has none.
//
// An allocation and its release cost about two microseconds even from a pool, which a small call cannot
// spare. So a few small blocks are cached between calls, as is pinned memory. An async call returns its
// blocks with its end event. Until that is reached they are not freed, and only its stream may reuse them.
#pragma once

#include <weft/scratch/block_cache.hpp>
#include <weft/scratch/driver_pool.hpp>
#include <weft/scratch/graph_holdings.hpp>
#include <weft/stream/error_log.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

enum class call_kind {
  waits,
  returns_early,
  captured,  // its graph keeps its blocks to itself, since a replay may run on any stream
};

class scratch_pool {
 public:
  explicit scratch_pool(int device) : device_(device) {}

  /// Appends a block to `leased`. The caller's stream may use it after waiting for the block's `busy_until`.
  /// Returns whether the block is a new stream-ordered allocation.
  bool lease(scratch_use use, std::size_t bytes, const stream_scope& caller, call_kind kind,
             block_list& leased) {
    graphs_.reclaim();
    const std::scoped_lock lock(mutex_);
    adopt_context(caller.now);
    bytes = round_up(max(bytes, 1), allocation_alignment);
    const scratch_source source = source_for(use, bytes, kind);
    if (cache_of(use).take(bytes, source, kind == call_kind::captured ? stream_id{} : caller.state.id(),
                           leased))
      return false;

    [[maybe_unused]] const runtime::relaxed_capture_mode allowed;
    block_list fresh{{nullptr, bytes, use, source, context_}};
    fresh.front().data = allocate_with_retry([&] { return allocate(fresh.front(), caller.state); });
    leased.splice(leased.end(), fresh);
    return source == scratch_source::cache_pool || source == scratch_source::call_pool;
  }

  /// Takes back an async call's blocks, frees the large ones in stream order, and returns its end event.
  std::shared_ptr<const end_event> end_async_call(block_list& leased, const stream_scope& on) {
    const auto freed = leased.remove_if([&](const scratch_block& block) {
      if (block.source != scratch_source::call_pool) return false;
      const std::scoped_lock lock(mutex_);
      [[maybe_unused]] const runtime::relaxed_capture_mode allowed;
      pool_of(block.source).deallocate_in_order(block.data, block.bytes, on.state.stream);
      return true;
    });
    auto done = std::make_shared<const end_event>(on);
    for (scratch_block& block : leased) block.busy_until = {done};
    if (freed != 0) {
      const std::scoped_lock lock(mutex_);
      std::erase_if(releases_, [&](const auto& f) { return f->stream != done->stream && is_reached(*f); });
      add_end_event(releases_, done);
    }
    take_back(leased, false);
    return done;
  }

  /// Caches the blocks, and frees the excess. Freeing a plain allocation may wait for the whole device, so
  /// that is done only if `may_block` is set.
  void take_back(block_list& blocks, bool may_block) noexcept {
    if (blocks.empty()) return;
    const std::scoped_lock lock(mutex_);
    while (!blocks.empty()) {
      const scratch_block& block = blocks.back();
      if (block.made_in == context_) {
        cache_of(block.use).put(blocks);
      } else {
        if (block.source != scratch_source::plain) free_after_reset(block.data);
        blocks.pop_back();
      }
    }
    shrink(may_block);
  }

  /// Frees the excess blocks that take_back() had to keep. Call it only where the host may block.
  void free_excess() noexcept {
    graphs_.reclaim();
    if (!over_limits_) return;
    const std::scoped_lock lock(mutex_);
    shrink(true);
  }

  /// Keeps `held` until the graph that `stream` is capturing is destroyed.
  void keep_with_graph(native_stream stream, std::shared_ptr<const void> held) {
    graphs_.keep(stream, std::move(held));
  }

  /// Calls `attempt`, and if memory runs out frees the idle scratch and calls it once more.
  template <class Attempt>
  void* allocate_with_retry(Attempt attempt) {
    free_excess();
    try {
      return attempt();
    } catch (const out_of_memory&) {
      release();
      return attempt();
    }
  }

  /// Frees every block that no call or graph holds, after waiting for the work that still uses it.
  void release() {
    graphs_.reclaim();
    const std::scoped_lock lock(mutex_);
    [[maybe_unused]] const runtime::relaxed_capture_mode allowed;
    const stream_scope side(side_stream(device_));
    adopt_context(side.now);
    for (block_cache& s : caches_) {
      while (!s.idle.empty()) {
        for (const auto& f : s.idle.front().busy_until) f->wait();
        s.evict(s.idle.begin(), [&](const scratch_block& block) { free(block, side); });
      }
    }
    for (const auto& f : std::exchange(releases_, {})) f->wait();
    for (driver_pool& pool : pools_) pool.trim();
  }

  /// Bytes of device memory, in use or idle.
  std::size_t held() {
    free_excess();
    const std::scoped_lock lock(mutex_);
    [[maybe_unused]] const runtime::relaxed_capture_mode allowed;
    const device_scope current(device_);
    adopt_context(context::of(device_));
    std::size_t bytes = plain_bytes_;
    for (const driver_pool& pool : pools_) bytes += pool.held();
    return bytes;
  }

 private:
  static constexpr std::size_t mebibyte = std::size_t{1} << 20U;

  static bool is_pinned(scratch_use use) { return use == scratch_use::result || use == scratch_use::bounce; }
  static memory_kind kind_of(scratch_use use) {
    return is_pinned(use) ? memory_kind::pinned : memory_kind::device;
  }

  block_cache& cache_of(scratch_use use) { return caches_[static_cast<std::size_t>(use)]; }
  driver_pool& pool_of(scratch_source source) { return pools_[static_cast<std::size_t>(source)]; }

  // Sets the limits at the first call, and forgets what a reset has destroyed.
  void adopt_context(const context& now) {
    if (now != context_) start_context(now);
  }

  [[gnu::cold]] void start_context(const context& now) {
    const device_properties& device = properties_of(device_);
    const std::size_t idle = device.memory_bytes / 16;
    // Cached blocks are unavailable to the program, so they are limited to 35 MiB in all. A call that needs
    // larger ones takes long enough to hide their allocation.
    const std::size_t small = min(idle / 32, 20 * mebibyte);
    if (pools_.empty()) {
      const std::size_t for_cache = min(idle / 8, 128 * mebibyte);
      pools_ = {{device_, for_cache}, {device_, idle - for_cache}, {device_, 0}};
    }
    for (block_cache& s : caches_) {
      for (const scratch_block& block : s.idle) {
        if (block.source != scratch_source::plain) free_after_reset(block.data);
      }
      s = {};
      s.most_bytes = min(small / 4, mebibyte);
    }
    cache_of(scratch_use::data).most_bytes = small;
    // Uncached tile states must be cleared at every call, so this limit fits those of a 1 GB pass.
    cache_of(scratch_use::tile_states).most_bytes = min(small, 12 * mebibyte);
    cache_of(scratch_use::result).most_bytes = mebibyte;
    cache_of(scratch_use::bounce).most_bytes = max(idle, 256 * mebibyte);
    for (driver_pool& pool : pools_) pool.abandon();
    releases_.clear();
    plain_bytes_ = 0;
    has_pools_ = device.has_pools;
    most_idle_ = idle;
    context_ = now;
  }

  scratch_source source_for(scratch_use use, std::size_t bytes, call_kind kind) {
    if (!has_pools_ || is_pinned(use) || use == scratch_use::exported) return scratch_source::plain;
    if (kind == call_kind::captured) return scratch_source::graph_pool;
    // Past its release threshold a pool has to grow again at every call, which takes five times as long per
    // byte as a plain allocation.
    if (kind == call_kind::waits && bytes > most_idle_ + most_idle_ / 4) return scratch_source::plain;
    return outlives_call(use) || bytes <= cache_of(use).most_bytes ? scratch_source::cache_pool
                                                                   : scratch_source::call_pool;
  }

  void* allocate(const scratch_block& block, stream_state& caller) {
    if (block.source == scratch_source::plain) {
      void* p = runtime::allocate(block.bytes, kind_of(block.use));
      ++caller.allocations;
      if (!is_pinned(block.use)) plain_bytes_ += block.bytes;
      return p;
    }
    if (block.source != scratch_source::graph_pool)
      return pool_of(block.source).allocate(block.bytes, caller.stream);
    // On the captured stream the allocation would become a graph node, which prevents cloning and nesting.
    const stream_scope side(side_stream(device_));
    void* p = pool_of(block.source).allocate(block.bytes, side.state.stream);
    side.state.wait();
    return p;
  }

  void free(const scratch_block& block, const stream_scope& side) {
    if (block.source != scratch_source::plain) {
      pool_of(block.source).deallocate(block.data, block.bytes, side.state.stream);
      return;
    }
    runtime::deallocate(block.data, kind_of(block.use));
    if (!is_pinned(block.use)) plain_bytes_ -= block.bytes;
  }

  [[nodiscard]] bool is_over_limits() const {
    return std::any_of(caches_.begin(), caches_.end(),
                       [](const block_cache& s) { return s.is_over_limits(); });
  }

  void shrink(bool may_block) noexcept {
    try {
      if (is_over_limits()) {
        [[maybe_unused]] const runtime::relaxed_capture_mode allowed;
        const stream_scope side(side_stream(device_));
        adopt_context(side.now);
        for (block_cache& s : caches_)
          s.shrink(may_block, [&](const scratch_block& block) { free(block, side); });
      }
    } catch (const device_error&) {  // NOLINT(bugprone-empty-catch): a lost device fails the next call too
    }
    over_limits_ = is_over_limits();
  }

  int device_;
  std::recursive_mutex mutex_;
  context context_;
  bool has_pools_ = false;
  std::size_t most_idle_ = 0;
  std::vector<driver_pool> pools_;     // by scratch_source
  std::array<block_cache, 7> caches_;  // by scratch_use
  std::atomic<bool> over_limits_{false};
  std::size_t plain_bytes_ = 0;
  end_event_list releases_;  // the ends of async calls that freed large blocks in stream order
  graph_holdings graphs_;
};

/// A list of blocks that its destructor returns to their pool.
struct lease_list : block_list, immovable {
  explicit lease_list(scratch_pool& from) : pool(from) {}
  ~lease_list() { pool.take_back(*this, false); }

  scratch_pool& pool;
};

}  // namespace detail

/// The bytes of the current device's memory that weft holds as scratch, in use or kept for later calls.
inline std::size_t scratch_bytes() {
  const detail::call_scope scope("scratch_bytes");
  return detail::per_device<detail::scratch_pool>(detail::runtime::current_device()).held();
}

/// Returns the current device's idle scratch to the runtime. weft does so itself before it reports no memory.
inline void release_scratch() {
  const detail::call_scope scope("release_scratch");
  detail::error_log::instance().prune();
  detail::per_device<detail::scratch_pool>(detail::runtime::current_device()).release();
}

}  // namespace weft::inline WEFT_ABI
