// tuple, pair and their kin. Beside CUB they are libcu++'s, as in Thrust, and elsewhere the standard's.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <tuple>
#include <utility>

#include <thrust/detail/weft/config.hpp>

#include <weft/support/operators.hpp>

#if WEFT_THRUST_BESIDE_CUB
#include <cuda/functional>
#include <cuda/std/functional>
#include <cuda/std/iterator>
#include <cuda/std/tuple>
#include <cuda/std/utility>

#include <cuda/std/__algorithm/max.h>
#include <cuda/std/__algorithm/min.h>
#endif

namespace thrust {
namespace detail {

namespace wd = ::weft::detail;

#if WEFT_THRUST_BESIDE_CUB
namespace standard = ::cuda::std;
namespace extended = ::cuda;
#else
namespace standard = ::std;
namespace extended = ::weft;
#endif

using standard::false_type;
using standard::integral_constant;
using standard::true_type;

}  // namespace detail

using detail::standard::false_type;
using detail::standard::integral_constant;
using detail::standard::true_type;

using detail::standard::get;
using detail::standard::make_pair;
using detail::standard::make_tuple;
using detail::standard::max;
using detail::standard::min;
using detail::standard::pair;
using detail::standard::swap;
using detail::standard::tie;
using detail::standard::tuple;
using detail::standard::tuple_cat;
using detail::standard::tuple_element;
using detail::standard::tuple_size;

/// Leaves a template argument to its default.
struct use_default {};

template <class T>
WEFT_ANYWHERE T* addressof(T& x) {
  return __builtin_addressof(x);
}

namespace detail {

template <class T, class Default>
using unless_default = std::conditional_t<std::same_as<T, use_default>, Default, T>;

}  // namespace detail
}  // namespace thrust
