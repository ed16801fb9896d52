// The one pool behind all of mr's. Its records lie apart from the memory, which it never touches.
#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstddef>
#include <map>
#include <memory_resource>
#include <mutex>
#include <type_traits>
#include <vector>

#include <thrust/detail/weft/pools/options.hpp>
#include <thrust/detail/weft/resources.hpp>

namespace thrust::detail {

/// Null for a handle that shows no address.
template <class Pointer>
void* address_behind(const Pointer& p) {
  if constexpr (std::is_pointer_v<Pointer>) {
    return p;
  } else if constexpr (requires { p.get(); }) {
    return p.get();
  } else {
    return nullptr;
  }
}

template <class Pointer>
Pointer bytes_after(const Pointer& p, std::size_t bytes) {
  if constexpr (std::is_pointer_v<Pointer> || requires { p.get(); }) {
    return Pointer(static_cast<void*>(static_cast<char*>(detail::address_behind(p)) + bytes));
  } else {
    return p + bytes;
  }
}
// By the pointer's own arithmetic, which keeps whatever else it carries.
template <template <class> class Pointer>
Pointer<void> bytes_after(const Pointer<void>& p, std::size_t bytes) {
  const Pointer<char> moved = static_cast<Pointer<char>>(p) + static_cast<std::ptrdiff_t>(bytes);
  return static_cast<Pointer<void>>(moved);
}

/// Lets standard containers draw on a resource whose memory the host can reach.
template <class Resource>
class standard_resource final : public std::pmr::memory_resource {
 public:
  explicit standard_resource(Resource* resource) : resource_(resource) {}

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    return detail::address_behind(resource_->do_allocate(bytes, alignment));
  }
  void do_deallocate(void* p, std::size_t bytes, std::size_t alignment) override {
    resource_->do_deallocate(typename Resource::pointer(p), bytes, alignment);
  }
  bool do_is_equal(const std::pmr::memory_resource& other) const noexcept override { return this == &other; }

  Resource* resource_;
};

struct no_mutex {
  void lock() {}
  void unlock() {}
};

/// Giving memory back never allocates, and a failed allocation leaves the pool as it was.
template <class Upstream, class Bookkeeper, class Mutex>
class pool : public mr::memory_resource<typename Upstream::pointer> {
 public:
  using pointer = typename Upstream::pointer;

  static mr::pool_options get_default_options() {
    return {.min_blocks_per_chunk = 16,
            .min_bytes_per_chunk = 1024,
            .max_blocks_per_chunk = std::size_t{1} << 20,
            .max_bytes_per_chunk = std::size_t{1} << 30,
            .smallest_block_size = THRUST_MR_DEFAULT_ALIGNMENT,
            .largest_block_size = std::size_t{1} << 20,
            .alignment = THRUST_MR_DEFAULT_ALIGNMENT,
            .cache_oversized = true,
            .cached_size_cutoff_factor = 16,
            .cached_alignment_cutoff_factor = 16};
  }

  pool(Upstream* upstream, Bookkeeper* bookkeeper, const mr::pool_options& options)
      : upstream_(upstream), records_(bookkeeper), options_(options) {
    assert(upstream != nullptr && bookkeeper != nullptr && options.validate());
    const std::size_t count = class_of(options.largest_block_size) + 1;
    classes_.reserve(count);
    while (classes_.size() < count) classes_.push_back({std::pmr::vector<pointer>(&records_)});
  }
  pool(const pool&) = delete;
  pool& operator=(const pool&) = delete;
  ~pool() override { release(); }

  /// Returns everything upstream, what is still in use too.
  void release() {
    const std::scoped_lock lock(mutex_);
    for (size_class& blocks : classes_) {
      blocks.free.clear();
      blocks.total = blocks.last_chunk = 0;
    }
    for (allocations* held : {&chunks_, &lent_, &kept_}) {
      for (const auto& [key, a] : *held) upstream_->do_deallocate(a.start, a.bytes, a.alignment);
      held->clear();
    }
  }

  [[nodiscard]] pointer do_allocate(std::size_t bytes,
                                    std::size_t alignment = THRUST_MR_DEFAULT_ALIGNMENT) override {
    const std::scoped_lock lock(mutex_);
    bytes = std::max(bytes, options_.smallest_block_size);
    if (oversized(bytes, alignment)) return lend(bytes, alignment);
    size_class& blocks = classes_[class_of(bytes)];
    if (blocks.free.empty()) add_chunk(blocks, std::bit_ceil(bytes));
    const pointer block = blocks.free.back();
    blocks.free.pop_back();
    return block;
  }

  void do_deallocate(pointer p, std::size_t bytes,
                     std::size_t alignment = THRUST_MR_DEFAULT_ALIGNMENT) override {
    const std::scoped_lock lock(mutex_);
    bytes = std::max(bytes, options_.smallest_block_size);
    if (oversized(bytes, alignment)) {
      take_back(p);
    } else {
      classes_[class_of(bytes)].free.push_back(p);
    }
  }

 private:
  struct size_class {
    std::pmr::vector<pointer> free;  // with room for `total`
    std::size_t total = 0;
    std::size_t last_chunk = 0;  // in blocks
  };
  struct allocation {
    pointer start;
    std::size_t bytes;
    std::size_t alignment;
  };
  using allocations = std::pmr::multimap<std::size_t, allocation>;

  static std::size_t key_of(const pointer& p) {
    return reinterpret_cast<std::size_t>(detail::address_behind(p));
  }

  bool oversized(std::size_t bytes, std::size_t alignment) const {
    return bytes > options_.largest_block_size || alignment > options_.alignment;
  }

  std::size_t class_of(std::size_t bytes) const {
    return static_cast<std::size_t>(std::countr_zero(std::bit_ceil(bytes) / options_.smallest_block_size));
  }

  pointer acquire(allocations& held, std::size_t bytes, std::size_t alignment) {
    const pointer start = upstream_->do_allocate(bytes, alignment);
    try {
      held.emplace(key_of(start), allocation{start, bytes, alignment});
    } catch (...) {
      upstream_->do_deallocate(start, bytes, alignment);
      throw;
    }
    return start;
  }

  // Each chunk is half as large again as the last.
  void add_chunk(size_class& blocks, std::size_t block_size) {
    const std::size_t least =
        std::max(options_.min_blocks_per_chunk, options_.min_bytes_per_chunk / block_size);
    const std::size_t most =
        std::min(options_.max_blocks_per_chunk, options_.max_bytes_per_chunk / block_size);
    const std::size_t count = std::max({least, std::min(blocks.last_chunk * 3 / 2, most), std::size_t{1}});
    blocks.free.reserve(blocks.total + count);
    const pointer start = acquire(chunks_, count * block_size, options_.alignment);
    for (std::size_t i = count; i-- > 0;) blocks.free.push_back(detail::bytes_after(start, i * block_size));
    blocks.total += count;
    blocks.last_chunk = count;
  }

  // The smallest kept allocation that fits, or else a new one.
  pointer lend(std::size_t bytes, std::size_t alignment) {
    for (auto it = kept_.lower_bound(bytes); it != kept_.end(); ++it) {
      const allocation a = it->second;
      if (a.bytes / bytes >= options_.cached_size_cutoff_factor) break;
      if (a.alignment < alignment || a.alignment / alignment >= options_.cached_alignment_cutoff_factor)
        continue;
      refile(kept_.extract(it), lent_, key_of(a.start));
      return a.start;
    }
    return acquire(lent_, bytes, alignment);
  }

  void take_back(const pointer& p) {
    const auto [first, last] = lent_.equal_range(key_of(p));
    const auto it = std::find_if(first, last, [&](const auto& entry) { return entry.second.start == p; });
    assert(it != last && "the pool did not allocate this");
    const allocation a = it->second;
    if (options_.cache_oversized) {
      refile(lent_.extract(it), kept_, a.bytes);
    } else {
      lent_.erase(it);
      upstream_->do_deallocate(a.start, a.bytes, a.alignment);
    }
  }

  static void refile(typename allocations::node_type node, allocations& to, std::size_t key) {
    node.key() = key;
    to.insert(std::move(node));
  }

  Upstream* upstream_;
  standard_resource<Bookkeeper> records_;
  mr::pool_options options_;
  Mutex mutex_;
  std::pmr::vector<size_class> classes_{&records_};
  allocations chunks_{&records_};
  allocations lent_{&records_};  // oversized and in use, by address
  allocations kept_{&records_};  // oversized and free, by size
};

}  // namespace thrust::detail
