// Kernels over an nd_range: indices, local memory and the group algorithms.
#include "../support/policies.hpp"

namespace test {

std::vector<u64> groups_and_locals(const weft::nd_range<3>& space) {
  weft::device_vector<u64> found(space.get_global_range().size());
  u64* out = found.data();
  weft::queue()
      .parallel_for(space,
                    [=] WEFT_DEVICE(weft::nd_item<3> it) {
                      if (it.get_nd_range().get_global_range() != space.get_global_range()) return;
                      out[it.get_global_linear_id()] =
                          it.get_group_linear_id() * 1000 + it.get_local_linear_id();
                    })
      .wait();
  return fetch(found);
}

TEST(nd_range, three_dimensions) {
  const auto expected = mapped(positions(4 * 6 * 10), [](u64 i) {
    const u64 x = i / 60;
    const u64 y = i / 10 % 6;
    const u64 z = i % 10;
    return ((x / 2 * 2 + y / 3) * 2 + z / 5) * 1000 + (x % 2 * 3 + y % 3) * 5 + z % 5;
  });
  EXPECT_TRUE(same(groups_and_locals({{4, 6, 10}, {2, 3, 5}}), expected));
}

// Transposes each 8 x 8 tile. The byte array comes first, so the tile's offset needs aligning.
std::vector<u32> transposed_tiles(const weft::queue& q, std::size_t spare_bytes) {
  auto data = put(positions(16 * 24));
  u32* at = data.data();
  q.submit([&](weft::handler& h) {
     const weft::local_accessor<u8> spare(spare_bytes, h);
     const weft::local_accessor<u32, 2> tile({8, 8}, h);
     h.parallel_for(weft::nd_range<2>{{16, 24}, {8, 8}}, [=] WEFT_DEVICE(weft::nd_item<2> it) {
       tile[it.get_local_id()] = at[it.get_global_linear_id()];
       if (it.get_group().leader()) spare[spare.size() - 1] = 1;
       weft::group_barrier(it.get_group());
       at[it.get_global_linear_id()] = tile[it.get_local_id(1)][it.get_local_id(0)] * spare[spare.size() - 1];
     });
   }).wait();
  return fetch(data);
}

TEST(nd_range, local_memory_up_to_the_devices_limit) {
  const weft::queue q;
  const auto expected = mapped(
      positions(16 * 24), [](u32 i) { return (i / 24 / 8 * 8 + i % 8) * 24 + i % 24 / 8 * 8 + i / 24 % 8; });
  const std::size_t limit = q.get_device().local_mem_size();
  EXPECT_SAYS(std::invalid_argument,
              std::to_string(limit + 256) + " bytes of local memory are past the device's limit of " +
                  std::to_string(limit),
              transposed_tiles(q, limit));
  EXPECT_TRUE(same(transposed_tiles(q, 3), expected));
  EXPECT_TRUE(same(transposed_tiles(q, limit - 256), expected));
}

TEST(nd_range, refuses_groups_that_do_not_fit) {
  EXPECT_SAYS(std::invalid_argument, "the group size 1 x 4 x 5 does not divide the global range 4 x 6 x 10",
              groups_and_locals({{4, 6, 10}, {1, 4, 5}}));
  EXPECT_SAYS(std::invalid_argument, "does not divide", groups_and_locals({{4, 6, 10}, {1, 0, 5}}));
  EXPECT_SAYS(std::invalid_argument, "a group of 2048 work-items is past the device's limit of 1024",
              groups_and_locals({{2, 32, 32}, {2, 32, 32}}));
}

/// What the algorithms give one member of a group, whose value is `affine(local linear id)`.
struct member_results {
  affine total, inclusive, exclusive, from_init, last;
  u32 counted;
  bool any, all, none;
  friend bool operator==(const member_results&, const member_results&) = default;
};

template <class Group>
WEFT_DEVICE member_results over_group(Group g) {
  const auto id = static_cast<u32>(g.get_local_linear_id());
  const affine x(id);
  const std::plus<> plus;
  return {weft::reduce_over_group(g, x, affine(9), plus),
          weft::inclusive_scan_over_group(g, x, plus),
          weft::exclusive_scan_over_group(g, x, affine(9), plus),
          weft::inclusive_scan_over_group(g, x, plus, affine(9)),
          weft::group_broadcast(g, x, g.get_local_linear_range() - 1),
          weft::exclusive_scan_over_group(g, 2U, plus) + weft::group_broadcast(g, id + 5),
          weft::any_of_group(g, id == 20),
          weft::all_of_group(g, id, less_than{20}),
          weft::none_of_group(g, id, is_odd{})};
}

member_results expected_member(u32 id, u32 size) {
  const auto totals = scanned(mapped(positions(size), [](u32 i) { return affine(i); }));
  const affine init(9);
  return {init + totals.back(),
          totals[id],
          id == 0 ? init : init + totals[id - 1],
          init + totals[id],
          affine(size - 1),
          2 * id + 5,
          size > 20,
          size <= 20,
          size == 1};
}

std::vector<member_results> run_over_groups(std::size_t size) {
  weft::device_vector<member_results> found(4 * size, expected_member(0, 1));
  member_results* out = found.data();
  weft::queue()
      .parallel_for(weft::nd_range<1>{2 * size, size},
                    [=] WEFT_DEVICE(weft::nd_item<1> it) {
                      out[2 * it.get_global_id(0)] = over_group(it.get_group());
                      out[2 * it.get_global_id(0) + 1] = over_group(it.get_sub_group());
                    })
      .wait();
  return fetch(found);
}

TEST(group_algorithms, over_groups_and_sub_groups_of_any_size) {
  const auto width = static_cast<u32>(weft::queue().get_device().sub_group_size());
  for (const u32 size : {1U, 20U, 64U, 65U, 200U, 1024U}) {
    std::vector<member_results> expected;
    for (u32 i = 0; i < 2 * size; ++i) {
      const u32 id = i % size;
      expected.push_back(expected_member(id, size));
      expected.push_back(expected_member(id % width, std::min(width, size - id / width * width)));
    }
    EXPECT_TRUE(same(run_over_groups(size), expected)) << "groups of " << size;
  }
}

std::vector<u32> shifted_in_sub_groups() {
  weft::device_vector<u32> found(4);
  u32* out = found.data();
  weft::queue()
      .parallel_for(weft::nd_range<1>{128, 128},
                    [=] WEFT_DEVICE(weft::nd_item<1> it) {
                      const weft::sub_group g = it.get_sub_group();
                      const auto x = static_cast<u32>(it.get_local_id(0));
                      const std::array<u32, 4> results{weft::shift_group_left(g, x, 2),
                                                       weft::shift_group_right(g, x),
                                                       weft::permute_group_by_xor(g, x, 3),
                                                       weft::select_from_group(g, x, g.get_local_id() * 2)};
                      for (std::size_t i = 0; i < 4 && x == 69; ++i) out[i] = results[i];
                    })
      .wait();
  return fetch(found);
}

TEST(group_algorithms, shifts) { EXPECT_TRUE(same(shifted_in_sub_groups(), {71, 68, 70, 74})); }

/// Each member's sum of four ones, taken from lanes that a group of that size may lack.
std::vector<u32> taken_from_beyond(std::size_t size) {
  weft::device_vector<u32> found(size);
  u32* out = found.data();
  weft::queue()
      .parallel_for(weft::nd_range<1>{size, size},
                    [=] WEFT_DEVICE(weft::nd_item<1> it) {
                      const weft::sub_group g = it.get_sub_group();
                      out[it.get_local_id(0)] =
                          weft::shift_group_left(g, 1U, 3) + weft::shift_group_right(g, 1U, 3) +
                          weft::permute_group_by_xor(g, 1U, 16) + weft::select_from_group(g, 1U, 31);
                    })
      .wait();
  return fetch(found);
}

TEST(group_algorithms, a_partial_sub_group_gets_only_its_members_values) {
  EXPECT_TRUE(same(taken_from_beyond(70), std::vector<u32>(70, 4)));
}

/// The input scanned in place, then its exclusive scan, then its total and the three votes.
template <bool Whole>
std::vector<affine> run_jointly(std::vector<affine> values) {
  const auto n = static_cast<std::ptrdiff_t>(values.size());
  values.resize(2 * values.size() + 2, affine(0));
  auto data = put(values);
  affine* at = data.data();
  const auto work = [=] WEFT_DEVICE(weft::nd_item<1> it) {
    const auto run = [&](auto g) {
      const auto is_fifth = [](const affine& x) { return x == affine(5); };
      const u32 votes = (weft::joint_any_of(g, at, at + n, is_fifth) ? 1U : 0U) +
                        (weft::joint_all_of(g, at, at + n, is_fifth) ? 2U : 0U) +
                        (weft::joint_none_of(g, at, at + n, is_fifth) ? 4U : 0U);
      const affine total = weft::joint_reduce(g, at, at + n, affine(9), std::plus<>{});
      affine* end = weft::joint_exclusive_scan(g, at, at + n, at + n, affine(9), std::plus<>{});
      weft::joint_inclusive_scan(g, at, at + n, at, std::plus<>{});
      if (!g.leader()) return;
      end[0] = total;
      end[1] = affine(votes);
    };
    if (Whole)
      run(it.get_group());
    else
      run(it.get_sub_group());
  };
  constexpr std::size_t size = Whole ? 100 : 20;
  weft::queue().parallel_for(weft::nd_range<1>{size, size}, work).wait();
  return fetch(data);
}

TEST(group_algorithms, joint) {
  for (const std::size_t n : {0U, 1U, 100U, 333U}) {
    const auto in = mapped(positions(n), [](u32 i) { return affine(i); });
    auto expected = scanned(in);
    affine total(9);
    for (const affine& x : in) expected.push_back(std::exchange(total, total + x));
    expected.insert(expected.end(), {total, affine(n == 0 ? 6U : n == 1 ? 4U : 1U)});
    EXPECT_TRUE(same(run_jointly<true>(in), expected));
    EXPECT_TRUE(same(run_jointly<false>(in), expected));
  }
}

/// Each member sets a cell that another reads, in a joint call that follows with no barrier between. Returns
/// how many members got a wrong answer from each call.
template <bool Whole>
std::vector<u32> wrong_without_a_barrier() {
  constexpr u32 size = Whole ? 128 : 20;
  weft::device_vector<u32> cells(size);
  weft::device_vector<u32> wrong(7);
  u32* first = cells.data();
  u32* counts = wrong.data();
  const auto work = [=] WEFT_DEVICE(weft::nd_item<1> it) {
    const auto run = [&](auto g) {
      u32* last = first + size;
      const auto own = static_cast<u32>(it.get_local_id(0));
      const auto check = [&](u32 call, auto is_right) {
        first[size - 1 - own] = call + 1;
        if (!is_right(call + 1)) ++weft::atomic_ref(counts[call]);
        weft::group_barrier(g);
      };
      const std::plus<> plus;
      check(0, [&](u32 v) { return weft::joint_reduce(g, first, last, 0U, plus) == v * size; });
      check(1, [&](u32 v) { return weft::joint_reduce(g, first, last, plus) == v * size; });
      check(2, [&](u32 v) { return weft::joint_all_of(g, first, last, [v](u32 x) { return x == v; }); });
      check(3, [&](u32 v) { return weft::all_of_group(g, own, [&](u32 i) { return first[i] == v; }); });
      check(4,
            [&](u32 v) { return weft::joint_inclusive_scan(g, first, last, first, plus)[-1] == v * size; });
      check(5, [&](u32 v) {
        return weft::joint_exclusive_scan(g, first, last, first, plus)[-1] == v * (size - 1);
      });
      // The leader overwrites the init as soon as it has its own total.
      check(6, [&](u32 v) {
        weft::group_barrier(g);
        const u32 total = weft::reduce_over_group(g, 1U, first[0], plus);
        if (g.leader()) first[0] = 0;
        return total == v + size;
      });
    };
    if (Whole)
      run(it.get_group());
    else
      run(it.get_sub_group());
  };
  weft::queue().parallel_for(weft::nd_range<1>{size, size}, work).wait();
  return fetch(wrong);
}

TEST(group_algorithms, each_call_is_a_barrier_at_both_ends) {
  EXPECT_TRUE(same(wrong_without_a_barrier<true>(), std::vector<u32>(7)));
  EXPECT_TRUE(same(wrong_without_a_barrier<false>(), std::vector<u32>(7)));
}

std::vector<float> with_known_identities() {
  weft::device_vector<float> data{3, 1, 2, 0, 0, 0, 0, 0, 10};
  float* at = data.data();
  weft::queue()
      .parallel_for(weft::nd_range<1>{200, 100}, weft::reduction(at + 8, std::plus<>{}),
                    [=] WEFT_DEVICE(weft::nd_item<1> it, weft::reducer<float> & sum) {
                      ++sum;
                      if (it.get_group(0) != 0) return;
                      weft::joint_exclusive_scan(it.get_group(), at, at + 3, at + 3, weft::minimum{});
                      const float none = weft::joint_reduce(it.get_group(), at, at, weft::maximum{});
                      const float product =
                          weft::joint_reduce(it.get_group(), at, at + 3, std::multiplies<>{});
                      if (it.get_local_id(0) == 50) at[6] = none;
                      if (it.get_local_id(0) == 51) at[7] = product;
                    })
      .wait();
  return fetch(data);
}

// The sum, and the number of work-items that saw a wrong value.
std::vector<u64> reduced_over_groups(std::size_t groups, bool with_local_memory) {
  weft::device_vector<u64> results(2);
  weft::queue()
      .submit([&](weft::handler& h) {
        const weft::local_accessor<u64> local(weft::range{with_local_memory ? 300 : 0}, h);
        h.parallel_for(
            weft::nd_range<2>{{groups * 3, 100}, {3, 100}}, weft::reduction(results.data(), std::plus<>{}),
            weft::reduction(results.data() + 1, std::plus<>{}),
            [=] WEFT_DEVICE(weft::nd_item<2> it, weft::reducer<u64> & sum, weft::reducer<u64> & wrong) {
              const u64 own = it.get_global_linear_id();
              const u64 first = it.get_group_linear_id() * 300;
              sum += own;
              if (weft::group_broadcast(it.get_group(), own) != first) ++wrong;
              if (local.size() == 0) return;
              local[own - first] = own;
              it.barrier();
              if (local[299] != first + 299) ++wrong;
            });
      })
      .wait();
  return fetch(results);
}

TEST(group_algorithms, a_reduction_sees_each_of_many_groups_once) {
  const auto units = static_cast<u64>(weft::queue().get_device().max_compute_units());
  for (const u64 groups : {u64{0}, 7 * units, 131 * units + 2}) {
    const u64 sum = groups * 300 * (groups * 300 - 1) / 2;
    EXPECT_TRUE(same(reduced_over_groups(groups, false), {sum, 0}));
    EXPECT_TRUE(same(reduced_over_groups(groups, true), {sum, 0}));
  }
}

TEST(group_algorithms, known_identities_and_a_reduction_over_groups) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  EXPECT_TRUE(same(with_known_identities(), {3, 1, 2, infinity, 3, 1, -infinity, 6, 210}));
}

}  // namespace test
