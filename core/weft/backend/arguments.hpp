// Checks of arguments, in code that `seq` may also run inside a kernel, where nothing can be thrown.
#pragma once

#include <weft/backend/backend.hpp>
#include <weft/support/numbers.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Throws std::invalid_argument or a kind of it, which also tells `value` if there is one.
template <std::derived_from<std::invalid_argument> Error = std::invalid_argument, class... Value>
  requires(sizeof...(Value) <= 1)
[[noreturn, gnu::cold]] void throw_invalid(const char* call, const char* cause, Value... value) {
  const call_scope scope(call);
  if constexpr (sizeof...(Value) == 0) {
    call_scope::fail<Error>(cause);
  } else {
    call_scope::fail<Error>(cause, " (", value..., ")");
  }
}

template <class... Value>
WEFT_ANYWHERE void refuse_argument(const char* call, const char* cause, [[maybe_unused]] Value... value) {
  if constexpr (config::device_pass) {
    hardware::stop(call, cause);
  } else {
    detail::throw_invalid(call, cause, value...);
  }
}

/// A length from the user, who may have passed a negative number.
class length {
 public:
  template <std::integral I>
  WEFT_ANYWHERE length(I n) : value_(static_cast<std::ptrdiff_t>(detail::as_size(n))) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t checked(const char* call) const {
    if (value_ < 0) refuse_argument(call, "the length is negative", value_);
    return static_cast<std::size_t>(value_);
  }

  /// The same for a number of T, which must also be few enough for a pointer to span them.
  template <class T>
  [[nodiscard]] std::size_t checked_for(const char* call) const {
    if (checked(call) > PTRDIFF_MAX / sizeof(T))
      throw_invalid(call, "the elements take more than 2^63 - 1 bytes; their number", value_);
    return checked(call);
  }

 private:
  std::ptrdiff_t value_;
};

/// As in std's algorithms that end in _n, a negative count means none.
template <std::integral N>
WEFT_ANYWHERE std::size_t count_or_none(N n) {
  return n > 0 ? min(detail::as_size(n), PTRDIFF_MAX) : 0;
}

[[noreturn, gnu::cold]] inline void throw_too_small(const char* call, std::size_t required,
                                                    std::size_t room) {
  const call_scope scope(call);
  throw capacity_error(call_scope::describe("the output holds ", room, " elements, but needs ", required),
                       required);
}

/// Refuses an output with room for fewer than `required` elements.
template <std::unsigned_integral Size>
WEFT_ANYWHERE void require_room(const char* call, Size required, Size room) {
  if (required <= room) return;
  if constexpr (config::device_pass) {
    hardware::stop(call, "the output is too small");
  } else {
    detail::throw_too_small(call, required, room);
  }
}

}  // namespace weft::inline WEFT_ABI::detail
