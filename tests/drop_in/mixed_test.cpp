// Thrust, CUB and weft in one file, linked with files in which weft is not active.
#include "mixed.hpp"

#include <cub/device/device_scan.cuh>
#include <thrust/reduce.h>

#include <weft/weft.hpp>

#include "support.hpp"

namespace test {

TEST(drop_in, one_vector_serves_every_file_and_library) {
  auto ones = ones_from_older_file(1000);
  thrust::device_vector<int>& v = ones->weights;
  std::size_t bytes = 0;
  ASSERT_EQ(cub::DeviceScan::InclusiveSum(nullptr, bytes, v.begin(), v.begin(), 1000), cudaSuccess);
  weft::device_vector<std::byte> scratch(bytes);
  ASSERT_EQ(cub::DeviceScan::InclusiveSum(scratch.data(), bytes, v.begin(), v.begin(), 1000), cudaSuccess);
  EXPECT_EQ(BY_WEFT(thrust::reduce(v.begin(), v.end())), 500500);
  EXPECT_EQ(weft::reduce(weft::gpu, v), 500500);
  EXPECT_EQ(total_in_older_file(*ones), 500500);
  EXPECT_EQ(size_in_host_file(std::move(ones)), 1000U);
}

}  // namespace test
