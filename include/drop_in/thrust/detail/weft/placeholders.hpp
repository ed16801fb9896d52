// placeholders::_1 to _10, and the operators that build function objects out of them.
#pragma once
#if !defined(WEFT_THRUST_SHOW_WARNINGS)
#pragma GCC system_header
#endif

#include <cstddef>
#include <type_traits>
#include <utility>

#include <thrust/detail/weft/vocabulary.hpp>

WEFT_ALLOW_HOST_CALLS_BEGIN
namespace thrust {
namespace detail {

// A namespace of their own, so that the operators hide no others and only expressions find them.
namespace expressions {
template <class Node>
struct expression;
}

template <class F>
inline constexpr bool is_placeholder_expression = false;
template <class Node>
inline constexpr bool is_placeholder_expression<expressions::expression<Node>> = true;
template <class F>
inline constexpr bool is_placeholder_expression<const F> = is_placeholder_expression<F>;

namespace expressions {

template <std::size_t Index>
struct argument {
  template <class First, class... Rest>
    requires(Index <= sizeof...(Rest))
  WEFT_ANYWHERE decltype(auto) operator()([[maybe_unused]] First&& first,
                                          [[maybe_unused]] Rest&&... rest) const {
    if constexpr (Index == 0) {
      return std::forward<First>(first);
    } else {
      return argument<Index - 1>{}(std::forward<Rest>(rest)...);
    }
  }
};

template <class T>
struct constant {
  T value;

  template <class... Args>
  WEFT_ANYWHERE T operator()(Args&&...) const {
    return value;
  }
};

template <class Op, class A>
struct unary {
  A a;

  template <class... Args>
  WEFT_ANYWHERE auto operator()(Args&&... args) const
      -> decltype(Op::apply(std::declval<const A&>()(std::forward<Args>(args)...))) {
    return Op::apply(a(std::forward<Args>(args)...));
  }
};

/// Evaluates both operands, even for && and ||.
template <class Op, class A, class B>
struct binary {
  A a;
  B b;

  template <class... Args>
  WEFT_ANYWHERE auto operator()(Args&&... args) const
      -> decltype(Op::apply(std::declval<const A&>()(std::forward<Args>(args)...),
                            std::declval<const B&>()(std::forward<Args>(args)...))) {
    // NOLINTNEXTLINE(bugprone-use-after-move): each operand sees the arguments as the caller gave them
    return Op::apply(a(std::forward<Args>(args)...), b(std::forward<Args>(args)...));
  }
};

template <class T>
WEFT_ANYWHERE auto node_of(const T& operand) {
  if constexpr (is_placeholder_expression<T>) {
    return operand.node;
  } else {
    return constant<std::decay_t<const T>>{operand};
  }
}

template <class Op, class A, class B>
WEFT_ANYWHERE auto combine(const A& a, const B& b) {
  using node = binary<Op, decltype(expressions::node_of(a)), decltype(expressions::node_of(b))>;
  return expression<node>{{expressions::node_of(a), expressions::node_of(b)}};
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WEFT_THRUST_OPERATION(name, op)                                                                   \
  struct name {                                                                                           \
    template <class A, class B>                                                                           \
    static WEFT_ANYWHERE auto apply(A&& a, B&& b) -> decltype(std::forward<A>(a) op std::forward<B>(b)) { \
      return std::forward<A>(a) op std::forward<B>(b);                                                    \
    }                                                                                                     \
  };

#define WEFT_THRUST_BINARY(name, op)                                       \
  WEFT_THRUST_OPERATION(name, op)                                          \
  template <class A, class B>                                              \
    requires(is_placeholder_expression<A> || is_placeholder_expression<B>) \
  WEFT_ANYWHERE auto operator op(const A& a, const B& b) {                 \
    return expressions::combine<name>(a, b);                               \
  }

// `formula` is the operation on `a`. A postfix operator's extra parameter follows it.
#define WEFT_THRUST_UNARY(name, op, formula, ...)                                     \
  struct name {                                                                       \
    template <class A>                                                                \
    static WEFT_ANYWHERE auto apply(A&& a) -> decltype(formula) {                     \
      return formula;                                                                 \
    }                                                                                 \
  };                                                                                  \
  template <class A>                                                                  \
  WEFT_ANYWHERE auto operator op(const expression<A>& a __VA_OPT__(, ) __VA_ARGS__) { \
    return expression<unary<name, A>>{{a.node}};                                      \
  }
// NOLINTEND(bugprone-macro-parentheses)

WEFT_THRUST_OPERATION(assign, =)

// An argument that is an rvalue may not outlive the call.
template <class R>
using outliving = std::conditional_t<std::is_rvalue_reference_v<R>, std::remove_cvref_t<R>, R>;

template <class Node>
struct expression {
  Node node;

  template <class... Args>
  WEFT_ANYWHERE auto operator()(Args&&... args) const
      -> outliving<decltype(std::declval<const Node&>()(std::forward<Args>(args)...))> {
    return node(std::forward<Args>(args)...);
  }

  /// Builds an assignment. A mutable expression given its own type is copied to instead.
  template <class T>
  WEFT_ANYWHERE auto operator=(const T& source) const {  // NOLINT(misc-unconventional-assign-operator)
    return expressions::combine<assign>(*this, source);
  }
};

WEFT_THRUST_BINARY(add, +)
WEFT_THRUST_BINARY(subtract, -)
WEFT_THRUST_BINARY(multiply, *)
WEFT_THRUST_BINARY(divide, /)
WEFT_THRUST_BINARY(modulo, %)
WEFT_THRUST_BINARY(and_bits, &)
WEFT_THRUST_BINARY(or_bits, |)
WEFT_THRUST_BINARY(xor_bits, ^)
WEFT_THRUST_BINARY(shift_up, <<)
WEFT_THRUST_BINARY(shift_down, >>)

WEFT_THRUST_BINARY(add_assign, +=)
WEFT_THRUST_BINARY(subtract_assign, -=)
WEFT_THRUST_BINARY(multiply_assign, *=)
WEFT_THRUST_BINARY(divide_assign, /=)
WEFT_THRUST_BINARY(modulo_assign, %=)
WEFT_THRUST_BINARY(and_assign, &=)
WEFT_THRUST_BINARY(or_assign, |=)
WEFT_THRUST_BINARY(xor_assign, ^=)
WEFT_THRUST_BINARY(shift_up_assign, <<=)
WEFT_THRUST_BINARY(shift_down_assign, >>=)

WEFT_THRUST_BINARY(same, ==)
WEFT_THRUST_BINARY(different, !=)
WEFT_THRUST_BINARY(below, <)
WEFT_THRUST_BINARY(at_most, <=)
WEFT_THRUST_BINARY(above, >)
WEFT_THRUST_BINARY(at_least, >=)
WEFT_THRUST_BINARY(both, &&)
WEFT_THRUST_BINARY(either, ||)

WEFT_THRUST_UNARY(promote, +, +std::forward<A>(a))
WEFT_THRUST_UNARY(change_sign, -, -std::forward<A>(a))
WEFT_THRUST_UNARY(deny, !, !std::forward<A>(a))
WEFT_THRUST_UNARY(flip_bits, ~, ~std::forward<A>(a))
WEFT_THRUST_UNARY(pre_increment, ++, ++std::forward<A>(a))
WEFT_THRUST_UNARY(pre_decrement, --, --std::forward<A>(a))
WEFT_THRUST_UNARY(post_increment, ++, std::forward<A>(a)++, int)
WEFT_THRUST_UNARY(post_decrement, --, std::forward<A>(a)--, int)

#undef WEFT_THRUST_UNARY
#undef WEFT_THRUST_BINARY
#undef WEFT_THRUST_OPERATION

}  // namespace expressions

template <std::size_t Index>
using placeholder = expressions::expression<expressions::argument<Index>>;

}  // namespace detail

/// `_N` stands for a call's Nth argument, so `a * _1 + _2` is a function of two. Other operands are copied
/// in.
namespace placeholders {

// NOLINTBEGIN(readability-identifier-naming)
WEFT_CONSTANT detail::placeholder<0> _1{};
WEFT_CONSTANT detail::placeholder<1> _2{};
WEFT_CONSTANT detail::placeholder<2> _3{};
WEFT_CONSTANT detail::placeholder<3> _4{};
WEFT_CONSTANT detail::placeholder<4> _5{};
WEFT_CONSTANT detail::placeholder<5> _6{};
WEFT_CONSTANT detail::placeholder<6> _7{};
WEFT_CONSTANT detail::placeholder<7> _8{};
WEFT_CONSTANT detail::placeholder<8> _9{};
WEFT_CONSTANT detail::placeholder<9> _10{};
// NOLINTEND(readability-identifier-naming)

}  // namespace placeholders
}  // namespace thrust
WEFT_ALLOW_HOST_CALLS_END
