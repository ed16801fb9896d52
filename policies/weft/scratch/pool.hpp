// Each device's scratch memory. It comes from the driver's stream-ordered pools, or from plain allocations on
// a device that has none.
//
// An allocation and its release cost about two microseconds even from a pool, which a small call cannot
// spare. So a few small blocks are cached between calls, as is pinned memory. A block that a call has not
// waited for carries that call's fence: until that is reached only the same stream may take it, and it is not
// freed.
#pragma once

#include <algorithm>
#include <array>
#include <list>

#include <weft/scratch/driver_pool.hpp>
#include <weft/stream/error_log.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

enum class scratch_use {
  data,         // device memory holding anything
  tile_states,  // device memory that holds nothing but the engine's tagged words, so it is seldom cleared
  record,       // device memory that outlives its call: a deferred result
  fault_word,   // the same for its fault word, which a call that went well leaves ready for the next
  exported,     // device memory that MPI may map into another process, which a pool's does not allow
  result,       // pinned memory that a kernel writes a scalar to
  bounce,       // pinned memory that copies pass through
};

constexpr bool outlives_call(scratch_use use) {
  return use == scratch_use::record || use == scratch_use::fault_word;
}

/// Each lifetime has a pool. The driver counts what is in use against a pool's limit, and cannot release a
/// chunk that holds even one live block.
enum class scratch_source {
  cache_pool,  // small blocks, which are cached
  call_pool,   // large blocks, which are freed as their call ends
  graph_pool,  // the blocks of captured calls
  plain,
};

struct scratch_block {
  void* data;
  std::size_t bytes;
  scratch_use use;
  scratch_source source;
  context made_in;
  std::uint32_t epoch = 0;  // 0 if the block needs clearing; else, for tile states, the last one written here
  fence_list busy_until{};
};
using block_list = std::list<scratch_block>;

enum class call_kind {
  waits,
  returns_early,
  captured,  // so its blocks are its graph's alone, and a replay may run on any stream
};

class scratch_pool {
 public:
  explicit scratch_pool(int device) : device_(device) {}

  /// Puts a block at the back of `leased`, for use in the order of the asker's stream once that has waited
  /// for `busy_until`. Returns whether that is a new allocation in the stream's order.
  bool lease(scratch_use use, std::size_t bytes, const stream_scope& asker, call_kind kind,
             block_list& leased) {
    reclaim_from_graphs();
    const std::scoped_lock lock(mutex_);
    enter(asker.now);
    bytes = round_up(max(bytes, 1), allocation_alignment);
    const scratch_source source = source_for(use, bytes, kind);
    if (reuse(use, bytes, source, kind == call_kind::captured ? stream_id{} : asker.state.id(), leased))
      return false;

    [[maybe_unused]] const runtime::beside_capture allowed;
    block_list fresh{{nullptr, bytes, use, source, context_}};
    fresh.front().data = with_room([&] { return allocate(fresh.front(), asker.state); });
    leased.splice(leased.end(), fresh);
    return source == scratch_source::cache_pool || source == scratch_source::call_pool;
  }

  /// Ends a call that does not wait, and returns its fence. Its large blocks are freed in its stream's order.
  std::shared_ptr<const fence> end_early(block_list& leased, const stream_scope& on) {
    const auto freed = leased.remove_if([&](const scratch_block& block) {
      if (block.source != scratch_source::call_pool) return false;
      const std::scoped_lock lock(mutex_);
      [[maybe_unused]] const runtime::beside_capture allowed;
      pool_of(block.source).deallocate_in_order(block.data, block.bytes, on.state.stream);
      return true;
    });
    auto done = std::make_shared<const fence>(on);
    for (scratch_block& block : leased) block.busy_until = {done};
    if (freed != 0) {
      const std::scoped_lock lock(mutex_);
      std::erase_if(releases_, [&](const auto& f) { return f->stream != done->stream && is_reached(f); });
      add_fence(releases_, done);
    }
    take_back(leased, false);
    return done;
  }

  /// Freeing a plain allocation may wait for the whole device, so that is left to callers who `may_block`.
  void take_back(block_list& blocks, bool may_block) noexcept {
    if (blocks.empty()) return;
    const std::scoped_lock lock(mutex_);
    while (!blocks.empty()) {
      const scratch_block& block = blocks.back();
      if (block.made_in != context_) {
        if (block.source != scratch_source::plain) free_after_reset(block.data);
        blocks.pop_back();
        continue;
      }
      shelf& home = shelf_of(block.use);
      home.bytes += block.bytes;
      home.strays += is_stray(block) ? 1U : 0U;
      home.idle.splice(home.idle.begin(), blocks, std::prev(blocks.end()));
    }
    shrink(may_block);
  }

  /// Frees what has become idle since it was taken back. For the moments when the host has waited.
  void tidy() noexcept {
    reclaim_from_graphs();
    if (!over_limits_) return;
    const std::scoped_lock lock(mutex_);
    shrink(true);
  }

  /// Keeps `held` until the graph that `stream` is capturing is destroyed. The runtime says so on a thread
  /// that must not call it, so `held` is only let go at the next call of weft's.
  void keep_with_graph(native_stream stream, std::shared_ptr<const void> held) {
    struct keepsake {
      keepsake(scratch_pool& to, std::shared_ptr<const void> kept) : pool(to), held{std::move(kept)} {}
      keepsake(const keepsake&) = delete;
      keepsake& operator=(const keepsake&) = delete;
      ~keepsake() {
        const std::scoped_lock lock(pool.graphs_mutex_);
        pool.left_by_graphs_.splice(pool.left_by_graphs_.end(), held);
        pool.any_left_by_graphs_ = true;
      }
      scratch_pool& pool;
      std::list<std::shared_ptr<const void>> held;
    };
    runtime::keep_with_graph(stream, std::make_shared<const keepsake>(*this, std::move(held)));
  }

  /// Calls `attempt`, and if memory runs out frees the idle scratch and calls it once more.
  template <class Attempt>
  void* with_room(Attempt attempt) {
    tidy();
    try {
      return attempt();
    } catch (const out_of_memory&) {
      release();
      return attempt();
    }
  }

  /// Frees all that no call or graph holds, and waits for the calls that were using it.
  void release() {
    reclaim_from_graphs();
    const std::scoped_lock lock(mutex_);
    [[maybe_unused]] const runtime::beside_capture allowed;
    const stream_scope side(side_stream(device_));
    enter(side.now);
    for (shelf& s : shelves_) {
      while (!s.idle.empty()) {
        for (const auto& f : s.idle.front().busy_until) f->wait();
        free(s, s.idle.begin(), side);
      }
    }
    for (const auto& f : std::exchange(releases_, {})) f->wait();
    for (driver_pool& pool : pools_) pool.trim();
  }

  /// Bytes of device memory, in use or idle.
  std::size_t held() {
    tidy();
    const std::scoped_lock lock(mutex_);
    [[maybe_unused]] const runtime::beside_capture allowed;
    const device_scope current(device_);
    enter(context::of(device_));
    std::size_t bytes = plain_bytes_;
    for (const driver_pool& pool : pools_) bytes += pool.held();
    return bytes;
  }

 private:
  static constexpr std::size_t mebibyte = std::size_t{1} << 20U;
  static constexpr std::size_t most_cached_blocks = 64;

  /// The idle blocks of one use.
  struct shelf {
    block_list idle;  // the latest first
    std::size_t bytes = 0, most_bytes = 0;
    std::size_t strays = 0;  // blocks that are here only until they can be freed

    [[nodiscard]] bool is_overfull() const { return bytes > most_bytes || idle.size() > most_cached_blocks; }
  };

  static bool is_pinned(scratch_use use) { return use == scratch_use::result || use == scratch_use::bounce; }
  static memory_kind kind_of(scratch_use use) {
    return is_pinned(use) ? memory_kind::pinned : memory_kind::device;
  }

  static bool is_reached(const std::shared_ptr<const fence>& f) {
    [[maybe_unused]] const runtime::beside_capture allowed;
    return f->reached();
  }

  shelf& shelf_of(scratch_use use) { return shelves_[static_cast<std::size_t>(use)]; }
  driver_pool& pool_of(scratch_source source) { return pools_[static_cast<std::size_t>(source)]; }

  bool is_stray(const scratch_block& block) {
    return block.source == scratch_source::graph_pool || block.source == scratch_source::call_pool ||
           block.bytes > shelf_of(block.use).most_bytes;
  }

  // Sets the limits at the first call, and forgets what a reset has destroyed.
  void enter(const context& now) {
    if (now == context_) return;
    const device_properties& device = properties_of(device_);
    const std::size_t idle = device.memory_bytes / 16;
    // The program cannot have cached blocks, so they are few: 35 MiB in all. A call that needs larger ones
    // takes long enough to hide their allocation.
    const std::size_t small = min(idle / 32, 20 * mebibyte);
    if (pools_.empty()) {
      const std::size_t for_cache = min(idle / 8, 128 * mebibyte);
      pools_ = {{device_, for_cache}, {device_, idle - for_cache}, {device_, 0}};
    }
    for (shelf& s : shelves_) {
      for (const scratch_block& block : s.idle) {
        if (block.source != scratch_source::plain) free_after_reset(block.data);
      }
      s = {{}, 0, min(small / 4, mebibyte)};
    }
    shelf_of(scratch_use::data).most_bytes = small;
    // Tile states that are not cached must also be cleared. These serve any pass over a gigabyte.
    shelf_of(scratch_use::tile_states).most_bytes = min(small, 12 * mebibyte);
    shelf_of(scratch_use::result).most_bytes = mebibyte;
    shelf_of(scratch_use::bounce).most_bytes = max(idle, 256 * mebibyte);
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
    // A pool grows by what it may not keep at every call, which takes five times as long a byte as a plain
    // allocation.
    if (kind == call_kind::waits && bytes > most_idle_ + most_idle_ / 4) return scratch_source::plain;
    return outlives_call(use) || bytes <= shelf_of(use).most_bytes ? scratch_source::cache_pool
                                                                   : scratch_source::call_pool;
  }

  // Takes the smallest idle block that fits, of those that are free or that only `stream` is using.
  bool reuse(scratch_use use, std::size_t bytes, scratch_source source, const stream_id& stream,
             block_list& leased) {
    shelf& s = shelf_of(use);
    auto best = s.idle.end();
    for (auto b = s.idle.begin(); b != s.idle.end() && (best == s.idle.end() || best->bytes != bytes); ++b) {
      if (b->source != source || b->bytes < bytes || (best != s.idle.end() && b->bytes >= best->bytes))
        continue;
      if (is_stray(*b) && b->bytes / 2 > bytes) continue;  // or a call that fits the device might not
      const auto in_order = [&](const auto& f) { return f->stream == stream; };
      std::erase_if(b->busy_until, [&](const auto& f) { return !in_order(f) && is_reached(f); });
      if (std::all_of(b->busy_until.begin(), b->busy_until.end(), in_order)) best = b;
    }
    if (best == s.idle.end()) return false;
    take_off(s, *best);
    leased.splice(leased.end(), s.idle, best);
    return true;
  }

  void take_off(shelf& s, const scratch_block& block) {
    s.bytes -= block.bytes;
    s.strays -= is_stray(block) ? 1U : 0U;
  }

  void* allocate(const scratch_block& block, stream_state& asker) {
    if (block.source == scratch_source::plain) {
      void* p = runtime::allocate(block.bytes, kind_of(block.use));
      ++asker.allocations;
      if (!is_pinned(block.use)) plain_bytes_ += block.bytes;
      return p;
    }
    if (block.source != scratch_source::graph_pool)
      return pool_of(block.source).allocate(block.bytes, asker.stream);
    // On the asker's stream it would become a node of the graph, which could then not be cloned or nested.
    const stream_scope side(side_stream(device_));
    void* p = pool_of(block.source).allocate(block.bytes, side.state.stream);
    side.state.wait();
    return p;
  }

  // No work is using the block.
  block_list::iterator free(shelf& s, block_list::iterator block, const stream_scope& side) {
    if (block->source == scratch_source::plain) {
      runtime::deallocate(block->data, kind_of(block->use));
      if (!is_pinned(block->use)) plain_bytes_ -= block->bytes;
    } else {
      pool_of(block->source).deallocate(block->data, block->bytes, side.state.stream);
    }
    take_off(s, *block);
    return s.idle.erase(block);
  }

  [[nodiscard]] bool is_over_limits() const {
    return std::any_of(shelves_.begin(), shelves_.end(),
                       [](const shelf& s) { return s.strays != 0 || s.is_overfull(); });
  }

  void shrink(bool may_block) noexcept {
    try {
      if (is_over_limits()) {
        [[maybe_unused]] const runtime::beside_capture allowed;
        const stream_scope side(side_stream(device_));
        enter(side.now);
        for (shelf& s : shelves_) shrink(s, may_block, side);
      }
    } catch (const device_error&) {  // NOLINT(bugprone-empty-catch): a lost device fails the next call too
    }
    over_limits_ = is_over_limits();
  }

  // Frees the strays, and then the oldest blocks while there are too many.
  void shrink(shelf& s, bool may_block, const stream_scope& side) {
    stream_id busy;  // its later fences have not been reached either, so they need not be asked about
    const auto can_free = [&](const scratch_block& block) {
      if (block.source == scratch_source::plain && !may_block) return false;
      return std::all_of(block.busy_until.begin(), block.busy_until.end(), [&](const auto& f) {
        if (f->stream != busy && is_reached(f)) return true;
        busy = f->stream;
        return false;
      });
    };
    for (auto b = s.idle.end(); b != s.idle.begin() && s.strays != 0;) {
      --b;
      if (is_stray(*b) && can_free(*b)) b = free(s, b, side);
    }
    // A stray that is still busy does not count against the others.
    for (auto b = s.idle.end(); b != s.idle.begin() && s.strays == 0 && s.is_overfull();) {
      --b;
      if (can_free(*b)) b = free(s, b, side);
    }
  }

  void reclaim_from_graphs() noexcept {
    if (!any_left_by_graphs_) return;
    std::list<std::shared_ptr<const void>> left;  // destroyed after the lock is released
    const std::scoped_lock lock(graphs_mutex_);
    left.swap(left_by_graphs_);
    any_left_by_graphs_ = false;
  }

  int device_;
  std::recursive_mutex mutex_;
  context context_;
  bool has_pools_ = false;
  std::size_t most_idle_ = 0;
  std::vector<driver_pool> pools_;  // by scratch_source
  std::array<shelf, 7> shelves_;    // by scratch_use
  std::atomic<bool> over_limits_{false};
  std::size_t plain_bytes_ = 0;
  fence_list releases_;  // of calls that have freed large blocks without waiting

  std::mutex graphs_mutex_;
  std::list<std::shared_ptr<const void>> left_by_graphs_;
  std::atomic<bool> any_left_by_graphs_{false};
};

/// Blocks that go back to their pool when this does.
struct lease_list : block_list {
  explicit lease_list(scratch_pool& from) : pool(from) {}
  lease_list(const lease_list&) = delete;
  lease_list& operator=(const lease_list&) = delete;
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
