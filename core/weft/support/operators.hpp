// Operators that the standard library lacks, and what weft knows about operators.
#pragma once

#include <functional>
#include <limits>

#include <weft/support/numbers.hpp>

namespace weft::inline WEFT_ABI {

/// The lesser operand; the first where neither is less.
template <class T = void>
struct minimum {
  WEFT_ANYWHERE T operator()(const T& a, const T& b) const { return b < a ? b : a; }
};
template <>
struct minimum<void> {
  template <class A, class B, class Common = std::common_type_t<A, B>>
  WEFT_ANYWHERE Common operator()(const A& a, const B& b) const {
    return minimum<Common>{}(static_cast<Common>(a), static_cast<Common>(b));
  }
};

/// The greater operand; the first where neither is less.
template <class T = void>
struct maximum {
  WEFT_ANYWHERE T operator()(const T& a, const T& b) const { return a < b ? b : a; }
};
template <>
struct maximum<void> {
  template <class A, class B, class Common = std::common_type_t<A, B>>
  WEFT_ANYWHERE Common operator()(const A& a, const B& b) const {
    return maximum<Common>{}(static_cast<Common>(a), static_cast<Common>(b));
  }
};

/// Op combines two T into something that converts to T.
template <class Op, class T>
concept operator_on =
    device_element<T> && requires(Op& op, const T& value) { static_cast<T>(op(value, value)); };

namespace detail {

/// nvcc cannot call the standard operators in a kernel if they return a non-literal type, such as a struct
/// with a WEFT_FN constructor. This returns a WEFT_FN equivalent of those, and any other callable as it is.
template <class F>
WEFT_ANYWHERE F& marked(F& f) {
  return f;  // NOLINT(bugprone-return-const-ref-from-parameter): never given a temporary
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WEFT_MARK_OPERATOR(name, symbol)                                                            \
  template <class T>                                                                                \
  struct marked_##name {                                                                            \
    WEFT_ANYWHERE T operator()(const T& a, const T& b) const { return static_cast<T>(a symbol b); } \
  };                                                                                                \
  template <>                                                                                       \
  struct marked_##name<void> {                                                                      \
    template <class A, class B>                                                                     \
    WEFT_ANYWHERE decltype(auto) operator()(A&& a, B&& b) const {                                   \
      return static_cast<A&&>(a) symbol static_cast<B&&>(b);                                        \
    }                                                                                               \
  };                                                                                                \
  template <class T>                                                                                \
  WEFT_ANYWHERE marked_##name<T> marked(std::name<T>& /*op*/) {                                     \
    return {};                                                                                      \
  }
// NOLINTEND(bugprone-macro-parentheses)
WEFT_MARK_OPERATOR(plus, +)
WEFT_MARK_OPERATOR(minus, -)
WEFT_MARK_OPERATOR(multiplies, *)
WEFT_MARK_OPERATOR(divides, /)
WEFT_MARK_OPERATOR(bit_and, &)
WEFT_MARK_OPERATOR(bit_or, |)
WEFT_MARK_OPERATOR(bit_xor, ^)
#undef WEFT_MARK_OPERATOR

template <class Op, template <class> class Family, class T>
concept operator_of = std::same_as<Op, Family<void>> || std::same_as<Op, Family<T>>;

/// Op is one of the standard operators on a built-in number, so nobody can observe what it is called on.
template <class Op, class T>
concept builtin_operator =
    std::is_arithmetic_v<T> &&
    (operator_of<Op, std::plus, T> || operator_of<Op, std::multiplies, T> || operator_of<Op, minimum, T> ||
     operator_of<Op, maximum, T> || operator_of<Op, std::bit_and, T> || operator_of<Op, std::bit_or, T> ||
     operator_of<Op, std::bit_xor, T>);

/// Op has an identity for T. A floating-point minimum or maximum has none, because of NaN.
template <class Op, class T>
concept has_identity =
    builtin_operator<Op, T> &&
    (std::is_integral_v<T> || !(operator_of<Op, minimum, T> || operator_of<Op, maximum, T>));

template <class Op, class T>
  requires has_identity<Op, T>
WEFT_ANYWHERE T identity_of() {
  if constexpr (operator_of<Op, std::plus, T>) {
    return static_cast<T>(-T{});  // -0.0, because +0.0 + -0.0 loses the sign
  } else if constexpr (operator_of<Op, std::multiplies, T>) {
    return T{1};
  } else if constexpr (operator_of<Op, minimum, T>) {
    return std::numeric_limits<T>::max();
  } else if constexpr (operator_of<Op, maximum, T>) {
    return std::numeric_limits<T>::lowest();
  } else if constexpr (operator_of<Op, std::bit_and, T>) {
    return static_cast<T>(-1);
  } else {
    return T{};
  }
}

}  // namespace detail
}  // namespace weft::inline WEFT_ABI
