// nvcc prints nothing for this. It reports code that it generated wrongly, but does not fail on it.
#include <weft/weft.hpp>

/// Its sums have no known identity, so their carries hold a union.
struct length {
  unsigned metres, millimetres;
  WEFT_FN length operator+(length other) const {
    return {metres + other.metres, millimetres + other.millimetres};
  }
};

template <class Policy>
void add_up(Policy policy, std::span<int> keys, std::span<length> values) {
  weft::scan(policy, values, values);
  weft::scan_by_key(policy, keys, values, values);
  weft::reduce_by_key(policy, keys, values, keys, values);
  weft::segmented_scan(policy, values, keys, values);
}

void add_up_both_ways(std::span<int> keys, std::span<length> values) {
  add_up(weft::gpu, keys, values);
  add_up(weft::gpu.deterministic(), keys, values);
}

/// A Thrust program brings its own flags, so plain calls must not need any warning turned off.
void reorder(std::span<int> keys, std::span<int> out) {
  weft::sort(weft::gpu, keys);
  weft::reverse(weft::gpu, keys);
  weft::unique_copy(weft::gpu, keys, out);
}
