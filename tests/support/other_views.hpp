// Which other libraries' views this compiler can take: range-v3 0.12 does not compile under nvcc 13, nor
// libstdc++ 12's views under Clang 15.
#pragma once

#if __has_include(<range/v3/version.hpp>) && !defined(__NVCC__)
#define HAS_RANGE_V3
#endif
#if !defined(__clang__) || __clang_major__ >= 16
#define HAS_STD_VIEWS
#endif
