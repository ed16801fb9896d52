// What rocPRIM's headers name, but never call for the primitives that weft uses. Nothing here is defined, so
// a call would fail to link.
#pragma once

#include <cstddef>

// NOLINTBEGIN: the names are HIP's and Clang's
template <class T>
T atomicExch(T* at, T value);
template <class T>
T atomicMin(T* at, T value);
template <class T>
T atomicMax(T* at, T value);
template <class T>
T atomicCAS(T* at, T expected, T value);
unsigned atomicInc(unsigned* at, unsigned limit);
constexpr int __HIP_MEMORY_SCOPE_AGENT = 4;
void __threadfence();
void __threadfence_block();
void __threadfence_system();
int __builtin_amdgcn_ds_permute(int index, int value);
int __builtin_amdgcn_readfirstlane(int value);
void __builtin_amdgcn_s_waitcnt(int counts);

enum hipError_t { hipSuccess, hipErrorUnknown };
enum hipMemcpyKind {};
enum hipDeviceAttribute_t { hipDeviceAttributeMultiprocessorCount, hipDeviceAttributeCooperativeLaunch };
using hipDevice_t = int;
using hipStream_t = struct unused_stream*;
struct hipDeviceProp_t {
  int warpSize;
};
hipError_t hipGetDevice(int* device);
hipError_t hipSetDevice(int device);
hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device);
hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device);
hipError_t hipStreamGetDevice(hipStream_t stream, int* device);
hipError_t hipMemcpyWithStream(void* to, const void* from, std::size_t bytes, hipMemcpyKind, hipStream_t);
// NOLINTEND
