// Which compilers are reading this file, and for which processor.
#pragma once

#if defined(__NVCC__) && __CUDACC_VER_MAJOR__ < 12
#error "weft needs CUDA 12.0 or later: this nvcc has no C++20"
#elif defined(__clang__) ? __clang_major__ < 15 : defined(__GNUC__) && __GNUC__ < 11
#error "weft needs GCC 11, Clang 15 or ROCm 5.3, or a later one: this compiler lacks parts of C++20"
#elif (defined(_MSVC_LANG) ? _MSVC_LANG : __cplusplus) < 202002L
#error "weft needs C++20: pass -std=c++20 (nvcc and hipcc default to an older standard)"
#endif

#if defined(__clang__)
#define WEFT_HOST_COMPILER clang
#define WEFT_HOST_VERSION __clang_major__, __clang_minor__, __clang_patchlevel__
#elif defined(_MSC_VER)
#define WEFT_HOST_COMPILER msvc
#define WEFT_HOST_VERSION _MSC_VER / 100, _MSC_VER % 100, _MSC_FULL_VER % 100000
#elif defined(__GNUC__)
#define WEFT_HOST_COMPILER gcc
#define WEFT_HOST_VERSION __GNUC__, __GNUC_MINOR__, __GNUC_PATCHLEVEL__
#else
#define WEFT_HOST_COMPILER unknown
#define WEFT_HOST_VERSION 0, 0, 0
#endif

#if defined(__NVCC__) && defined(__CUDACC__)
#define WEFT_COMPILER_NVCC 1
#define WEFT_DEVICE_COMPILER nvcc
#define WEFT_DEVICE_VERSION __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__, __CUDACC_VER_BUILD__
#elif defined(__clang__) && defined(__HIP__)
#define WEFT_COMPILER_HIP_CLANG 1
#define WEFT_DEVICE_COMPILER hip_clang
#define WEFT_DEVICE_VERSION WEFT_HOST_VERSION
#elif defined(__clang__) && defined(__CUDA__)
#define WEFT_COMPILER_CLANG_CUDA 1
#define WEFT_DEVICE_COMPILER clang_cuda
#define WEFT_DEVICE_VERSION WEFT_HOST_VERSION
#else
#define WEFT_DEVICE_COMPILER none
#define WEFT_DEVICE_VERSION 0, 0, 0
#endif

#if defined(WEFT_COMPILER_NVCC) && \
    !(defined(__CUDACC_EXTENDED_LAMBDA__) && defined(__CUDACC_RELAXED_CONSTEXPR__))
#error "weft needs nvcc's --extended-lambda and --expt-relaxed-constexpr; the CMake target adds them"
#endif

#if defined(__HIP_DEVICE_COMPILE__)
#define WEFT_DEVICE_PASS 1
#define WEFT_ARCHITECTURE amd
#define WEFT_SM 0
#elif defined(__CUDA_ARCH__)
#define WEFT_DEVICE_PASS 1
#define WEFT_ARCHITECTURE nvidia
#define WEFT_SM (__CUDA_ARCH__ / 10)
#else
#define WEFT_DEVICE_PASS 0
#define WEFT_SM 0
#if defined(__x86_64__) || defined(_M_X64)
#define WEFT_ARCHITECTURE x86_64
#elif defined(__aarch64__) || defined(_M_ARM64)
#define WEFT_ARCHITECTURE arm64
#else
#define WEFT_ARCHITECTURE unknown
#endif
#endif

#if defined(_OPENMP)
#define WEFT_OPENMP 1
#else
#define WEFT_OPENMP 0
#endif

#if defined(__SANITIZE_ADDRESS__)
#define WEFT_ADDRESS_SANITIZER 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define WEFT_ADDRESS_SANITIZER 1
#endif
#endif

#if defined(WEFT_COMPILER_HIP_CLANG)
#define WEFT_BACKEND_HIP 1
#define WEFT_BACKEND_NAME hip
#define WEFT_BACKEND_TAG hip
// The host pass serves GPUs of both warp widths. It is given 64, under which all kernels parse, and no host
// code depends on it. From Clang 22 on, a device pass can tell its width only from the GPU's family.
#if !WEFT_DEVICE_PASS
#define WEFT_WARP_SIZE 64
#elif defined(__GFX6__) || defined(__GFX7__) || defined(__GFX8__) || defined(__GFX9__)
#define WEFT_WARP_SIZE 64
#elif defined(__AMDGCN_WAVEFRONT_SIZE)
#define WEFT_WARP_SIZE __AMDGCN_WAVEFRONT_SIZE
#elif defined(__GFX10__) || defined(__GFX11__) || defined(__GFX12__)
#define WEFT_WARP_SIZE 32
#define WEFT_WARP_SIZE_IS_DEFAULT 1  // -mwavefrontsize64 changes the width, and no macro shows that
#else
#error "weft does not know the warp width of this AMD target. Name a GPU of gfx6 to gfx12 in --offload-arch"
#endif
#elif defined(WEFT_COMPILER_NVCC) || defined(WEFT_COMPILER_CLANG_CUDA)
#define WEFT_BACKEND_CUDA 1
#define WEFT_BACKEND_NAME cuda
#define WEFT_BACKEND_TAG cuda
#define WEFT_WARP_SIZE 32
#elif defined(WEFT_EMULATE)
#if WEFT_EMULATE != 32 && WEFT_EMULATE != 64
#error "WEFT_EMULATE is the emulator's warp width: pass -DWEFT_EMULATE=32 or -DWEFT_EMULATE=64"
#endif
#define WEFT_BACKEND_EMULATOR 1
#define WEFT_BACKEND_NAME emulator
#define WEFT_BACKEND_TAG WEFT_JOIN(emulator, WEFT_EMULATE)
#define WEFT_WARP_SIZE WEFT_EMULATE
#else
#define WEFT_BACKEND_CPU 1
#define WEFT_BACKEND_NAME cpu
#define WEFT_BACKEND_TAG cpu
#define WEFT_WARP_SIZE 1
#endif

#if !defined(WEFT_PRIMITIVES)
#define WEFT_PRIMITIVES vendor
#endif

#define WEFT_JOIN_EXPANDED(a, b) a##_##b
#define WEFT_JOIN(a, b) WEFT_JOIN_EXPANDED(a, b)
#define WEFT_QUOTE_EXPANDED(...) #__VA_ARGS__
#define WEFT_QUOTE(...) WEFT_QUOTE_EXPANDED(__VA_ARGS__)

/// The inline namespace: files built for different back ends share no symbol, so they link together.
#define WEFT_ABI WEFT_JOIN(WEFT_BACKEND_TAG, WEFT_PRIMITIVES)

namespace weft::inline WEFT_ABI {

enum class host_compiler { unknown, gcc, clang, msvc };
enum class device_compiler { none, nvcc, clang_cuda, hip_clang };
enum class architecture { unknown, x86_64, arm64, nvidia, amd };
enum class backend { cpu, emulator, cuda, hip };

/// Whose thread, warp and block primitives run: the vendor's library where it has one, or weft's own.
enum class primitives { vendor, portable };

struct compiler_version {
  int major_number, minor_number, patch_number;

  [[nodiscard]] constexpr bool at_least(int major_wanted, int minor_wanted = 0) const {
    return major_number != major_wanted ? major_number > major_wanted : minor_number >= minor_wanted;
  }
};

/// Facts about this compilation. A GPU compiler reads a file once for the host and once for each device
/// architecture; the last four differ between those passes, so no type that both see may depend on them.
namespace config {
inline constexpr auto host = host_compiler::WEFT_HOST_COMPILER;
inline constexpr compiler_version host_version{WEFT_HOST_VERSION};
inline constexpr auto device = device_compiler::WEFT_DEVICE_COMPILER;
inline constexpr compiler_version device_version{WEFT_DEVICE_VERSION};
inline constexpr auto backend = weft::backend::WEFT_BACKEND_NAME;
inline constexpr const char* backend_name = WEFT_QUOTE(WEFT_BACKEND_NAME);
inline constexpr bool has_gpu = backend != weft::backend::cpu;
inline constexpr auto primitives = weft::primitives::WEFT_PRIMITIVES;
inline constexpr bool openmp = WEFT_OPENMP != 0;

inline constexpr bool device_pass = WEFT_DEVICE_PASS != 0;
inline constexpr auto architecture = weft::architecture::WEFT_ARCHITECTURE;
inline constexpr int sm = WEFT_SM;  ///< 90 in the pass for sm_90; 0 in any pass not for an NVIDIA GPU
inline constexpr int warp_size = WEFT_WARP_SIZE;
}  // namespace config

}  // namespace weft::inline WEFT_ABI
