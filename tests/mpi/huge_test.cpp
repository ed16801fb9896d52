// Messages of more than 2 GiB, between two ranks. It needs a real GPU with 24 GiB, and as much host memory.
#include "ranks.hpp"

namespace test {

struct misplaced {
  u64 first;
  WEFT_FN bool operator()(std::ptrdiff_t i, u64 x) const { return x != first + static_cast<u64>(i); }
};

// The whole is reversed, so each rank sends all that it has.
template <class Policy>
void sort_reversed(const Policy& policy) {
  constexpr u64 each = (u64{1} << 28U) + 100'003;
  const u64 first = (ranks() - 1 - rank()) * each;
  auto own = weft::store(policy, views::iota(first, first + each) | views::reverse);
  weft::sort(policy.across(MPI_COMM_WORLD), own);
  EXPECT_EQ(weft::count_if(policy, own | views::enumerate, misplaced{rank() * each}), 0);
}

TEST(huge_across, from_the_device) { sort_reversed(weft::gpu); }
TEST(huge_across, from_the_host) { sort_reversed(weft::par); }

}  // namespace test
