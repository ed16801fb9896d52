// A program and a shared library that each hold weft, built for different architectures.
#include <dlfcn.h>

#include "../support/data.hpp"
#include "job.hpp"

namespace test {

void expect_both_right(const char* path) {
  void* plug_in = dlopen(path, RTLD_NOW);
  ASSERT_NE(plug_in, nullptr) << path;
  const auto theirs = reinterpret_cast<decltype(&two_copies::run)>(dlsym(plug_in, "run_in_plug_in"));
  ASSERT_NE(theirs, nullptr);
  for (const std::size_t n : {100'003U, 77U}) {
    auto sorted = random_values<u32>(n, u64{1} << 32U);
    const auto input = sorted;
    std::sort(sorted.begin(), sorted.end());
    for (const auto run : {theirs, &two_copies::run, theirs}) {
      auto numbers = input;
      run(numbers);
      EXPECT_TRUE(same(numbers, scanned(kept(sorted, is_odd{}))));
    }
  }
}

TEST(two_copies, that_share_their_symbols) { expect_both_right("./libplug_in_shared.so"); }
TEST(two_copies, that_keep_their_own) { expect_both_right("./libplug_in_private.so"); }

}  // namespace test
