// shuffle and shuffle_copy. A generator gives the same permutation on every system, and the same as in
// Thrust.
#pragma once
#if !defined(WEFT_THRUST_SHOW_WARNINGS)
#pragma GCC system_header
#endif

#include <cstddef>
#include <cstdint>

#include <thrust/detail/weft/all.hpp>

// Mitchell, Stokes, Frank and Holmes, "Bandwidth-Optimal Random Shuffling for GPUs" (2022): encrypt the
// numbers below a power of two, and gather by those results that are positions of the input.
WEFT_ALLOW_HOST_CALLS_BEGIN
namespace thrust {
namespace detail {

/// The paper's VariablePhilox: a random permutation of the numbers below nearest_power_of_two().
class feistel_bijection {
 public:
  template <class Generator>
  WEFT_FN feistel_bijection(std::uint64_t count, Generator&& generator) {
    const int bits = count <= 16 ? 4 : wd::highest_bit(count - 1) + 1;
    high_bits_ = bits / 2;
    low_bits_ = bits - high_bits_;
    for (std::uint32_t& key : keys_) key = static_cast<std::uint32_t>(generator());
  }

  /// At least `count`, and at least 16.
  WEFT_ANYWHERE std::uint64_t nearest_power_of_two() const {
    return std::uint64_t{1} << (high_bits_ + low_bits_);
  }

  WEFT_ANYWHERE std::uint64_t operator()(std::uint64_t x) const {
    auto high = static_cast<std::uint32_t>(x >> low_bits_);
    std::uint32_t low = lowest(x, low_bits_);
    WEFT_UNROLL
    for (const std::uint32_t key : keys_) {
      const std::uint64_t product = high * philox_multiplier;
      high = lowest((product >> 32) ^ key ^ low, high_bits_);
      // Of an odd number of bits, the one that `high` had no room for stays in `low`.
      low = lowest((product << (low_bits_ - high_bits_)) | (low >> high_bits_), low_bits_);
    }
    return (std::uint64_t{high} << low_bits_) | low;
  }

 private:
  static constexpr std::uint64_t philox_multiplier = 0xd2b74407b1ce6e93;

  static WEFT_ANYWHERE std::uint32_t lowest(std::uint64_t x, int bits) {
    return static_cast<std::uint32_t>(x) & (~std::uint32_t{0} >> (32 - bits));
  }

  int high_bits_;
  int low_bits_;
  std::uint32_t keys_[24];  // one a round
};

namespace generic {

template <class D, class In, class Out, class Generator>
WEFT_FN void shuffle_copy(execution_policy<D>& exec, In first, In last, Out out, Generator&& generator) {
  const std::size_t count = detail::size_between(first, last);
  const feistel_bijection cipher(count, generator);
  const auto positions = thrust::make_transform_iterator(counting_iterator<std::uint64_t>(0), cipher);
  thrust::copy_if(exec, positions, detail::after(positions, cipher.nearest_power_of_two()),
                  thrust::make_transform_output_iterator(thrust::try_unwrap_contiguous_iterator(out),
                                                         element_of<In>{first}),
                  placeholders::_1 < count);
}

}  // namespace generic
}  // namespace detail

// Spelled out because WEFT_THRUST_ALGORITHM would copy the generator.

/// Writes the input to `out`, which must not overlap it, in random order. Draws 24 values from `generator`.
template <class D, class In, class Out, class Generator>
WEFT_FN void shuffle_copy(const detail::execution_policy_base<D>& exec, In first, In last, Out out,
                          Generator&& generator) {
  using detail::generic::shuffle_copy;
  shuffle_copy(detail::derived_cast(exec), first, last, out, generator);
}
template <class In, class Out, class Generator>
WEFT_FN void shuffle_copy(In first, In last, Out out, Generator&& generator) {
  thrust::shuffle_copy(detail::select_system<2, In, Out>(std::make_index_sequence<2>{}), first, last, out,
                       generator);
}

namespace detail::generic {

template <class D, class It, class Generator>
WEFT_FN void shuffle(execution_policy<D>& exec, It first, It last, Generator&& generator) {
  const temporary<it_value_t<It>, D> held(exec, first, last);
  thrust::shuffle_copy(exec, held.begin(), held.end(), first, generator);
}

}  // namespace detail::generic

/// The same in place, through a temporary copy.
template <class D, class It, class Generator>
WEFT_FN void shuffle(const detail::execution_policy_base<D>& exec, It first, It last, Generator&& generator) {
  using detail::generic::shuffle;
  shuffle(detail::derived_cast(exec), first, last, generator);
}
template <class It, class Generator>
WEFT_FN void shuffle(It first, It last, Generator&& generator) {
  thrust::shuffle(detail::select_system<1, It>(std::make_index_sequence<1>{}), first, last, generator);
}

}  // namespace thrust
WEFT_ALLOW_HOST_CALLS_END
