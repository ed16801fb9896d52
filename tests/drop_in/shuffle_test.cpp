// The drop-in's shuffle gives the permutations that Thrust's does.
#include <thrust/random.h>
#include <thrust/shuffle.h>

#include "support.hpp"

namespace test {

std::vector<int> counted(std::size_t n) {
  std::vector<int> values(n);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

std::vector<int> shuffled(std::size_t n) {
  std::vector<int> values = counted(n);
  thrust::shuffle(values.begin(), values.end(), thrust::minstd_rand(7));
  return values;
}

TEST(shuffle, gives_the_permutation_of_thrust_3_0_1) {
  EXPECT_EQ(shuffled(10), (std::vector{0, 4, 8, 7, 3, 2, 6, 5, 9, 1}));
  const std::vector<int> many = shuffled(1000);
  EXPECT_EQ(std::vector(many.begin(), many.begin() + 5), (std::vector{14, 517, 575, 154, 169}));
}

TEST(shuffle, permutes_alike_on_host_and_device) {
  for (const std::size_t n : {0U, 1U, 16U, 17U, 5000U}) {
    std::vector<int> expected = shuffled(n);
    thrust::device_vector<int> values = counted(n);
    thrust::device_vector<int> copied(n);
    thrust::shuffle_copy(values.begin(), values.end(), copied.begin(), thrust::minstd_rand(7));
    thrust::shuffle(thrust::device, values.begin(), values.end(), thrust::minstd_rand(7));
    EXPECT_TRUE(values == thrust::device_vector<int>(expected));
    EXPECT_TRUE(values == copied);
    std::ranges::sort(expected);
    EXPECT_EQ(expected, counted(n));
  }
}

struct own_policy : thrust::device_execution_policy<own_policy> {
  int calls = 0;
};

template <class It, class Generator>
void shuffle_copy(own_policy& policy, It, It, It, Generator&&) {
  ++policy.calls;
}

TEST(shuffle, a_policy_can_replace_it) {
  own_policy policy;
  std::vector<int> values = counted(20);
  thrust::shuffle_copy(policy, values.begin(), values.begin() + 10, values.begin() + 10,
                       thrust::minstd_rand());
  EXPECT_EQ(policy.calls, 1);
  EXPECT_EQ(values, counted(20));
}

}  // namespace test
