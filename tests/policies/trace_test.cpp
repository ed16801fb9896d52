// Run with WEFT_TRACE=1.
#include "../support/policies.hpp"

namespace test {

template <class Call>
std::string trace_of(Call call) {
  testing::internal::CaptureStderr();
  call();
  return testing::internal::GetCapturedStderr();
}

#define EXPECT_TRACED(text, ...) \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, text, trace_of([&] { static_cast<void>(__VA_ARGS__); }))

TEST(trace, tells_passes_cuts_copies_and_scratch) {
  std::vector<u32> host(1000, 1);
  const auto x = put(host);
  const auto odd = views::filter(is_odd{});
  EXPECT_TRACED(": passes 1, cuts 0, copies in 0 (0 B), copies out 0 (0 B)",
                weft::reduce(weft::device, x | odd));
  EXPECT_TRACED(": passes 2, cuts 1,", weft::reduce(weft::device, x | odd | views::reverse));
  EXPECT_TRACED(weft::config::has_gpu ? "weft::copy_if on the GPU: passes 1, cuts 0, copies in 1 (4000 B), "
                                        "copies out 1 (4000 B), scratch 8000 B"
                                      : "weft::copy_if on the CPU: passes 1, cuts 0, copies in 0 (0 B)",
                weft::copy_if(weft::device, host, host, is_odd{}));
  EXPECT_TRACED("us, threw\n", message_of<weft::capacity_error>([&] {
                  weft::copy_if(weft::device, host, std::span(host).first(5), is_odd{});
                }));
}

TEST(trace, a_call_inside_a_callable_is_part_of_the_outer_one) {
  const std::vector<u32> host(3, 1);
  const auto inner = [&](u32 /*x*/) { EXPECT_EQ(weft::reduce(weft::seq, host), 3U); };
  const std::string lines = trace_of([&] { weft::for_each(weft::seq, host, inner); });
  EXPECT_TRUE(lines.starts_with("weft::for_each on the CPU: passes 4,")) << lines;
  EXPECT_EQ(std::count(lines.begin(), lines.end(), '\n'), 1);
}

}  // namespace test
