// What a callable must be to run in a kernel.
#pragma once

#include <weft/support/invoke.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Gives a readable compile error for a callable that cannot run in a kernel.
template <class F>
struct require_device_callable {
  static_assert(!is_unmarked_lambda<F>,
                "weft: this lambda runs on the GPU, so it needs a mark. Write [] WEFT_FN (...) { ... }");
  static_assert(
      !std::is_pointer_v<F> && !std::is_member_function_pointer_v<F>,
      "weft: a pointer to a function cannot be called on the GPU. Wrap the call in a WEFT_FN lambda");
};
template <template <class...> class Wrapper, class... F>
  requires wrapper<Wrapper<F...>>
struct require_device_callable<Wrapper<F...>> {
  static_assert((std::is_empty_v<require_device_callable<F>> && ...));
};

/// A kernel's body is checked for containers here. An algorithm's callable is checked in on_device::call
/// instead, since weft's wrappers around it may themselves look like containers.
template <class Body>
struct require_kernel_body : require_device_callable<Body>, require_no_container<Body> {};

}  // namespace weft::inline WEFT_ABI::detail
