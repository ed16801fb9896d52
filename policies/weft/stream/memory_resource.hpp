// The user's stream-ordered memory resource, behind one interface.
#pragma once

#include <weft/backend/backend.hpp>

namespace weft::inline WEFT_ABI {

/// cudaStream_t or hipStream_t; an opaque pointer under the other back ends.
using native_stream = detail::runtime::stream;

namespace detail {

// These three match the interfaces of CCCL 3.0, of CCCL from 3.1 on, and of RMM, in that order.
template <class R>
concept spelled_async = requires(R& r, std::size_t n, native_stream s) {
  r.deallocate_async(r.allocate_async(n, n, s), n, n, s);
};
template <class R>
concept spelled_stream_first =
    requires(R& r, std::size_t n, native_stream s) { r.deallocate(s, r.allocate(s, n, n), n, n); };
template <class R>
concept spelled_stream_last =
    requires(R& r, std::size_t n, native_stream s) { r.deallocate(r.allocate(n, s), n, s); };

template <class R>
concept stream_ordered = spelled_async<R> || spelled_stream_first<R> || spelled_stream_last<R>;

class any_resource : immovable {
 public:
  virtual ~any_resource() = default;

  void* allocate(std::size_t bytes, native_stream s) {
    void* p = nullptr;
    try {
      p = take(bytes, s);
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): thrown below, with the call's name
    }
    if (p == nullptr) throw_out_of_memory(bytes, "the queue's memory resource");
    if (reinterpret_cast<std::uintptr_t>(p) % resource_alignment != 0) {
      deallocate(p, bytes, s);
      call_scope::fail("the queue's memory resource must align to 16 bytes");
    }
    return p;
  }
  virtual void deallocate(void* p, std::size_t bytes, native_stream s) noexcept = 0;

 private:
  virtual void* take(std::size_t bytes, native_stream s) = 0;
};

/// R is a reference if the resource is borrowed.
template <class R>
class resource_of final : public any_resource {
 public:
  explicit resource_of(R resource) : resource_(std::forward<R>(resource)) {}

  // NOLINTNEXTLINE(bugprone-exception-escape): destructors call it, so a resource that throws here is fatal
  void deallocate(void* p, std::size_t bytes, native_stream s) noexcept override {
    if constexpr (spelled_async<R>) {
      resource_.deallocate_async(p, bytes, allocation_alignment, s);
    } else if constexpr (spelled_stream_first<R>) {
      resource_.deallocate(s, p, bytes, allocation_alignment);
    } else {
      resource_.deallocate(p, bytes, s);
    }
  }

 private:
  void* take(std::size_t bytes, native_stream s) override {
    if constexpr (spelled_async<R>) {
      return resource_.allocate_async(bytes, allocation_alignment, s);
    } else if constexpr (spelled_stream_first<R>) {
      return resource_.allocate(s, bytes, allocation_alignment);
    } else {
      return resource_.allocate(bytes, s);
    }
  }

  R resource_;
};

template <class R>
std::unique_ptr<any_resource> erase_resource(R&& resource) {
  if constexpr (std::is_pointer_v<std::remove_reference_t<R>>) {
    if (resource == nullptr)
      throw std::invalid_argument("weft::queue: the memory resource is a null pointer");
    return detail::erase_resource(*resource);
  } else {
    return std::make_unique<resource_of<R>>(std::forward<R>(resource));
  }
}

}  // namespace detail

/// A stream-ordered allocator of device memory, or a pointer to one. It has one of these pairs:
///   allocate(bytes, stream)                   deallocate(p, bytes, stream)
///   allocate(stream, bytes, alignment)        deallocate(stream, p, bytes, alignment)
///   allocate_async(bytes, alignment, stream)  deallocate_async(p, bytes, alignment, stream)
template <class R>
concept memory_resource = detail::stream_ordered<std::remove_pointer_t<std::remove_reference_t<R>>>;

}  // namespace weft::inline WEFT_ABI
