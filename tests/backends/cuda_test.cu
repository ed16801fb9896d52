// weft beside a program's own use of CUDA.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "../support/policies.hpp"

namespace test {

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
