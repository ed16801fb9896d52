// What the pipelines share. Each runs fused, in one call, and apart: a call for each step, into buffers that
// are there beforehand. A step apart waits only if the next one needs its length.
#pragma once

#include <weft/weft.hpp>

#include "data.hpp"

namespace bench::field {

namespace views = weft::views;

/// With the costly callable, a pipeline takes a fifth as many elements.
template <class F>
int pipeline_size(int usual = 100'000'000) {
  return drawn_size(std::is_same_v<F, costly_hash> ? usual / 5 : usual);
}

/// Few, about half, and nearly all.
inline std::array<double, 3> shares_kept() {
  return {drawn(0.01, 0.003, 0.03), drawn(0.5, 0.3, 0.7), 1 - drawn(0.01, 0.002, 0.05)};
}

inline std::string with_share(const std::string& callable, double share) {
  return callable + ", " + rounded(100 * share) + "% kept";
}

}  // namespace bench::field
