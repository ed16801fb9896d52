// The containers, memory and algorithms. Each of their headers gives all, as programs for Thrust often
// assume.
#pragma once

#if !defined(WEFT_THRUST_SHOW_WARNINGS)
#pragma GCC system_header
#endif

#include <thrust/detail/weft/light.hpp>

WEFT_ALLOW_HOST_CALLS_BEGIN
#include <thrust/detail/weft/algorithm/binary_search.hpp>
#include <thrust/detail/weft/algorithm/compact.hpp>
#include <thrust/detail/weft/algorithm/elementwise.hpp>
#include <thrust/detail/weft/algorithm/merge.hpp>
#include <thrust/detail/weft/algorithm/partition.hpp>
#include <thrust/detail/weft/algorithm/reduce.hpp>
#include <thrust/detail/weft/algorithm/scan.hpp>
#include <thrust/detail/weft/algorithm/search.hpp>
#include <thrust/detail/weft/algorithm/sort.hpp>
#include <thrust/detail/weft/device_memory.hpp>
#include <thrust/detail/weft/polymorphic_adaptor.hpp>
#include <thrust/detail/weft/vectors.hpp>
WEFT_ALLOW_HOST_CALLS_END
