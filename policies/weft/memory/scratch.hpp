// Each device's pool of scratch memory. A call leases blocks, and gives them back when it returns. If it has
// not waited, they carry its fence, and until that is reached only the same stream may take them.
#pragma once

#include <algorithm>
#include <list>

#include <weft/execution/stream_state.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

enum class scratch_use {
  data,         // device memory holding anything
  tile_states,  // device memory that holds nothing but the engine's tagged words, so it is seldom cleared
  record,       // device memory that outlives its call: a deferred result
  result,       // pinned memory that a kernel writes a scalar to
  bounce,       // pinned memory that copies pass through
};

/// The end of a call that did not wait.
struct fence {
  explicit fence(native_stream on) : stream(on), end(on, false) {}

  native_stream stream;
  marker end;
};
using fence_list = std::vector<std::shared_ptr<const fence>>;

struct scratch_block {
  void* data;
  std::size_t bytes;
  scratch_use use;
  std::uint32_t epoch = 0;  // of tile states: the last one written here, or 0 if the block needs clearing
  fence_list busy_until{};
};

/// How a call ends, which decides the blocks that it can take.
enum class call_kind {
  waits,
  returns_early,  // so it may free nothing, since that waits for the device
  captured,       // so its blocks are its graph's alone
};

class scratch_pool {
 public:
  explicit scratch_pool(int device) : device_(device) {}

  /// Moves the smallest idle block that is large enough, or a new one, to the back of `leased`. An earlier
  /// call on the asker's own stream may still be using it.
  scratch_block& lease(scratch_use use, std::size_t bytes, stream_state& asker, call_kind kind,
                       std::list<scratch_block>& leased) {
    const std::scoped_lock lock(mutex_);
    collect();
    std::size_t outgrown = 0;
    for (auto b = idle_.begin(); b != idle_.end() && kind != call_kind::captured; ++b) {
      if (b->use != use) continue;
      if (b->bytes < bytes) {
        outgrown = b->bytes;
      } else if (free_for(*b, asker.stream)) {
        leased.splice(leased.end(), idle_, b);
        return leased.back();
      }
    }
    // A growing job must not keep a block of every size: drop the smaller ones, or else grow in large steps.
    [[maybe_unused]] const runtime::beside_capture allowed;
    if (kind == call_kind::waits) {
      free_if([&](const scratch_block& b) { return b.use == use && b.bytes < bytes; });
    } else {
      bytes = greater(bytes, outgrown + outgrown / 2);
    }
    std::list<scratch_block> fresh{{nullptr, greater(bytes, allocation_alignment), use}};
    fresh.front().data = allocate(fresh.front().bytes, kind_of(use));
    ++asker.allocations;
    held_ += fresh.front().bytes;
    leased.splice(leased.end(), fresh);
    return leased.back();
  }

  /// Never waits for the runtime, whose own thread calls it when a graph is destroyed.
  void take_back(std::list<scratch_block>& leased) noexcept {
    const std::scoped_lock lock(returns_mutex_);
    returned_.splice(returned_.end(), leased);
  }

  /// Calls `attempt`, and if memory runs out frees the idle blocks and calls it once more.
  template <class Attempt>
  void* with_room(Attempt attempt) {
    try {
      return attempt();
    } catch (const out_of_memory&) {
      release();
      return attempt();
    }
  }

  void release() {
    const std::scoped_lock lock(mutex_);
    collect();
    free_if([](const scratch_block&) { return true; });
  }

  std::size_t held() const {
    const std::scoped_lock lock(mutex_);
    return held_;
  }

 private:
  static memory_kind kind_of(scratch_use use) {
    return use == scratch_use::result || use == scratch_use::bounce ? memory_kind::pinned
                                                                    : memory_kind::device;
  }

  static bool free_for(scratch_block& block, native_stream stream) {
    std::erase_if(block.busy_until, [&](const auto& f) {
      [[maybe_unused]] const runtime::beside_capture allowed;
      return f->stream != stream && runtime::reached(f->end.native);
    });
    return std::all_of(block.busy_until.begin(), block.busy_until.end(),
                       [&](const auto& f) { return f->stream == stream; });
  }

  void collect() {
    const auto smaller = [](const scratch_block& a, const scratch_block& b) { return a.bytes < b.bytes; };
    const std::scoped_lock lock(returns_mutex_);
    returned_.sort(smaller);
    idle_.merge(returned_, smaller);
  }

  void* allocate(std::size_t bytes, memory_kind kind) {
    return with_room([&] { return runtime::allocate(bytes, kind); });
  }

  template <class Unwanted>
  void free_if(Unwanted unwanted) {
    const device_scope scope(device_);
    idle_.remove_if([&](const scratch_block& b) {
      if (!unwanted(b)) return false;
      runtime::deallocate(b.data, kind_of(b.use));
      held_ -= b.bytes;
      return true;
    });
  }

  int device_;
  mutable std::recursive_mutex mutex_;
  std::list<scratch_block> idle_;  // smallest first
  std::size_t held_ = 0;
  std::mutex returns_mutex_;
  std::list<scratch_block> returned_;
};

/// Blocks that go back to their pool when this does.
struct lease_list : std::list<scratch_block> {
  explicit lease_list(scratch_pool& from) : pool(from) {}
  lease_list(const lease_list&) = delete;
  lease_list& operator=(const lease_list&) = delete;
  ~lease_list() { pool.take_back(*this); }

  scratch_pool& pool;
};

}  // namespace detail

/// The bytes of scratch that weft holds on the current device, in use or kept for later calls.
inline std::size_t scratch_bytes() {
  const detail::call_scope scope("scratch_bytes");
  return detail::per_device<detail::scratch_pool>(detail::runtime::current_device()).held();
}

/// Returns the current device's idle scratch to the runtime. weft does so itself before it reports no memory.
inline void release_scratch() {
  const detail::call_scope scope("release_scratch");
  detail::per_device<detail::scratch_pool>(detail::runtime::current_device()).release();
}

}  // namespace weft::inline WEFT_ABI
