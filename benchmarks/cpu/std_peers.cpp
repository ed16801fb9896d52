// The standard's parallel algorithms, on TBB.
#include "large.hpp"

#if defined(WITH_TBB)
#include <execution>
#include <numeric>

namespace bench {
namespace {

template <const auto& Policy>
library under() {
  return {.copy = [](const u32* in, std::size_t n,
                     u32* out) { return u64(std::copy(Policy, in, in + n, out) - out); },
          .transform = [](const u32* in, std::size_t n,
                          u32* out) { return u64(std::transform(Policy, in, in + n, out, affine{}) - out); },
          .reduce = [](const u32* in, std::size_t n,
                       u32* /*out*/) { return u64(std::reduce(Policy, in, in + n)); },
          .scan =
              [](const u32* in, std::size_t n, u32* out) {
                return u64(std::inclusive_scan(Policy, in, in + n, out, std::plus<u32>{}, 0U) - out);
              },
          .copy_if = [](const u32* in, std::size_t n,
                        u32* out) { return u64(std::copy_if(Policy, in, in + n, out, half) - out); },
          .filter_scan =
              [](const u32* in, std::size_t n, u32* out) {
                u32* end = std::copy_if(Policy, in, in + n, out, half);
                return u64(std::inclusive_scan(Policy, out, end, out, std::plus<u32>{}, 0U) - out);
              },
          .sort = [](const u32* /*in*/, std::size_t n,
                     u32* out) { return std::sort(Policy, out, out + n), u64{n}; }};
}

}  // namespace

std::vector<library> std_spellings() {
  return {under<std::execution::par>(), under<std::execution::par_unseq>()};
}

}  // namespace bench
#else
std::vector<bench::library> bench::std_spellings() { return {}; }
#endif
