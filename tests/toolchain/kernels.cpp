// What the samples leave out of the cross-section: sorts and merges, a wide carry, the SYCL layer and the
// block primitives.
#include <algorithm>
#include <iostream>
#include <numeric>
#include <vector>

#include <weft/sycl.hpp>
#include <weft/weft.hpp>

namespace views = weft::views;

namespace {

constexpr int threads = 128;
constexpr int size = 2 * threads;

void require(bool right, const char* what) {
  if (!right) throw std::runtime_error(std::string(what) + " is wrong");
}

/// So large that a scan holds its total in a std::optional.
struct wide {
  int first, rest[80];
  WEFT_FN wide operator+(const wide& other) const { return {first + other.first, {}}; }
};

struct widen {
  WEFT_FN wide operator()(int v) const { return {v, {}}; }
};

struct before {
  WEFT_FN bool operator()(int a, int b) const { return a < b; }
};

void check_algorithms(const std::vector<int>& values, const std::vector<int>& sorted,
                      const std::vector<int>& totals) {
  weft::device_vector<int> by_radix(values);
  weft::device_vector<int> by_merges(values);
  weft::sort(weft::device, by_radix);
  weft::stable_sort(weft::device, by_merges, before{});
  require(by_radix.to_host() == sorted && by_merges.to_host() == sorted, "a sort");

  const auto running = values | views::transform(widen{}) | views::scan() | views::transform(&wide::first);
  require(weft::store(weft::device, running).to_host() == totals, "a scan of wide elements");
}

#if !defined(WEFT_BACKEND_CPU)
void check_kernels(const std::vector<int>& values, const std::vector<int>& sorted,
                   const std::vector<int>& totals) {
  namespace sycl = weft::sycl;
  sycl::queue q;
  const weft::device_vector<int> input(values);
  weft::device_vector<int> output(size);
  const int* in = input.data();
  int* out = output.data();

  q.parallel_for(sycl::nd_range<1>(size, size), [=] WEFT_DEVICE(sycl::nd_item<1> it) {
     const std::size_t i = it.get_global_id(0);
     out[i] = sycl::inclusive_scan_over_group(it.get_group(), sycl::abs(in[i]), sycl::plus<>{});
   }).wait();
  require(output.to_host() == totals, "a SYCL group's scan");

  q.launch<threads>(1, [=] WEFT_DEVICE(weft::block<threads> b) {
     std::array<int, 2> items{};
     weft::block_load(b, in, items);
     weft::block_radix_sort(b, items);
     weft::block_store(b, out, items);
   }).wait();
  require(output.to_host() == sorted, "a block's sort");
}
#endif

}  // namespace

int main() try {
  std::vector<int> values;
  for (int i = 0; i < size; ++i) values.push_back(i * 7919 % 1000);
  auto sorted = values;
  std::ranges::sort(sorted);
  auto totals = values;
  std::partial_sum(values.begin(), values.end(), totals.begin());

  check_algorithms(values, sorted, totals);
#if !defined(WEFT_BACKEND_CPU)
  check_kernels(values, sorted, totals);
#endif
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
