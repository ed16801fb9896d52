// SYCL's properties of queues and reductions.
#pragma once

#include <weft/support/meta.hpp>

namespace weft::inline WEFT_ABI {

namespace property::queue {
/// Lets the queue's events tell their times.
struct enable_profiling {};
/// Accepted for SYCL's sake: every queue is in order.
struct in_order {};
}  // namespace property::queue

namespace property::reduction {
/// The variable's old value takes no part.
struct initialize_to_identity {};
}  // namespace property::reduction

template <class P>
concept queue_property = detail::one_of<P, property::queue::enable_profiling, property::queue::in_order>;

/// Any number of those. Each converts to a list of itself.
class property_list {
 public:
  template <class... Property>
    requires((queue_property<Property> ||
              std::same_as<Property, property::reduction::initialize_to_identity>) &&
             ...)
  property_list(Property... /*properties*/) : bits_((bit_of<Property> | ... | 0U)) {}

  template <class Property>
  [[nodiscard]] bool has_property() const {
    return (bits_ & bit_of<Property>) != 0;
  }

 private:
  template <class Property>
  static constexpr unsigned bit_of = std::same_as<Property, property::queue::enable_profiling> ? 1
                                     : queue_property<Property>                                ? 2
                                                                                               : 4;
  unsigned bits_;
};

}  // namespace weft::inline WEFT_ABI
