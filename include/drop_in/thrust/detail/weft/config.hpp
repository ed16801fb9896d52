// Thrust's configuration macros, and with config/namespace.h the drop-in's only reader of vendor macros.
#pragma once

#include <weft/config/annotations.hpp>

// CUB includes the toolkit's own Thrust, which config/namespace.h moves into `weft_vendor`.
#if defined(WEFT_BACKEND_CUDA)
#define WEFT_THRUST_BESIDE_CUB 1
#include <thrust/detail/config/config.h>
#else
#define WEFT_THRUST_BESIDE_CUB 0

#define THRUST_VERSION 300001
#define THRUST_MAJOR_VERSION 3
#define THRUST_MINOR_VERSION 0
#define THRUST_SUBMINOR_VERSION 1
#define THRUST_PATCH_NUMBER 0
#define THRUST_CPP_DIALECT 2020

#define THRUST_HOST_SYSTEM_CPP 1
#define THRUST_HOST_SYSTEM_OMP 2
#define THRUST_HOST_SYSTEM_TBB 3
#define THRUST_DEVICE_SYSTEM_CUDA 1
#define THRUST_DEVICE_SYSTEM_OMP 2
#define THRUST_DEVICE_SYSTEM_TBB 3
#define THRUST_DEVICE_SYSTEM_CPP 4

#define THRUST_NS_QUALIFIER ::thrust
#define THRUST_NAMESPACE_BEGIN namespace thrust {
#define THRUST_NAMESPACE_END }
#endif

#define THRUST_DEVICE_SYSTEM_HIP 5
#define THRUST_DEVICE_SYSTEM_EMULATOR 6

#if !defined(THRUST_HOST_SYSTEM)
#define THRUST_HOST_SYSTEM THRUST_HOST_SYSTEM_CPP
#endif

#if defined(THRUST_DEVICE_SYSTEM)
#if (THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA && !defined(WEFT_BACKEND_CUDA)) || \
    (THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_HIP && !defined(WEFT_BACKEND_HIP))
#error "weft: THRUST_DEVICE_SYSTEM names a GPU that this compiler does not build for. Use nvcc or hipcc"
#endif
#elif defined(WEFT_BACKEND_HIP)
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_HIP
#elif defined(WEFT_BACKEND_EMULATOR)
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_EMULATOR
#else
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_OMP
#endif

// Programs mark their functors whatever compiles them.
#if !defined(WEFT_BACKEND_CUDA) && !defined(WEFT_BACKEND_HIP)
#if !defined(__host__)
#define __host__  // NOLINT(bugprone-reserved-identifier)
#endif
#if !defined(__device__)
#define __device__  // NOLINT(bugprone-reserved-identifier)
#endif
#endif

/// Defined wherever <thrust/...> is weft's.
#define WEFT_THRUST 1

namespace thrust {}

// weft's inline namespaces already keep builds apart, so a wrapped namespace is only another name.
#if defined(THRUST_CUB_WRAPPED_NAMESPACE)
namespace THRUST_CUB_WRAPPED_NAMESPACE {
namespace thrust = ::thrust;
}
#elif defined(THRUST_WRAPPED_NAMESPACE)
namespace THRUST_WRAPPED_NAMESPACE {
namespace thrust = ::thrust;
}
#endif
