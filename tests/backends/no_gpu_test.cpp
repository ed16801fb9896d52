// A program built for a GPU, run with every GPU hidden.
#include "../support/policies.hpp"

namespace test {

TEST(no_gpu, gpu_calls_say_so_and_the_cpu_still_works) {
  const std::vector<u32> host{1, 2, 3};
  EXPECT_SAYS(weft::device_error, "weft::reduce: no usable", weft::reduce(weft::gpu, host));
  EXPECT_SAYS(weft::device_error, "GPU in this machine", weft::device_vector<int>(5));
  EXPECT_SAYS(weft::device_error, "weft::queue: no usable", weft::queue());
  EXPECT_TRUE(weft::get_devices().empty());
  EXPECT_EQ(weft::reduce(weft::par, host.data(), host.data() + 3), 6U);
}

}  // namespace test
