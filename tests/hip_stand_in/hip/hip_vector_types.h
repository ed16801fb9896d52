// Named by rocPRIM's headers; see hip_runtime.h.
#pragma once

template <class T, unsigned N>
struct alignas(sizeof(T) * N) HIP_vector_type {  // NOLINT
  T data[N];
};
