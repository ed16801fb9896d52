// Each case must fail to compile, with the message that CMakeLists.txt gives for it.
#include <string>
#include <vector>

#include <weft/weft.hpp>

int twice(int x) { return 2 * x; }

struct host_only {
  int operator()(int x) const { return twice(x); }
};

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
