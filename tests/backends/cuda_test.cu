// weft beside a program's own use of CUDA.
#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/system/cpp/vector.h>
#include <thrust/universal_vector.h>

#include "../support/dlpack.hpp"
#include "../support/policies.hpp"

namespace test {

static_assert(weft::detail::runtime::buffer_id_attribute == CU_POINTER_ATTRIBUTE_BUFFER_ID);

TEST(cuda, the_users_unread_error_is_neither_taken_nor_blamed_on_weft) {
  const auto host = random_values<u32>(50'000);
  ASSERT_EQ(cudaSetDevice(-1), cudaErrorInvalidDevice);
  EXPECT_TRUE(same(evaluate(weft::gpu, host | views::scan()), scanned(host)));
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidDevice);
}

TEST(cuda, weft_leaves_no_error_of_its_own) {
  EXPECT_THROW(weft::device_vector<u8>(std::size_t{1} << 50U), weft::out_of_memory);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

template <class Half>
void expect_sorts_halves() {
  static_assert(weft::detail::radix_coder<Half, std::less<>, std::identity, false>::exists);
  auto host =
      mapped(random_values<int>(100'000, 4001), [](int v) { return Half(static_cast<float>(v - 2000) / 7); });
  const auto widened = [](Half h) { return static_cast<float>(h); };
  auto expected = mapped(host, widened);
  std::ranges::sort(expected);
  auto x = put(host);
  weft::sort(weft::gpu, x);
  EXPECT_TRUE(same(mapped(fetch(x), widened), expected));

  host.insert(host.begin(), -Half(std::numeric_limits<float>::quiet_NaN()));
  weft::sort(weft::gpu, host, weft::nans_last);
  EXPECT_TRUE(std::isnan(widened(host.back())));
  host.pop_back();
  EXPECT_TRUE(same(mapped(host, widened), expected));
}

TEST(cuda, sorts_half_and_bfloat16) {
  expect_sorts_halves<__half>();
  expect_sorts_halves<__nv_bfloat16>();
}

TEST(cuda, takes_the_users_pointers_and_streams) {
  cudaStream_t stream = nullptr;
  u8* data = nullptr;
  ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
  ASSERT_EQ(cudaMalloc(&data, 1 << 26), cudaSuccess);
  ASSERT_EQ(cudaMemsetAsync(data, 3, 1 << 26, stream), cudaSuccess);
  EXPECT_EQ(weft::count(weft::gpu.on(stream), data, data + (1 << 26), 3), 1 << 26);
  EXPECT_EQ(cudaFree(data), cudaSuccess);
  EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
}

template <class R>
constexpr bool on_device = weft::detail::view_t<R>::traits.on_device;

static_assert(on_device<thrust::device_vector<u32>> && on_device<const thrust::device_vector<u32>> &&
              on_device<weft::subrange<thrust::device_ptr<const u32>>>);
static_assert(!on_device<thrust::host_vector<u32>> && !on_device<thrust::cpp::vector<u32>> &&
              !on_device<thrust::universal_vector<u32>>);
static_assert(weft::detail::of_gpu_system<thrust::device_vector<u32>::reverse_iterator> &&
              !weft::detail::wraps_pointer<thrust::device_vector<u32>::reverse_iterator>);

TEST(cuda, thrusts_device_data_is_used_where_it_lies) {
  const auto host = random_values<u32>(1 << 22);
  thrust::device_vector<u32> x(host.begin(), host.end());
  thrust::device_vector<u32> y(x.size());
  const u32* address = thrust::raw_pointer_cast(x.data());
  EXPECT_EQ(views::all(x).data(), address);
  EXPECT_EQ(views::all(weft::subrange(x.cbegin() + 5, x.cend())).data(), address + 5);
  EXPECT_EQ(views::all(weft::subrange(x.data() + 7, x.data() + 9)).data(), address + 7);

  weft::queue q;
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  weft::release_scratch();
  const std::size_t scratch = weft::scratch_bytes();
  const auto expect_one_pass = [&](auto call) {
    weft::fill(weft::gpu.on(q), y, 0U);
    const weft::queue_stats cost = cost_of(q, call);
    EXPECT_EQ(cost.launches, 1U);
    EXPECT_EQ(cost.waits, 1U);
    EXPECT_LT(weft::scratch_bytes() - scratch, host.size() * sizeof(u32) / 2);
    EXPECT_TRUE(same(weft::device_vector<u32>(y).to_host(), scanned(host)));
  };
  expect_one_pass([&] { EXPECT_TRUE(weft::scan(weft::gpu.on(q), std::as_const(x), y).end() == y.end()); });
  expect_one_pass([&] {
    EXPECT_TRUE(weft::inclusive_scan(weft::gpu.on(q), x.cbegin(), x.cend(), y.begin()) == y.end());
  });
  expect_one_pass(
      [&] { weft::inclusive_scan(weft::gpu.on(q), x.data(), x.data() + std::ssize(x), y.data()); });

  weft::sort_by_key(weft::gpu, x, y);
  std::vector<u32> sorted(x.size());
  thrust::copy(x.begin(), x.end(), sorted.begin());
  EXPECT_TRUE(std::ranges::is_sorted(sorted));
  EXPECT_EQ(weft::find(weft::gpu, x, 500U) - x.begin(), std::ranges::find(sorted, 500U) - sorted.begin());
}

TEST(cuda, thrusts_host_vectors_are_host_data) {
  thrust::host_vector<u32> x(1000, 2);
  thrust::cpp::vector<u32> y(1000);
  weft::scan(weft::gpu, x, y);
  EXPECT_EQ(weft::reduce(weft::par, y), 1000U * 1001U);
  EXPECT_EQ(weft::reduce(weft::seq, x.begin(), x.end()), 2000U);
}

TEST(cuda, dlpack_knows_the_16_bit_floats) {
  weft::device_vector<__half> x(4);
  const tensor_of halves(x.data(), {4}, {kDLFloat, 16, 1});
  EXPECT_EQ(weft::from_dlpack<__half>(halves.tensor).data(), x.data());
  EXPECT_SAYS(std::invalid_argument, "holds float16, not bfloat16",
              weft::from_dlpack<__nv_bfloat16>(halves.tensor));
}

std::vector<u32> with_device_lambdas(const std::vector<u32>& host) {
  const auto odd = [] WEFT_DEVICE(u32 x) { return x % 2 != 0; };
  const auto triple = [] WEFT_DEVICE(u32 x) -> u32 { return x * 3; };
  return evaluate(weft::gpu, host | views::filter(odd) | views::transform(triple));
}

TEST(cuda, device_only_lambdas) { EXPECT_TRUE(same(with_device_lambdas({1, 2, 3}), {3, 9})); }

int compiled_sm() {
  weft::device_vector<int> found(1);
  int* out = found.data();
  weft::queue()
      .launch<1>(1,
                 [=] WEFT_DEVICE(weft::block<1>) { *out = weft::config::device_pass ? weft::config::sm : 0; })
      .wait();
  return found[0];
}

TEST(cuda, the_device_pass_knows_its_architecture) {
  cudaDeviceProp device{};
  ASSERT_EQ(cudaGetDeviceProperties(&device, 0), cudaSuccess);
  EXPECT_GE(compiled_sm(), 75);
  EXPECT_LE(compiled_sm(), device.major * 10 + device.minor);
}

}  // namespace test
