// Runs where the GPUs are hidden.
#include <thrust/host_vector.h>
#include <thrust/system_error.h>

#include "support.hpp"

namespace {

TEST(DropInWithoutGpu, TheDeviceThrowsThrustsErrorAndTheHostWorks) {
  try {
    const test::on_device v(1);
    FAIL() << "nothing was thrown";
  } catch (const thrust::system_error& error) {
    EXPECT_EQ(error.code().category(), thrust::cuda_category());
    EXPECT_NE(error.code().value(), 0);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "no usable", error.what());
  }
  const thrust::host_vector<int> h(3, 2);
  EXPECT_EQ(thrust::reduce(h.begin(), h.end()), 6);
}

}  // namespace
