// mr::polymorphic_adaptor_resource.
#pragma once
#if !defined(WEFT_THRUST_SHOW_WARNINGS)
#pragma GCC system_header
#endif

#include <cstddef>

#include <thrust/detail/weft/resources.hpp>

namespace thrust::mr {

/// Passes every call on to a resource that is chosen at run time and outlives it.
template <class Pointer>
class polymorphic_adaptor_resource final : public memory_resource<Pointer> {
 public:
  polymorphic_adaptor_resource(memory_resource<Pointer>* upstream) : upstream_(upstream) {}

  Pointer do_allocate(std::size_t bytes, std::size_t alignment = THRUST_MR_DEFAULT_ALIGNMENT) override {
    return upstream_->allocate(bytes, alignment);
  }
  void do_deallocate(Pointer p, std::size_t bytes,
                     std::size_t alignment = THRUST_MR_DEFAULT_ALIGNMENT) override {
    upstream_->deallocate(p, bytes, alignment);
  }
  bool do_is_equal(const memory_resource<Pointer>& other) const noexcept override {
    return upstream_->is_equal(other);
  }

 private:
  memory_resource<Pointer>* upstream_;
};

}  // namespace thrust::mr
