// SYCL 2020 as textbooks spell it, with only the header, the namespace and the marks on its lambdas changed.
#include <cmath>
#include <numeric>

#include <gtest/gtest.h>

#include <weft/sycl.hpp>

namespace sycl = weft::sycl;

namespace test {

static_assert(std::same_as<sycl::plus<float>, std::plus<float>>);
static_assert(sycl::known_identity_v<sycl::multiplies<>, int> == 1 &&
              !sycl::has_known_identity_v<std::minus<>, int>);

static_assert((sycl::id<2>(5, 6) << 1) == sycl::id<2>(10, 12) &&
              (sycl::range<2>(5, 6) & 3) == sycl::range<2>(1, 2));
static_assert((sycl::id<2>(5, 6) < sycl::id<2>(6, 6)) == sycl::id<2>(1, 0));
static_assert(
    std::same_as<decltype(sycl::range<2>(1, 2) * sycl::id<2>(3, 4) + sycl::range<2>(1, 1)), sycl::id<2>>);
static_assert(std::same_as<decltype(sycl::id<1>(3) < 4), bool>);
static_assert([] {
  sycl::id<1> i(12);
  i >>= 1;
  i |= 1;
  const auto before = i++;
  --i;
  return before == 7 && i == 7 && -i + 7 == 0;
}());

/// Host memory that the device can reach.
template <class T>
std::shared_ptr<T[]> host_array(std::size_t size, const sycl::queue& q) {
  return {sycl::malloc_host<T>(size, q), [q](T* data) { sycl::free(data, q); }};
}

template <class Queue>  // so that the cpu back end, which has no groups, does not compile it
void multiply(Queue& q, const float* a, const float* b, float* c, std::size_t n, std::size_t side,
              std::size_t padding) {
  q.submit([&](sycl::handler& h) {
    const sycl::local_accessor<char, 1> odd(sycl::range<1>(3), h);
    const sycl::local_accessor<float, 2> left(sycl::range<2>(side, side + padding), h);
    const sycl::local_accessor<float, 3> right(sycl::range<3>(2, side, side), h);
    h.parallel_for<class tiled>(sycl::nd_range<2>({n, n}, {side, side}),
                                [=] WEFT_DEVICE(sycl::nd_item<2> it) {
                                  const std::size_t i = it.get_local_id(0);
                                  const std::size_t j = it.get_local_id(1);
                                  float sum = 0;
                                  for (std::size_t first = 0; first < n; first += side) {
                                    odd[2] = 1;
                                    left[it.get_local_id()] = a[it.get_global_id(0) * n + first + j];
                                    right[1][i][j] = b[(first + i) * n + it.get_global_id(1)];
                                    it.barrier(sycl::access::fence_space::local_space);
                                    for (std::size_t k = 0; k < side; ++k)
                                      sum = sycl::fma(left[i][k], right[sycl::id<3>(1, k, j)], sum);
                                    sycl::group_barrier(it.get_group());
                                  }
                                  c[it.get_global_linear_id()] = sum;
                                });
  });
}

TEST(sycl, a_tiled_product_whether_or_not_its_rows_are_aligned) {
  if (!weft::config::has_gpu) GTEST_SKIP() << "an nd_range needs a GPU";
  constexpr std::size_t n = 24;
  sycl::queue q{sycl::gpu_selector_v};
  const auto all = host_array<float>(3 * n * n, q);
  float* a = all.get();
  float* b = a + n * n;
  float* c = b + n * n;
  for (std::size_t i = 0; i < 2 * n * n; ++i) a[i] = static_cast<float>(i * 7 % 13);
  for (const auto& [side, padding] :
       {std::pair(8U, 0U), std::pair(8U, 1U), std::pair(6U, 2U), std::pair(3U, 0U)}) {
    if constexpr (weft::config::has_gpu) multiply(q, a, b, c, n, side, padding);
    q.wait_and_throw();
    for (std::size_t i = 0; i < n * n; ++i) {
      float sum = 0;
      for (std::size_t k = 0; k < n; ++k) sum += a[i / n * n + k] * b[k * n + i % n];
      ASSERT_EQ(std::exchange(c[i], -1.F), sum) << side << ", " << padding;
    }
  }
}

inline void use_math_and_identities(sycl::queue& q, float* results) {
  q.single_task<class math>([=] WEFT_DEVICE {
    results[0] = sycl::sqrt(results[0]) + sycl::rsqrt(0.25F) + sycl::native::exp(0.F) + sycl::fabs(-1.F) +
                 sycl::clamp(7.F, 0.F, 2.F) + sycl::min(sycl::max(1.F, 3.F), 4.F) + sycl::pown(2.F, 3) +
                 sycl::mad(2.F, 3.F, 1.F);
  });
  const sycl::property_list afresh{sycl::property::reduction::initialize_to_identity()};
  q.parallel_for<class sums>(sycl::range<1>(1000), sycl::reduction(results + 1, sycl::plus<>(), afresh),
                             sycl::reduction(results + 2, -5.F, sycl::maximum<>()),
                             [=] WEFT_DEVICE(sycl::id<1> i, sycl::reducer<float, sycl::plus<>> & sum,
                                             sycl::reducer<float, sycl::maximum<>> & most) {
                               sum += i < 10 ? 1 : sum.identity();
                               most.combine(most.identity());
                             });
}

TEST(sycl, math_kernel_names_and_identities) {
  sycl::queue q;
  const auto results = host_array<float>(3, q);
  results[0] = 16, results[1] = 100, results[2] = -9;
  use_math_and_identities(q, results.get());
  q.wait();
  EXPECT_FLOAT_EQ(results[0], 4 + 2 + 1 + 1 + 2 + 3 + 8 + 7);
  EXPECT_EQ(results[1], 10);
  EXPECT_EQ(results[2], -5);
}

TEST(sycl, a_host_task_comes_between_its_neighbours) {
  sycl::queue q;
  sycl::queue other;
  const auto x = host_array<int>(100'000, q);
  const sycl::event filled = other.fill(x.get(), 2, 100'000);
  int sum = 0;
  q.submit([&](sycl::handler& h) {
    h.depends_on(filled);
    h.host_task([&] { sum = std::accumulate(x.get(), x.get() + 100'000, 0); });
  });
  q.prefetch(x.get(), 4);
  q.fill(x.get(), 0, 100'000).wait_and_throw();
  EXPECT_EQ(sum, 200'000);

  int* shared = sycl::malloc_shared<int>(1, q);
  *shared = 3;
  q.memcpy(x.get(), shared, sizeof(int), q.prefetch(shared, sizeof(int))).wait();
  EXPECT_EQ(x[0], 3);
  sycl::free(shared, q);
}

TEST(sycl, a_device_tells_of_itself_and_errors_are_exceptions) {
  const sycl::device device = sycl::queue{sycl::default_selector_v}.get_device();
  EXPECT_EQ(device.get_info<sycl::info::device::name>(), device.name());
  EXPECT_EQ(device.get_info<sycl::info::device::max_work_group_size>(), device.max_work_group_size());
  EXPECT_EQ(device.get_info<sycl::info::device::local_mem_size>(), device.local_mem_size());
  EXPECT_EQ(device.get_info<sycl::info::device::sub_group_sizes>().size(), 1U);
  EXPECT_THROW(sycl::queue{weft::config::has_gpu ? sycl::cpu_selector_v : sycl::gpu_selector_v},
               sycl::exception);
}

TEST(sycl, queues_share_one_timebase) {
  namespace profiling = sycl::info::event_profiling;
  const sycl::property_list timed{sycl::property::queue::enable_profiling(),
                                  sycl::property::queue::in_order()};
  const sycl::queue first(sycl::default_selector_v, timed);
  const auto x = host_array<int>(1'000'000, first);
  const sycl::event earlier = first.fill(x.get(), 1, 1'000'000);
  earlier.wait();
  const sycl::queue second{sycl::property::queue::enable_profiling()};
  const sycl::event later = second.fill(x.get(), 2, 1);
  EXPECT_LT(earlier.get_profiling_info<profiling::command_submit>(),
            later.get_profiling_info<profiling::command_submit>());
  EXPECT_LE(earlier.get_profiling_info<profiling::command_end>(),
            later.get_profiling_info<profiling::command_start>());
}

}  // namespace test
