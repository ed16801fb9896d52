#include "../support/data.hpp"

namespace test {

static_assert(std::is_trivially_copyable_v<weft::tuple<int, double, weft::tuple<char>>>);
static_assert(sizeof(weft::tuple<int, int>) == 2 * sizeof(int));
static_assert(weft::device_element<std::pair<int, float>> && !weft::device_element<std::string>);

TEST(tuple, binds_compares_and_assigns_through_references) {
  weft::tuple t(1, 2.5);
  auto& [whole, real] = t;
  whole = 3;
  EXPECT_EQ(weft::get<0>(t), 3);
  EXPECT_EQ(real, 2.5);
  EXPECT_LT(t, weft::tuple(3, 2.6));

  int a = 0;
  int b = 0;
  weft::tuple<int&, int&>(a, b) = weft::tuple(4, 5);
  EXPECT_EQ(a * 10 + b, 45);
}

TEST(config, describes_this_build) {
  namespace config = weft::config;
#if defined(__clang__)
  EXPECT_EQ(config::host, weft::host_compiler::clang);
  EXPECT_EQ(config::host_version.major_number, __clang_major__);
#else
  EXPECT_EQ(config::host, weft::host_compiler::gcc);
  EXPECT_EQ(config::host_version.major_number, __GNUC__);
#endif
  EXPECT_STREQ(config::backend_name, EXPECTED_BACKEND);
  EXPECT_EQ(
      config::device == weft::device_compiler::nvcc || config::device == weft::device_compiler::clang_cuda,
      config::backend == weft::backend::cuda);
  EXPECT_EQ(config::device == weft::device_compiler::hip_clang, config::backend == weft::backend::hip);
  EXPECT_EQ(config::device_version.at_least(1), config::device != weft::device_compiler::none);
  EXPECT_FALSE(config::device_pass);
  EXPECT_EQ(config::sm, 0);
}

}  // namespace test
