// SYCL's index spaces, in one to three dimensions. The last dimension varies fastest.
#pragma once

#include <functional>

#include <weft/support/meta.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class Derived, int D>
class coordinates {
  static_assert(D >= 1 && D <= 3, "weft: an index space has one, two or three dimensions");

 public:
  static constexpr int dimensions = D;

  coordinates() = default;
  template <std::integral... I>
    requires(sizeof...(I) == D)
  WEFT_ANYWHERE coordinates(I... values) : at_{static_cast<std::size_t>(values)...} {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t get(int dimension) const { return at_[dimension]; }
  WEFT_ANYWHERE std::size_t operator[](int dimension) const { return at_[dimension]; }
  WEFT_ANYWHERE std::size_t& operator[](int dimension) { return at_[dimension]; }

 private:
  std::size_t at_[D]{};
};

/// In one dimension a position converts to its number.
template <class Derived, int D>
struct as_number {};
template <class Derived>
struct as_number<Derived, 1> {
  WEFT_ANYWHERE operator std::size_t() const { return static_cast<const Derived&>(*this)[0]; }
};

template <class C>
concept coordinate = std::derived_from<C, coordinates<C, C::dimensions>>;

/// The operands of element-wise arithmetic: two ids or ranges of as many dimensions, or one and an integer.
template <class A, class B>
concept operands =
    (coordinate<A> && (std::integral<B> || (coordinate<B> && A::dimensions == B::dimensions))) ||
    (std::integral<A> && coordinate<B>);

/// An id of one dimension converts to a number, whose own operators serve beyond the arithmetic ones. So
/// `i < n && x[i] > 0` is a bool, and does not read x past its end.
template <class A, class B>
concept vector_operands =
    operands<A, B> && !(std::convertible_to<A, std::size_t> && std::convertible_to<B, std::size_t>);

/// An id if either operand is one, and otherwise a range.
template <class A, class B>
using combined_coordinate = std::conditional_t<std::is_convertible_v<const A&, B> && coordinate<B>, B,
                                               std::conditional_t<coordinate<A>, A, B>>;

template <coordinate C>
WEFT_ANYWHERE std::size_t component(const C& x, int dimension) {
  return x[dimension];
}
template <std::integral I>
WEFT_ANYWHERE std::size_t component(I x, int /*dimension*/) {
  return static_cast<std::size_t>(x);
}

template <class A, class B, class Op>
WEFT_ANYWHERE auto elementwise(const A& a, const B& b, Op op) {
  combined_coordinate<A, B> result;
  for (int d = 0; d < result.dimensions; ++d) result[d] = op(component(a, d), component(b, d));
  return result;
}

template <coordinate A, class B>
  requires operands<A, B>
WEFT_ANYWHERE bool operator==(const A& a, const B& b) {
  for (int d = 0; d < A::dimensions; ++d) {
    if (a[d] != component(b, d)) return false;
  }
  return true;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WEFT_COORDINATE_OPERATOR(symbol, takes)                                                     \
  template <class A, class B>                                                                       \
    requires takes<A, B>                                                                            \
  WEFT_ANYWHERE auto operator symbol(const A& a, const B& b) {                                      \
    return elementwise(a, b, [](std::size_t x, std::size_t y) { return std::size_t{x symbol y}; }); \
  }
#define WEFT_COORDINATE_ARITHMETIC(symbol, takes)                                          \
  WEFT_COORDINATE_OPERATOR(symbol, takes)                                                  \
  template <coordinate A, class B>                                                         \
    requires operands<A, B>                                                                \
  WEFT_ANYWHERE A& operator symbol##=(A & a, const B & b) {                                \
    return a = elementwise(a, b, [](std::size_t x, std::size_t y) { return x symbol y; }); \
  }
// NOLINTEND(bugprone-macro-parentheses)
WEFT_COORDINATE_ARITHMETIC(+, operands)
WEFT_COORDINATE_ARITHMETIC(-, operands)
WEFT_COORDINATE_ARITHMETIC(*, operands)
WEFT_COORDINATE_ARITHMETIC(/, operands)
WEFT_COORDINATE_ARITHMETIC(%, operands)
WEFT_COORDINATE_ARITHMETIC(<<, vector_operands)
WEFT_COORDINATE_ARITHMETIC(>>, vector_operands)
WEFT_COORDINATE_ARITHMETIC(&, vector_operands)
WEFT_COORDINATE_ARITHMETIC(|, vector_operands)
WEFT_COORDINATE_ARITHMETIC(^, vector_operands)
WEFT_COORDINATE_OPERATOR(&&, vector_operands)
WEFT_COORDINATE_OPERATOR(||, vector_operands)
WEFT_COORDINATE_OPERATOR(<, vector_operands)
WEFT_COORDINATE_OPERATOR(>, vector_operands)
WEFT_COORDINATE_OPERATOR(<=, vector_operands)
WEFT_COORDINATE_OPERATOR(>=, vector_operands)
#undef WEFT_COORDINATE_ARITHMETIC
#undef WEFT_COORDINATE_OPERATOR

template <coordinate A>
WEFT_ANYWHERE A operator+(const A& a) {
  return a;
}
template <coordinate A>
WEFT_ANYWHERE A operator-(const A& a) {
  return 0 - a;
}
template <coordinate A>
WEFT_ANYWHERE A& operator++(A& a) {
  return a += 1;
}
template <coordinate A>
WEFT_ANYWHERE A& operator--(A& a) {
  return a -= 1;
}
template <coordinate A>
WEFT_ANYWHERE A operator++(A& a, int) {
  return std::exchange(a, a + 1);
}
template <coordinate A>
WEFT_ANYWHERE A operator--(A& a, int) {
  return std::exchange(a, a - 1);
}

}  // namespace detail

template <int D = 1>
class range : public detail::coordinates<range<D>, D> {
 public:
  using detail::coordinates<range, D>::coordinates;

  [[nodiscard]] WEFT_ANYWHERE std::size_t size() const {
    std::size_t product = 1;
    for (int d = 0; d < D; ++d) product *= this->get(d);
    return product;
  }
};
template <std::integral... I>
WEFT_GUIDE range(I...) -> range<sizeof...(I)>;

template <int D = 1>
class id : public detail::coordinates<id<D>, D>, public detail::as_number<id<D>, D> {
 public:
  using detail::coordinates<id, D>::coordinates;

  id() = default;
  WEFT_ANYWHERE id(const range<D>& sizes) {
    for (int d = 0; d < D; ++d) (*this)[d] = sizes[d];
  }
};
template <std::integral... I>
WEFT_GUIDE id(I...) -> id<sizeof...(I)>;

namespace detail {

template <int D>
WEFT_ANYWHERE std::size_t linear(const id<D>& at, const range<D>& space) {
  std::size_t result = 0;
  for (int d = 0; d < D; ++d) result = result * space[d] + at[d];
  return result;
}

/// Turns a linear index into an id. Callers pass the narrowest Number that fits, since division is slow.
template <class Number, int D>
WEFT_ANYWHERE id<D> position(Number number, const range<D>& space) {
  id<D> result;
  for (int d = D - 1; d > 0; --d) {
    result[d] = number % static_cast<Number>(space[d]);
    number /= static_cast<Number>(space[d]);
  }
  result[0] = number;
  return result;
}

}  // namespace detail

/// What a plain parallel_for's body is given. It converts to an id, and in one dimension to a number.
template <int D = 1>
class item : public detail::as_number<item<D>, D> {
 public:
  WEFT_ANYWHERE item(const id<D>& at, const range<D>& space) : id_(at), range_(space) {}

  [[nodiscard]] WEFT_ANYWHERE id<D> get_id() const { return id_; }
  [[nodiscard]] WEFT_ANYWHERE std::size_t get_id(int dimension) const { return id_[dimension]; }
  [[nodiscard]] WEFT_ANYWHERE range<D> get_range() const { return range_; }
  [[nodiscard]] WEFT_ANYWHERE std::size_t get_range(int dimension) const { return range_[dimension]; }
  [[nodiscard]] WEFT_ANYWHERE std::size_t get_linear_id() const { return detail::linear(id_, range_); }
  WEFT_ANYWHERE std::size_t operator[](int dimension) const { return id_[dimension]; }
  WEFT_ANYWHERE operator id<D>() const { return id_; }

 private:
  id<D> id_;
  range<D> range_;
};

/// A global range cut into groups of the local range, which must divide it.
template <int D = 1>
class nd_range {
 public:
  static constexpr int dimensions = D;

  WEFT_ANYWHERE nd_range(const range<D>& global, const range<D>& local) : global_(global), local_(local) {}

  [[nodiscard]] WEFT_ANYWHERE range<D> get_global_range() const { return global_; }
  [[nodiscard]] WEFT_ANYWHERE range<D> get_local_range() const { return local_; }
  [[nodiscard]] WEFT_ANYWHERE range<D> get_group_range() const { return global_ / local_; }

 private:
  range<D> global_, local_;
};

}  // namespace weft::inline WEFT_ABI
