// Thrust, CUB and weft in one file, with the header that FIRST names before the other two.
// clang-format off
#if FIRST == 0
#include <thrust/device_vector.h>
#include <cub/cub.cuh>
#include <weft/weft.hpp>
#elif FIRST == 1
#include <cub/cub.cuh>
#include <weft/weft.hpp>
#include <thrust/device_vector.h>
#else
#include <weft/weft.hpp>
#include <thrust/device_vector.h>
#include <cub/cub.cuh>
#endif
// clang-format on

#include <gtest/gtest.h>
#include <thrust/iterator/counting_iterator.h>

namespace {

TEST(Mixed, EachRunsItsOwnKernelsOnTheSameVector) {
  const thrust::device_vector<int> v(thrust::counting_iterator<int>(0), thrust::counting_iterator<int>(1000));
  const weft::queue q = weft::queue::default_queue();
  const auto before = q.stats();
  EXPECT_EQ(thrust::reduce(v.begin(), v.end()), 499'500);
  EXPECT_EQ(weft::reduce(weft::gpu, v), 499'500);
  EXPECT_EQ((q.stats() - before).launches, 2U);

  thrust::device_vector<int> total(1);
  std::size_t bytes = 0;
  ASSERT_EQ(cub::DeviceReduce::Sum(nullptr, bytes, v.begin(), total.begin(), v.size()), cudaSuccess);
  thrust::device_vector<char> scratch(bytes);
  ASSERT_EQ(cub::DeviceReduce::Sum(scratch.data().get(), bytes, v.begin(), total.begin(), v.size()),
            cudaSuccess);
  EXPECT_EQ(total[0], 499'500);
  EXPECT_EQ((q.stats() - before).launches, 2U);
}

}  // namespace
