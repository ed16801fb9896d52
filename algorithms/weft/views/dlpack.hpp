// from_dlpack: a view of another library's tensor. It relies only on the names of the DLPack structs'
// members, so it does not include dlpack.h.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/config/floats.hpp>
#include <weft/views/detail/lookup.hpp>

namespace weft::inline WEFT_ABI {
namespace detail::dlpack {

template <class X>
concept tensor = requires(const X& x) { x.data, x.device.device_type, x.dtype.lanes, x.byte_offset; };

template <class X>
concept managed = requires(const X& x) { requires tensor<decltype(x.dl_tensor)>; };

// DLDataTypeCode
enum class kind {
  none = -1,
  signed_int = 0,
  unsigned_int = 1,
  ieee = 2,
  bfloat = 4,
  complex = 5,
  boolean = 6
};

template <class T>
constexpr kind kind_of() {
  if constexpr (std::same_as<T, bool>) {
    return kind::boolean;
  } else if constexpr (std::integral<T>) {
    return std::is_signed_v<T> ? kind::signed_int : kind::unsigned_int;
  } else if constexpr (infinity_bits<T> != 0) {
    return infinity_bits<T> == infinity_bits<::__nv_bfloat16> ? kind::bfloat : kind::ieee;
  } else if constexpr (requires(T z) { requires std::floating_point<decltype(z.imag())>; }) {
    return kind::complex;
  } else {
    return kind::none;
  }
}

inline std::string type_name(int code, std::size_t bits) {
  constexpr std::array names{"int", "uint", "float", "handle", "bfloat", "complex", "bool"};
  if (is_below(code, names.size())) return names[static_cast<std::size_t>(code)] + std::to_string(bits);
  return "type code " + std::to_string(code) + " of " + std::to_string(bits) + " bits";
}

template <class... Value>
void require(bool holds, const char* cause, Value... value) {
  if (!holds) throw_invalid("from_dlpack", cause, value...);
}

inline void require_reachable(int device_type) {
  // DLDeviceType
  enum : int { cpu = 1, cuda = 2, cuda_host = 3, rocm = 10, rocm_host = 11, cuda_managed = 13 };
  constexpr bool emulated = config::backend == backend::emulator;
  if (device_type == cuda) {
    require(emulated || config::backend == backend::cuda,
            "the tensor is on a CUDA device. Compile with nvcc");
  } else if (device_type == rocm) {
    require(emulated || config::backend == backend::hip,
            "the tensor is on a ROCm device. Compile with hipcc");
  } else {
    require(device_type == cpu || device_type == cuda_host || device_type == rocm_host ||
                device_type == cuda_managed,
            "weft cannot reach the tensor's type of device", device_type);
  }
}

/// Maps a row-major index to an offset from the tensor's lowest address. Contiguous dimensions are merged.
struct layout {
  struct dimension {
    std::size_t size;
    std::ptrdiff_t stride;
  };

  std::array<dimension, 8> dimensions{};  // the fastest first
  std::size_t rank = 0;
  std::size_t size = 1;
  std::size_t first = 0;  // the offset of element 0
  std::size_t reach = 1;  // the span from the lowest address to the highest, in elements

  /// Without strides the tensor is compact.
  layout(std::int64_t ndim, const std::int64_t* shape, const std::int64_t* strides) {
    require(ndim >= 0, "the number of dimensions is negative", ndim);
    require(ndim == 0 || shape != nullptr, "the shape is null");
    for (std::int64_t d = 0; d < ndim; ++d) {
      require(shape[d] >= 0, "a dimension is negative", shape[d]);
      if (shape[d] == 0) size = reach = 0;
    }
    for (std::int64_t d = ndim; d-- != 0 && size != 0;) {
      if (shape[d] == 1) continue;
      add({static_cast<std::size_t>(shape[d]),
           strides != nullptr ? strides[d] : static_cast<std::ptrdiff_t>(size)});
    }
  }

  [[nodiscard]] bool compact() const { return rank == 0 || (rank == 1 && dimensions[0].stride == 1); }

  template <class Site, class Table>
  WEFT_ANYWHERE typename Table::reference operator()(Site site, std::size_t i, const Table& table) const {
    std::size_t place = first;
    WEFT_UNROLL
    for (std::size_t d = 0; d < dimensions.size(); ++d) {
      if (d >= rank) break;
      const std::size_t outer = d + 1 == rank ? 0 : i / dimensions[d].size;
      place += (i - outer * dimensions[d].size) * static_cast<std::size_t>(dimensions[d].stride);
      i = outer;
    }
    return table.at(site, place);
  }

  template <class F, class Table>
  void touch(const element_access& at, F& f, const Table& table) const {
    // A footprint has only one stride, and two tensors with several may interleave without overlapping. So
    // such a tensor, or a broadcast one, reports no addresses to the overlap check.
    const auto stride = static_cast<std::size_t>(dimensions[0].stride);
    rank == 0 || (rank == 1 && stride != 0) ? table.touch(at.through(first, max(stride, 1)), f)
                                            : f(footprint{});
  }

 private:
  void add(dimension next) {
    const auto stride = static_cast<std::size_t>(next.stride);
    const std::size_t step = next.stride < 0 ? 0 - stride : stride;
    require(next.size <= unknown_extent / size && step <= (unknown_extent - reach) / (next.size - 1),
            "the tensor spans more than 2^63 - 1 elements");
    size *= next.size;
    reach += step * (next.size - 1);
    if (next.stride < 0) first += step * (next.size - 1);
    dimension& inner = dimensions[max(rank, 1) - 1];
    if (rank != 0 && stride == static_cast<std::size_t>(inner.stride) * inner.size) {
      inner.size *= next.size;
    } else {
      require(rank < dimensions.size(), "more than 8 dimensions have strides of their own");
      dimensions[rank++] = next;
    }
  }
};

/// The tensor's layout, and the memory that it spans.
template <class T, class X>
std::pair<layout, span_view<T, space::unknown>> unpack(const X& x) {
  if constexpr (std::is_pointer_v<X>) {
    require(x != nullptr, "the pointer to the tensor is null");
    return dlpack::unpack<T>(*x);
  } else if constexpr (managed<X>) {
    if constexpr (requires { x.version, x.flags; }) {
      require(x.version.major == 1, "the tensor's major version is not 1", x.version.major);
      require(std::is_const_v<T> || (x.flags & 1U) == 0,
              "the tensor is read-only. Write from_dlpack<const T>");
    }
    return dlpack::unpack<T>(x.dl_tensor);
  } else {
    constexpr int code = static_cast<int>(kind_of<std::remove_const_t<T>>());
    if (x.dtype.code != code || x.dtype.bits != 8 * sizeof(T)) {
      const std::string cause = "the tensor holds " + type_name(x.dtype.code, x.dtype.bits) + ", not " +
                                type_name(code, 8 * sizeof(T));
      throw_invalid("from_dlpack", cause.c_str());
    }
    require(x.dtype.lanes == 1, "the tensor's elements are vectors; their lanes", x.dtype.lanes);
    require_reachable(static_cast<int>(x.device.device_type));
    const layout places(x.ndim, x.shape, x.strides);
    if (places.size == 0) return {places, {nullptr, 0}};
    require(x.data != nullptr, "the tensor has elements, but its data is null");
    void* first = static_cast<std::byte*>(x.data) + x.byte_offset;
    require(reinterpret_cast<std::uintptr_t>(first) % alignof(T) == 0,
            "the data is not aligned for its type; the byte offset", x.byte_offset);
    return {places, {static_cast<T*>(first) - places.first, places.reach}};
  }
}

}  // namespace detail::dlpack

/// A DLTensor, DLManagedTensor or DLManagedTensorVersioned, or a pointer to one.
template <class X>
concept dlpack_tensor =
    detail::dlpack::tensor<std::remove_pointer_t<X>> || detail::dlpack::managed<std::remove_pointer_t<X>>;

/// An integer, bool, float, double, a vendor's half or bfloat16, or a complex number; perhaps const.
template <class T>
concept dlpack_element = detail::dlpack::kind_of<std::remove_const_t<T>>() != detail::dlpack::kind::none;

struct strided_t {};
inline constexpr strided_t strided{};

/// The elements of a compact row-major tensor, where they lie. It borrows: the deleter is never called.
/// Throws std::invalid_argument if the tensor has another type or layout, is on a device that this back end
/// cannot reach, or is read-only while T is not const.
template <dlpack_element T, dlpack_tensor Tensor>
auto from_dlpack(const Tensor& tensor) {
  const auto [places, memory] = detail::dlpack::unpack<T>(tensor);
  detail::dlpack::require(
      places.compact(),
      "the tensor is not compact and row-major. Write from_dlpack<T>(tensor, weft::strided)");
  return memory;
}

/// The same for any strides, in row-major order. Elements that share an address must not be written.
template <dlpack_element T, dlpack_tensor Tensor>
auto from_dlpack(const Tensor& tensor, strided_t /*tag*/) {
  const auto [places, memory] = detail::dlpack::unpack<T>(tensor);
  return detail::tabulated(places.size, places, memory);
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
