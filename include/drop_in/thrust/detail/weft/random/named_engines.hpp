// The well-known engines that are built out of others.
#pragma once
#if !defined(WEFT_THRUST_SHOW_WARNINGS)
#pragma GCC system_header
#endif

#include <cstdint>

#include <thrust/detail/weft/random/discard_block.hpp>
#include <thrust/detail/weft/random/linear_congruential.hpp>
#include <thrust/detail/weft/random/linear_feedback_shift.hpp>
#include <thrust/detail/weft/random/subtract_with_carry.hpp>
#include <thrust/detail/weft/random/xor_combine.hpp>

namespace thrust {
namespace random {

using default_random_engine = minstd_rand;
using ranlux24 = discard_block_engine<ranlux24_base, 223, 23>;
using ranlux48 = discard_block_engine<ranlux48_base, 389, 11>;

/// L'Ecuyer's combined Tausworthe generator, of period about 2^88.
using taus88 =
    xor_combine_engine<linear_feedback_shift_engine<std::uint32_t, 32, 31, 13, 12>, 0,
                       xor_combine_engine<linear_feedback_shift_engine<std::uint32_t, 32, 29, 2, 4>, 0,
                                          linear_feedback_shift_engine<std::uint32_t, 32, 28, 3, 17>>>;

}  // namespace random

using random::default_random_engine;
using random::ranlux24;
using random::ranlux48;
using random::taus88;

}  // namespace thrust
