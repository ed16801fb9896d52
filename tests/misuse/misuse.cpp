// Each case must fail to compile, with the message that CMakeLists.txt gives for it.
#include <span>
#include <sstream>
#include <string>
#include <vector>

#include <weft/weft.hpp>

#if defined(THRUST_VECTOR_ON_CPU)
#include <thrust/device_vector.h>
#elif defined(HOST_ONLY_ITERATORS)
#include <thrust/device_ptr.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/tabulate_output_iterator.h>
#include <thrust/iterator/transform_input_output_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#endif

int twice(int x) { return 2 * x; }

struct host_only {
  int operator()(int x) const { return twice(x); }
};

struct holds_table {
  std::vector<int> table;
  WEFT_FN bool operator()(int a, int b) const { return table[0] * a < b; }
};

/// Each use is of a type of its own, so that one compilation tells of all.
template <int Use>
struct host_number {
  int value;
  host_number operator+(host_number other) const { return {twice(value) + other.value}; }
  bool operator<(host_number other) const { return twice(value) < other.value; }
  bool operator==(host_number other) const { return twice(value) == other.value; }
};
template <int Use>
struct host_conversion {
  int value;
  operator int() const { return twice(value); }
};

template <int Use>
struct gives_host_conversion {
  template <class... X>
  WEFT_FN host_conversion<Use> operator()(X... x) const {
    return {(x + ...)};
  }
};

template <int Use>
struct host_function {
  template <class... X>
  int operator()(const X&... x) const {
    return twice((x + ...));
  }
};

template <class T>
std::span<T> some();

int main() {
  std::vector<int> host(3);
  weft::device_vector<int> on_device(3);
  std::vector<std::string> words(3);
#if defined(UNMARKED_LAMBDA)
  weft::copy_if(weft::gpu, on_device, on_device, [](int x) { return x > 0; });
#elif defined(UNMARKED_PROJECTED_LAMBDA)
  return static_cast<int>(weft::count_if(weft::gpu, on_device, [](int x) { return x > 0; }));
#elif defined(HIDDEN_RESULT_TYPE)
  weft::transform(weft::gpu, on_device, on_device, [] WEFT_DEVICE(int x) { return x * 0.5; });
#elif defined(HOST_ONLY_FUNCTOR)
  weft::transform(weft::gpu, on_device, on_device, host_only{});
#elif defined(CAPTURED_CONTAINERS)
  weft::transform(weft::gpu, on_device, on_device, [=] WEFT_FN(int x) -> int { return on_device[x]; });
  static_cast<void>(weft::min_element(weft::gpu, on_device, holds_table{host}));
  weft::queue().parallel_for(3, [=] WEFT_DEVICE(weft::id<1> i) { static_cast<void>(host[i]); });
#elif defined(HOST_ONLY_OPERATIONS)
  static_cast<void>(weft::reduce(weft::gpu, some<host_number<1>>()));
  static_cast<void>(weft::is_sorted(weft::gpu, some<std::pair<int, host_number<2>>>()));
  static_cast<void>(weft::count(weft::gpu, some<host_number<3>>(), host_number<3>{}));
  weft::copy(weft::gpu, some<host_conversion<4>>(), on_device);
  static_cast<void>(weft::reduce(weft::gpu, some<host_conversion<5>>(), 0));
  static_cast<void>(weft::count_if(weft::gpu, on_device, std::not_fn(host_only{})));
  static_cast<void>(weft::count_if(weft::gpu, on_device, gives_host_conversion<6>{}));
  weft::sort(weft::gpu, on_device, gives_host_conversion<7>{});
  static_cast<void>(weft::reduce(weft::gpu, on_device, 0, gives_host_conversion<8>{}));
#elif defined(HOST_ONLY_ITERATORS)
  const thrust::counting_iterator<int> numbers(0);
  const thrust::device_ptr<int> out(on_device.data());
  const auto copy_three = [](auto from, auto to) { weft::copy(weft::gpu, from, from + 3, to); };
  copy_three(thrust::make_transform_iterator(numbers, host_function<1>{}), out);
  copy_three(thrust::make_zip_iterator(numbers, thrust::make_transform_iterator(out, host_function<2>{})),
             thrust::make_zip_iterator(out, thrust::make_transform_output_iterator(out, host_function<3>{})));
  copy_three(numbers, thrust::make_transform_output_iterator(
                          thrust::make_transform_output_iterator(out, host_function<4>{}), std::negate<>{}));
  copy_three(thrust::make_transform_input_output_iterator(out, host_function<5>{}, std::negate<>{}),
             thrust::make_transform_input_output_iterator(out, std::negate<>{}, host_function<6>{}));
  copy_three(numbers, thrust::make_tabulate_output_iterator(host_function<7>{}));
#elif defined(HOST_CALL_IN_LAMBDA)
  weft::transform(weft::gpu, on_device, on_device, [] WEFT_FN(int x) { return twice(x); });
#elif defined(STRING_ON_GPU)
  weft::copy(weft::gpu, words, words);
#elif defined(STRING_IN_DEVICE_VECTOR)
  const weft::device_vector<std::string> copy(words);
#elif defined(FUNCTION_POINTER)
  weft::transform(weft::gpu, on_device, on_device, twice);
#elif defined(DEVICE_MEMORY_ON_CPU)
  return weft::reduce(weft::par, on_device);
#elif defined(DEVICE_MEMORY_IN_FOREIGN_VIEW)
  return weft::reduce(weft::gpu, on_device | std::views::reverse);
#elif defined(THRUST_VECTOR_ON_CPU)
  return weft::reduce(weft::par, thrust::device_vector<int>(3));
#elif defined(SINGLE_PASS_RANGE)
  std::istringstream text("1 2 3");
  return weft::reduce(weft::par, std::views::istream<int>(text));
#elif defined(RVALUE_CONTAINER)
  const auto view = std::vector<int>(3) | weft::views::scan();
#elif defined(EMPTY_GROUP_WITHOUT_INIT)
  const auto view = host | weft::views::split(0) | weft::views::reduce_each(std::plus<>{});
#elif defined(SPAN_OF_A_STREAM)
  const auto view = host | weft::views::scan() | weft::views::chunk(2) |
                    weft::views::transform([](auto g) { return g.size(); });
#elif defined(ASYNC_STORE)
  const auto stored = weft::store(weft::device.async(), on_device);
#elif defined(ASYNC_CUT)
  return weft::reduce(weft::gpu.async(), on_device | weft::views::unique | weft::views::reverse).get();
#elif defined(ACROSS_WITHOUT_HEADER)
  const auto policy = weft::par.across(0);
#elif defined(GPU_WITHOUT_BACKEND)
  return weft::reduce(weft::gpu, host);
#endif
}
