// MPI's header, and whether that library can read this back end's device memory.
#pragma once

// Only the C interface is used, and the old C++ one needs a library of its own.
#if !defined(OMPI_SKIP_MPICXX)
#define OMPI_SKIP_MPICXX 1
#endif
#if !defined(MPICH_SKIP_MPICXX)
#define MPICH_SKIP_MPICXX 1
#endif

#include <mpi.h>
#if defined(OPEN_MPI) && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include <weft/support/environment.hpp>

namespace weft::inline WEFT_ABI::detail {

/// What Open MPI or MPICH says of itself, unless WEFT_MPI_GPU_AWARE says otherwise.
inline bool mpi_is_gpu_aware() {
  int aware = 0;
#if defined(WEFT_BACKEND_CUDA) && defined(OMPI_HAVE_MPI_EXT_CUDA)
  aware = MPIX_Query_cuda_support();
#elif defined(WEFT_BACKEND_HIP) && defined(OMPI_HAVE_MPI_EXT_ROCM)
  aware = MPIX_Query_rocm_support();
#elif defined(WEFT_BACKEND_CUDA) && defined(MPIX_GPU_SUPPORT_CUDA)
  MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &aware);
#elif defined(WEFT_BACKEND_HIP) && defined(MPIX_GPU_SUPPORT_HIP)
  MPIX_GPU_query_support(MPIX_GPU_SUPPORT_HIP, &aware);
#endif
  return from_environment("WEFT_MPI_GPU_AWARE", aware != 0 ? 1 : 0) != 0;
}

}  // namespace weft::inline WEFT_ABI::detail
