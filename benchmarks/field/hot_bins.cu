// Many bins of which a few take most of the elements, beside the same call on uniform bins.
#include <weft/weft.hpp>

#include "data.hpp"

namespace bench::field {
namespace {

constexpr int many_bins = 1 << 20;

/// Uniform over `hot` bins that lie evenly among all.
array<int> indices_among(int n, int hot) {
  const random_stream random = stream("indices");
  return generated<int>(
      n, [=] __device__(std::size_t i) { return static_cast<int>(random(i) % hot) * (many_bins / hot); });
}

array<int> zipf_indices(int n) {
  const random_stream random = stream("indices");
  return generated<int>(n, [=] __device__(std::size_t i) {
    return static_cast<int>(zipf_rank(random.fraction(i), many_bins)) - 1;
  });
}

/// Without weights, it counts.
template <class T>
__global__ void add_to_bins(const int* indices, const T* weights, int n, T* bins) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) atomicAdd(bins + indices[i], weights != nullptr ? weights[i] : T{1});
}

template <class T>
u64 bin_by_atomics(const array<int>& indices, const T* weights, const array<T>& bins) {
  const auto n = static_cast<int>(indices.size());
  clear_bytes(bins);
  add_to_bins<<<(n + 255) / 256, 256>>>(indices.data(), weights, n, bins.data());
  return finished();
}

void hot_bins() {
  const int n = drawn_size(1 << 26);
  const auto uniform = indices_among(n, many_bins);
  const auto weights = steps<float>(n);
  const array<u32> counts(many_bins);
  const array<float> sums(many_bins);
  const auto count = [&](const array<int>& indices) {
    return weft::histogram(weft::gpu, indices, counts, 0, many_bins), 0;
  };
  const auto sum = [&](const array<int>& indices) {
    return weft::reduce_by_index(weft::gpu, indices, weights, sums, 0.F, std::plus{}), 0;
  };

  const auto race_both = [&](const std::string& skew, const array<int>& skewed) {
    run({.job = "histogram, 2^20 bins, " + skew,
         .elements = n,
         .outputs = {counts},
         .weft = [&] { return count(skewed); },
         .peer = [&] { return count(uniform); },
         .peer_name = "uniform bins",
         .expected = [&] { return bin_by_atomics<u32>(skewed, nullptr, counts); }});
    run({.job = "reduce_by_index, float, 2^20 bins, " + skew,
         .elements = n,
         .outputs = {sums},
         .weft = [&] { return sum(skewed); },
         .peer = [&] { return sum(uniform); },
         .peer_name = "uniform bins",
         .expected = [&] { return bin_by_atomics<float>(skewed, weights.data(), sums); }});
  };
  for (const int hot : {2, 4, 32}) race_both(std::to_string(hot) + " hot", indices_among(n, hot));
  race_both("Zipf", zipf_indices(n));
}

const suite added(family::cliffs, hot_bins);

}  // namespace
}  // namespace bench::field
