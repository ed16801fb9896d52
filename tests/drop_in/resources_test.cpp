// The drop-in's pools and owning pointers, under every back end.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <new>
#include <stdexcept>
#include <thread>
#include <vector>

#include <gtest/gtest.h>
#include <thrust/allocate_unique.h>
#include <thrust/device_make_unique.h>
#include <thrust/device_vector.h>
#include <thrust/mr/disjoint_pool.h>
#include <thrust/mr/polymorphic_adaptor.h>
#include <thrust/mr/pool.h>
#include <thrust/mr/sync_pool.h>
#include <thrust/mr/tls_pool.h>
#include <thrust/per_device_resource.h>
#include <thrust/type_traits/is_execution_policy.h>
#include <thrust/type_traits/is_operator_less_or_greater_function_object.h>

namespace test {

namespace mr = thrust::mr;

static_assert(thrust::is_execution_policy_v<decltype(thrust::device)> && !thrust::is_execution_policy_v<int>);
static_assert(thrust::is_operator_less_function_object_v<thrust::less<int>> &&
              !thrust::is_operator_less_or_greater_function_object_v<thrust::less_equal<int>>);

/// Checks that each allocation comes back once, as it was asked for.
class audited final : public mr::memory_resource<> {
 public:
  ~audited() override { EXPECT_TRUE(live.empty()); }

  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    if (exhausted) throw std::bad_alloc();
    void* p = ::operator new(bytes, std::align_val_t{alignment});
    live[p] = {bytes, alignment};
    return p;
  }
  void do_deallocate(void* p, std::size_t bytes, std::size_t alignment) override {
    EXPECT_EQ(live[p], std::pair(bytes, alignment));
    live.erase(p);
    ::operator delete(p, std::align_val_t{alignment});
  }

  std::map<void*, std::pair<std::size_t, std::size_t>> live;
  bool exhausted = false;
};

using pool = mr::unsynchronized_pool_resource<audited>;

TEST(pools, small_blocks_share_chunks_without_overlap_and_are_reused) {
  audited upstream;
  pool blocks(&upstream);
  std::vector<std::uintptr_t> addresses(1000);
  for (auto& address : addresses) address = reinterpret_cast<std::uintptr_t>(blocks.allocate(40));
  EXPECT_LE(upstream.live.size(), 10U);
  std::ranges::sort(addresses);
  for (std::size_t i = 1; i < addresses.size(); ++i) {
    ASSERT_GE(addresses[i] - addresses[i - 1], 40U);
    ASSERT_EQ(addresses[i] % THRUST_MR_DEFAULT_ALIGNMENT, 0U);
  }

  void* last = blocks.allocate(40);
  blocks.deallocate(last, 40);
  EXPECT_EQ(blocks.allocate(64), last);
  blocks.release();
  EXPECT_TRUE(upstream.live.empty());
}

TEST(pools, an_oversized_allocation_serves_requests_within_the_cutoffs) {
  audited upstream;
  pool blocks(&upstream);
  void* kept = blocks.allocate(4096, 1024);
  blocks.deallocate(kept, 4096, 1024);
  EXPECT_NE(blocks.allocate(4097, 1024), kept);
  EXPECT_NE(blocks.allocate(4096, 2048), kept);
  EXPECT_NE(blocks.allocate(256, 1024), kept);
  EXPECT_NE(blocks.allocate(4096, 64), kept);
  EXPECT_EQ(blocks.allocate(257, 128), kept);
  blocks.deallocate(kept, 257, 128);
  EXPECT_EQ(blocks.allocate(4096, 1024), kept);
}

TEST(pools, without_caching_oversized_memory_goes_straight_back) {
  mr::pool_options options = pool::get_default_options();
  options.cache_oversized = false;
  audited upstream;
  pool blocks(&upstream, options);
  blocks.deallocate(blocks.allocate(3 << 20), 3 << 20);
  EXPECT_TRUE(upstream.live.empty());
}

TEST(pools, options_must_allow_a_chunk_of_every_block_size) {
  const mr::pool_options good = pool::get_default_options();
  EXPECT_TRUE(good.validate());
  EXPECT_FALSE(mr::pool_options().validate());
  for (const auto field : {&mr::pool_options::max_blocks_per_chunk, &mr::pool_options::max_bytes_per_chunk,
                           &mr::pool_options::largest_block_size, &mr::pool_options::alignment}) {
    mr::pool_options bad = good;
    bad.*field = 24;
    EXPECT_FALSE(bad.validate());
  }
}

TEST(pools, exhaustion_leaks_nothing_and_does_not_stop_deallocation) {
  audited upstream;
  audited records;
  mr::disjoint_unsynchronized_pool_resource blocks(&upstream, &records);
  void* small = blocks.allocate(8);
  void* large = blocks.allocate(3 << 20);
  for (audited* resource : {&upstream, &records}) {
    resource->exhausted = true;
    EXPECT_THROW(static_cast<void>(blocks.allocate(100)), std::bad_alloc);
    EXPECT_THROW(static_cast<void>(blocks.allocate(4 << 20)), std::bad_alloc);
    resource->exhausted = false;
  }
  EXPECT_EQ(upstream.live.size(), 2U);
  records.exhausted = true;
  blocks.deallocate(small, 8);
  blocks.deallocate(large, 3 << 20);
}

TEST(pools, threads_share_a_synchronized_pool_and_own_their_tls_pool) {
  audited upstream;
  mr::synchronized_pool_resource shared(&upstream);
  const auto* mine = &mr::tls_pool(mr::get_global_resource<mr::new_delete_resource>());
  EXPECT_EQ(&mr::tls_pool<mr::new_delete_resource>(), mine);
  const auto work = [&](int id) {
    EXPECT_NE(&mr::tls_pool(mr::get_global_resource<mr::new_delete_resource>()), mine);
    std::vector<int*> held(2000);
    for (int*& p : held) p = new (shared.allocate(sizeof(int))) int(id);
    for (int* p : held) {
      EXPECT_EQ(*p, id);
      shared.deallocate(p, sizeof(int));
    }
  };
  std::thread a(work, 1);
  std::thread b(work, 2);
  a.join();
  b.join();
}

TEST(pools, serve_device_vectors) {
  using device_pool = mr::unsynchronized_pool_resource<thrust::device_memory_resource>;
  using vector = thrust::device_vector<int, mr::allocator<int, device_pool>>;
  device_pool blocks;
  const vector a(100, 1, &blocks);
  const vector b(100, 2, &blocks);
  EXPECT_EQ(b.data() - a.data(), 128);
  EXPECT_EQ(a[99] + b[0], 3);
}

TEST(resources, the_adaptor_passes_calls_on) {
  audited upstream;
  mr::polymorphic_adaptor_resource<> adaptor(&upstream);
  void* p = adaptor.allocate(10, 64);
  EXPECT_EQ(upstream.live.count(p), 1U);
  EXPECT_TRUE(adaptor.is_equal(upstream));
  adaptor.deallocate(p, 10, 64);
}

TEST(resources, a_device_has_one_of_each_type) {
  const thrust::per_device_allocator<int, thrust::device_memory_resource, thrust::device_system_tag>
      allocator;
  EXPECT_EQ(allocator.resource(),
            thrust::get_per_device_resource<thrust::device_memory_resource>(thrust::device));
  EXPECT_EQ(thrust::get_per_device_resource<audited>(thrust::host), mr::get_global_resource<audited>());
}

/// At most five can be alive.
class scarce {
 public:
  explicit scarce(int* alive) : alive_(alive) {
    if (*alive == 5) throw std::length_error("too many");
    ++*alive;
  }
  scarce(const scarce&) = delete;
  ~scarce() { --*alive_; }

 private:
  int* alive_;
};

TEST(allocate_unique, owns_objects_and_memory_even_if_a_constructor_throws) {
  audited upstream;
  const mr::allocator<char, audited> allocator(&upstream);
  int alive = 0;
  {
    const auto one = thrust::allocate_unique<scarce>(allocator, &alive);
    const auto two = thrust::allocate_unique_n<scarce>(allocator, 2, &alive);
    const auto bare = thrust::uninitialized_allocate_unique_n<scarce>(allocator, 7);
    EXPECT_THROW(thrust::allocate_unique_n<scarce>(allocator, 3, &alive), std::length_error);
    EXPECT_EQ(alive, 3);
    EXPECT_EQ(upstream.live.size(), 3U);
  }
  EXPECT_EQ(alive, 0);
}

TEST(allocate_unique, fills_device_memory) {
  EXPECT_EQ(*thrust::device_make_unique<int>(7).get(), 7);
  EXPECT_EQ(thrust::allocate_unique_n<int>(thrust::device_allocator<int>(), 300, 9).get()[299], 9);
}

}  // namespace test
