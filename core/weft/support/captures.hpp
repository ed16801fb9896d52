// Refuses a callable that would bring a container into a kernel.
#pragma once

#include <type_traits>

#include <weft/config/annotations.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Guesses that F has a member that owns memory, since neither copying nor destroying it is trivial. A class
/// that merely defines those two itself is accepted: unlike a lambda it is assignable, and unlike a class
/// with a container it does not pair a noexcept move with a throwing copy.
template <class F>
concept holds_container =
    std::is_class_v<F> && !std::is_trivially_destructible_v<F> &&
    !std::is_trivially_copy_constructible_v<F> &&
    (std::is_aggregate_v<F> || !std::is_copy_assignable_v<F> ||
     (std::is_nothrow_move_constructible_v<F> && !std::is_nothrow_copy_constructible_v<F>));

template <class F>
struct require_no_container {
  static_assert(!sees_captures || !holds_container<F>,
                "weft: this callable holds a container, such as a device_vector or a std::vector, which a "
                "kernel can neither copy nor index. Give it a device_vector's data() instead. If it holds "
                "none, default the destructors of what it does hold");
};

}  // namespace weft::inline WEFT_ABI::detail
