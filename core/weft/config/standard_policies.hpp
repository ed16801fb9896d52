// The types of std::execution's policies, where the standard library has them. libstdc++'s <execution> would
// bring in TBB, and with it a library to link, so only the header that defines them is read.
#pragma once

#include <algorithm>
#include <concepts>

#include <weft/config/compiler.hpp>

#if defined(__GLIBCXX__) && __has_include(<pstl/execution_defs.h>)
#include <pstl/execution_defs.h>
#define WEFT_STANDARD_POLICIES __pstl::execution
#elif __has_include(<execution>)
#include <execution>
#if defined(__cpp_lib_execution)
#define WEFT_STANDARD_POLICIES std::execution
#endif
#endif

namespace weft::inline WEFT_ABI::detail {

#if defined(WEFT_STANDARD_POLICIES)
template <class P>
concept standard_seq = std::same_as<P, WEFT_STANDARD_POLICIES::sequenced_policy> ||
                       std::same_as<P, WEFT_STANDARD_POLICIES::unsequenced_policy>;
template <class P>
concept standard_par = std::same_as<P, WEFT_STANDARD_POLICIES::parallel_policy> ||
                       std::same_as<P, WEFT_STANDARD_POLICIES::parallel_unsequenced_policy>;
#undef WEFT_STANDARD_POLICIES
#else
template <class P>
concept standard_seq = false;
template <class P>
concept standard_par = false;
#endif

}  // namespace weft::inline WEFT_ABI::detail
