// Blocks of scratch, and the idle ones that are kept for later calls.
#pragma once

#include <algorithm>
#include <list>

#include <weft/stream/stream_state.hpp>

namespace weft::inline WEFT_ABI::detail {

enum class scratch_use {
  data,         // device memory holding anything
  tile_states,  // device memory for tile states only; their tags make clearing it rarely necessary
  record,       // device memory that outlives its call: a deferred result
  fault_word,   // device memory for a call's fault word, which stays clear if the call succeeds
  exported,     // device memory that MPI may map into another process, which rules out a pool
  result,       // pinned memory that a kernel writes a scalar to
  bounce,       // pinned memory that copies pass through
};

constexpr bool outlives_call(scratch_use use) {
  return use == scratch_use::record || use == scratch_use::fault_word;
}

/// Where a block is allocated. Blocks of different lifetimes come from different pools, since the driver
/// counts live blocks against a pool's release threshold, and cannot release a chunk that holds even one.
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
  std::uint32_t epoch = 0;  // 0 if the block needs clearing; for tile states, the tag of the last launch
  end_event_list busy_until{};
};
using block_list = std::list<scratch_block>;

/// Asks about an event, which is allowed even while this thread captures a graph.
[[gnu::noinline]] inline bool is_reached(const end_event& end) {
  [[maybe_unused]] const runtime::relaxed_capture_mode allowed;
  return end.reached();
}

/// The idle blocks of one use. Its owner does the locking, and gives it `release(block)` to release one.
class block_cache {
 public:
  [[nodiscard]] bool is_over_limits() const { return uncacheable_ != 0 || is_overfull(); }

  /// Takes the last block of a list.
  void put(block_list& from) {
    bytes_ += from.back().bytes;
    uncacheable_ += is_uncacheable(from.back()) ? 1U : 0U;
    idle.splice(idle.begin(), from, std::prev(from.end()));
  }

  /// Gives `to` the smallest block that fits, of those that are free or that only `stream` is using.
  bool take(std::size_t bytes, scratch_source source, const stream_id& stream, block_list& to) {
    auto best = idle.end();
    for (auto b = idle.begin(); b != idle.end() && (best == idle.end() || best->bytes != bytes); ++b) {
      if (b->source != source || b->bytes < bytes || (best != idle.end() && b->bytes >= best->bytes))
        continue;
      if (is_uncacheable(*b) && b->bytes / 2 > bytes) continue;  // the waste could exhaust the device
      const auto in_order = [&](const auto& f) { return f->stream == stream; };
      std::erase_if(b->busy_until, [&](const auto& f) { return !in_order(f) && is_reached(*f); });
      if (std::all_of(b->busy_until.begin(), b->busy_until.end(), in_order)) best = b;
    }
    if (best == idle.end()) return false;
    remove_from_totals(*best);
    to.splice(to.end(), idle, best);
    return true;
  }

  /// Frees the uncacheable blocks, and then the oldest blocks while the cache is over its limits.
  template <class Free>
  [[gnu::cold]] void shrink(bool may_block, const Free& release) {
    stream_id busy;  // a stream with an unreached event, whose later events need no query
    const auto can_free = [&](const scratch_block& block) {
      if (block.source == scratch_source::plain && !may_block) return false;
      return std::all_of(block.busy_until.begin(), block.busy_until.end(), [&](const auto& f) {
        if (f->stream != busy && is_reached(*f)) return true;
        busy = f->stream;
        return false;
      });
    };
    for (auto b = idle.end(); b != idle.begin() && uncacheable_ != 0;) {
      --b;
      if (is_uncacheable(*b) && can_free(*b)) b = evict(b, release);
    }
    // An uncacheable block that is still in use inflates the totals, so nothing is evicted while one remains.
    for (auto b = idle.end(); b != idle.begin() && uncacheable_ == 0 && is_overfull();) {
      --b;
      if (can_free(*b)) b = evict(b, release);
    }
  }

  /// Frees a block, which no enqueued work may still use, and returns the next.
  template <class Free>
  block_list::iterator evict(block_list::iterator block, const Free& release) {
    release(*block);
    remove_from_totals(*block);
    return idle.erase(block);
  }

  block_list idle;  // the latest first
  std::size_t most_bytes = 0;

 private:
  static constexpr std::size_t most_blocks = 64;

  [[nodiscard]] bool is_overfull() const { return bytes_ > most_bytes || idle.size() > most_blocks; }
  [[nodiscard]] bool is_uncacheable(const scratch_block& block) const {
    return block.source == scratch_source::graph_pool || block.source == scratch_source::call_pool ||
           block.bytes > most_bytes;
  }

  void remove_from_totals(const scratch_block& block) {
    bytes_ -= block.bytes;
    uncacheable_ -= is_uncacheable(block) ? 1U : 0U;
  }

  std::size_t bytes_ = 0;
  std::size_t uncacheable_ = 0;  // counts the blocks that are here only until they can be freed
};

}  // namespace weft::inline WEFT_ABI::detail
