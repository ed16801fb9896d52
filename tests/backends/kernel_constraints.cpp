// Only compiled. Clang remembers a concept's verdict, so one that fails wrongly on a kernel's call fails for
// the host too. Each call has types of its own, of which nothing has been asked before.
#include <weft/weft.hpp>

namespace test {

/// Only a device can call it, and its result is no bool.
template <class Result>
struct answers {
  WEFT_DEVICE Result operator()(const auto& x, const auto&... /*other*/) const {
    return static_cast<Result>(x);
  }
};

WEFT_DEVICE void in_a_block(weft::block<64> b, const short* in, double* out) {
  std::array<short, 2> items{};
  weft::block_load(b, in, items);
  weft::block_merge_sort(b, items, answers<short>{});
  const auto heads = weft::block_flag_heads(b, items, answers<long>{});
  const auto tails = weft::block_flag_tails(b, items, answers<long long>{});
  weft::block_store(b, out, std::array<double, 2>{heads[0] ? 1.0 : 0.0, tails[0] ? 1.0 : 0.0});
}

struct visitor {
  WEFT_DEVICE void operator()(const weft::decoded_tile<int, 2>& /*tile*/) const {}
};

WEFT_DEVICE void with_callbacks(weft::block<64> b) {
  std::array<int, 2> items{1, 2};
  answers<int> prefix;
  weft::block_exclusive_scan(b, items, std::plus<>{}, prefix);
  weft::block_run_length_decode<2>(b, items, items, visitor{});
}

WEFT_DEVICE bool in_a_group(weft::group<1> g, const float* in) {
  return weft::any_of_group(g, 1, answers<signed char>{}) &&
         weft::all_of_group(g, 1, answers<unsigned char>{}) &&
         weft::none_of_group(g, 1, answers<unsigned short>{}) &&
         weft::joint_any_of(g, in, in + 1, answers<unsigned>{}) &&
         weft::joint_all_of(g, in, in + 1, answers<unsigned long>{}) &&
         weft::joint_none_of(g, in, in + 1, answers<unsigned long long>{});
}

static_assert(std::ranges::contiguous_range<std::initializer_list<short>>);
static_assert(std::contiguous_iterator<double*>);
static_assert(std::contiguous_iterator<const float*>);

}  // namespace test
