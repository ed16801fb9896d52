// The drop-in's policies, its calls inside kernels, and its containers and iterators in weft's own calls.
#include <thrust/execution_policy.h>

#include <weft/weft.hpp>

#include "support.hpp"

namespace test {
namespace {

namespace views = weft::views;

struct noting_policy : thrust::device_execution_policy<noting_policy> {
  int reductions = 0;
};

template <class It>
int reduce(noting_policy& exec, It first, It last) {
  ++exec.reductions;
  return thrust::reduce(thrust::device, first, last);
}

TEST(Policies, AnOverloadIsFoundByAdl) {
  on_device v{1, 2, 3};
  noting_policy exec;
  EXPECT_EQ(thrust::reduce(exec, v.begin(), v.end()), 6);
  thrust::fill(exec, v.begin(), v.end(), 4);
  EXPECT_EQ(exec.reductions, 1);
  EXPECT_EQ(thrust::reduce(thrust::retag<noting_policy>(v.begin()), thrust::retag<noting_policy>(v.end())),
            12);
}

TEST(Policies, HostSystemsTakeHostMemory) {
  const ints a = random_ints(50'000);
  const int total = std::accumulate(a.begin(), a.end(), 0);
  EXPECT_EQ(thrust::reduce(thrust::seq, a.begin(), a.end()), total);
  EXPECT_EQ(thrust::reduce(thrust::cpp::par, a.begin(), a.end()), total);
  EXPECT_EQ(thrust::reduce(thrust::omp::par, a.begin(), a.end()), total);
}

TEST(Policies, AValueThatIsAPointerChoosesNoSystem) {
  int target = 0;
  thrust::device_vector<int*> v(2);
  thrust::fill(v.begin(), v.end(), &target);
  EXPECT_EQ(fetched(v), std::vector<int*>(2, &target));
}

struct counting_allocator {
  using value_type = char;
  int taken = 0, returned = 0;

  char* allocate(std::size_t bytes) { return ++taken, thrust::device_malloc<char>(bytes).get(); }
  void deallocate(char* p, std::size_t /*bytes*/) {
    ++returned, thrust::device_free(thrust::device_pointer_cast(p));
  }
};

TEST(Policies, TemporaryMemoryComesFromTheAllocator) {
  on_device v{1, 2, 3, 4};
  counting_allocator allocator;
  thrust::stable_partition(thrust::device(allocator), v.begin(), v.end(), v.begin(), is_odd());
  EXPECT_EQ(fetched(v), (ints{1, 3, 2, 4}));
  EXPECT_GT(allocator.taken, 0);
  EXPECT_EQ(allocator.returned, allocator.taken);
}

struct sort_and_scan_row {
  int* rows;
  int* totals;

  __host__ __device__ void operator()(int row) const {
    int* first = rows + 4 * row;
    thrust::sort(thrust::seq, first, first + 4);
    thrust::inclusive_scan(thrust::device, first, first + 4, first);
    totals[row] = thrust::reduce(thrust::seq, first, first + 4);
  }
};

TEST(Policies, SeqAndDeviceRunInsideAKernel) {
  on_device rows{4, 3, 2, 1, 0, 9, 0, 1};
  on_device totals(2);
  thrust::for_each_n(thrust::counting_iterator<int>(0), 2,
                     sort_and_scan_row{rows.data().get(), totals.data().get()});
  EXPECT_EQ(fetched(rows), (ints{1, 3, 6, 10, 0, 0, 1, 10}));
  EXPECT_EQ(fetched(totals), (ints{20, 11}));
}

void use_device_lambdas() {
  const on_device v{1, 2, 3};
  thrust::device_vector<double> halves(3);
  thrust::transform(v.begin(), v.end(), halves.begin(), [] __device__(int x) { return x / 2.0; });
  EXPECT_EQ(fetched(halves), (std::vector{0.5, 1.0, 1.5}));
  EXPECT_EQ(thrust::transform_reduce(
                v.begin(), v.end(), [] __device__(int x) { return x / 4.0; }, 0.0,
                [] __device__(double a, double b) { return a + b; }),
            1.5);
  thrust::device_vector<thrust::pair<int, int>> pairs(3);
  thrust::transform(v.begin(), v.end(), pairs.begin(),
                    [] __device__(int x) { return thrust::make_pair(x, -x); });
  EXPECT_EQ(fetched(pairs)[2], thrust::make_pair(3, -3));
  EXPECT_EQ(thrust::count_if(v.begin(), v.end(), [] __device__(int x) { return x > 1; }), 2);

  const auto eighths = thrust::make_transform_iterator(v.begin(), [] __device__(int x) { return x / 8.0; });
  EXPECT_EQ(thrust::reduce(eighths, eighths + 3, 0.0), 0.75);
  thrust::copy(eighths, eighths + 3, halves.begin());
  EXPECT_EQ(fetched(halves), (std::vector{0.125, 0.25, 0.375}));
  const auto doubled = thrust::make_transform_iterator(v.begin(), [] __device__(int x) { return 2 * x; });
  EXPECT_EQ(thrust::reduce(doubled, doubled + 3), 12);
}

TEST(Lambdas, NeedNoReturnType) { use_device_lambdas(); }

struct first_less {
  __host__ __device__ bool operator()(const thrust::tuple<int, int>& t) const {
    return thrust::get<0>(t) < thrust::get<1>(t);
  }
};

TEST(Pipelines, TakeThrustsContainersAndIterators) {
  on_device v{5, 2, 7, 1};
  EXPECT_EQ(weft::store(weft::device, v | views::filter(is_odd()) | views::scan()).to_host(),
            (ints{5, 12, 13}));
  const auto zipped = thrust::make_zip_iterator(v.begin(), thrust::counting_iterator<int>(0));
  EXPECT_EQ(weft::count_if(weft::device, zipped, zipped + 4, first_less()), 1);
  EXPECT_EQ(weft::copy(weft::device, views::iota(0, 4), v).end(), v.end());
  EXPECT_EQ(fetched(v), (ints{0, 1, 2, 3}));

  const weft::device_vector<int> ours(thrust::host_vector<int>{4, 5});
  EXPECT_EQ(thrust::reduce(ours.begin(), ours.end()), 9);
}

TEST(Pipelines, AZipOrATransformOfMemoryIsLoadedInVectors) {
  const on_device v(4);
  const auto zipped = thrust::make_zip_iterator(v.begin(), v.begin());
  const auto less = thrust::make_transform_iterator(zipped, first_less());
  using view = decltype(views::all(weft::subrange(less, less + 4)));
  static_assert(view::traits.in_memory && std::same_as<view::columns, weft::detail::type_list<int, int>>);
  EXPECT_EQ(thrust::count(less, less + 4, false), 4);
}

#if !defined(WEFT_BACKEND_CPU)

TEST(Gpu, WeftsKernelsRun) {
  const on_device v(100'000, 1);
  const weft::queue q = weft::queue::default_queue();
  const auto before = q.stats();
  EXPECT_EQ(thrust::reduce(v.begin(), v.end()), 100'000);
  EXPECT_EQ((q.stats() - before).launches, 1U);
}

TEST(Gpu, NosyncRunsInItsStreamsOrder) {
  const weft::queue q;
  on_device v(10'000);
  counting_allocator allocator;
  thrust::sequence(thrust::cuda::par_nosync.on(q.native()), v.begin(), v.end());
  thrust::inclusive_scan(thrust::hip::par_nosync.on(q.native()), v.begin(), v.end(), v.begin());
  if constexpr (weft::config::backend == weft::backend::emulator) {
    EXPECT_EQ(v.back(), 0);  // there, work runs only when something waits for it
  }
  EXPECT_EQ(thrust::reduce(thrust::cuda::par(allocator).on(q.native()), v.end() - 1, v.end()), 49'995'000);
  EXPECT_EQ(allocator.returned, allocator.taken);
}

#endif

}  // namespace
}  // namespace test
