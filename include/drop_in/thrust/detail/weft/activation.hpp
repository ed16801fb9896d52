// Defines WEFT_THRUST if the translation unit can have weft's kernels. If only compiler flags are missing, it
// prints which. This header must compile under any C++ standard.
#pragma once

#if defined(__NVCC__) && defined(__CUDACC__)
#define WEFT_THRUST_FIRST(first, ...) first
#define WEFT_THRUST_OLDEST(...) WEFT_THRUST_FIRST(__VA_ARGS__, 0)
#if __cplusplus < 202002L || !defined(__CUDACC_EXTENDED_LAMBDA__) || !defined(__CUDACC_RELAXED_CONSTEXPR__)
#define WEFT_THRUST_NEEDS "-std=c++20 --extended-lambda --expt-relaxed-constexpr"
#elif WEFT_THRUST_OLDEST(__CUDA_ARCH_LIST__) < 750
#define WEFT_THRUST_NEEDS "-arch=sm_75 or later, and no older architecture"
#else
#define WEFT_THRUST 1
#endif

#elif defined(__clang__) && (defined(__CUDA__) || defined(__HIP__))
#if __cplusplus >= 202002L
#define WEFT_THRUST 1
#else
#define WEFT_THRUST_NEEDS "-std=c++20"
#endif

// Under any other device system, a host compiler's file is sequential or is part of a GPU program.
#elif THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_OMP || THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_TBB
#if __cplusplus >= 202002L && (defined(_OPENMP) || defined(WEFT_EMULATE))
#define WEFT_THRUST 1
#else
#define WEFT_THRUST_NEEDS "-std=c++20 -fopenmp"
#endif
#endif

// A GPU compiler reads the file again for each architecture, so only its host pass prints the message.
#if defined(WEFT_THRUST_NEEDS) && !defined(WEFT_THRUST_QUIET) && !defined(__CUDA_ARCH__) && \
    !defined(__HIP_DEVICE_COMPILE__)
// Clang prints no message from a system header, and a line marker ends that status.
#if defined(__clang__)
# 1 "<weft>"
#endif
#pragma message(                                                                                   \
    "weft: this file runs Thrust's own algorithms. For weft's, compile it with " WEFT_THRUST_NEEDS \
    ". Define WEFT_THRUST_QUIET to silence this message.")
#endif
