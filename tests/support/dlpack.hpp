// DLPack's structs, from its header if that is installed, and else with the members that the tests use.
#pragma once

#include "data.hpp"

// NOLINTBEGIN(readability-identifier-naming)
#if __has_include(<dlpack/dlpack.h>)
#include <dlpack/dlpack.h>
#else
enum DLDeviceType { kDLCPU = 1, kDLCUDA = 2, kDLOpenCL = 4, kDLROCM = 10 };
enum DLDataTypeCode { kDLInt, kDLUInt, kDLFloat };
struct DLDataType {
  std::uint8_t code, bits;
  std::uint16_t lanes;
};
struct DLTensor {
  void* data;
  struct {
    DLDeviceType device_type;
  } device;
  int ndim;
  DLDataType dtype;
  std::int64_t *shape, *strides;
  std::uint64_t byte_offset;
};
struct DLManagedTensor {
  DLTensor dl_tensor;
};
#endif

#if !defined(DLPACK_MAJOR_VERSION)
struct DLManagedTensorVersioned {
  struct {
    std::uint32_t major, minor;
  } version;
  std::uint64_t flags;
  DLTensor dl_tensor;
};
#endif
// NOLINTEND(readability-identifier-naming)

namespace test {

/// A tensor over the memory of a device_vector.
struct tensor_of {
  std::vector<std::int64_t> shape, strides;
  DLTensor tensor{};

  tensor_of(void* data, std::vector<std::int64_t> sizes, DLDataType type = {kDLUInt, 32, 1},
            std::vector<std::int64_t> steps = {})
      : shape(std::move(sizes)), strides(std::move(steps)) {
    tensor.data = data;
    tensor.device.device_type = weft::config::backend == weft::backend::hip ? kDLROCM
                                : weft::config::has_gpu                     ? kDLCUDA
                                                                            : kDLCPU;
    tensor.ndim = static_cast<int>(shape.size());
    tensor.dtype = type;
    tensor.shape = shape.data();
    tensor.strides = strides.empty() ? nullptr : strides.data();
  }
  tensor_of(const tensor_of&) = delete;
};

}  // namespace test
