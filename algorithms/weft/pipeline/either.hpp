// An element of one of two types, on its way to an output. A common type would change some values, such as -1
// beside an unsigned, so each keeps its own type until it is assigned.
#pragma once

#include <weft/support/numbers.hpp>
#include <weft/support/tuple.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class A, class B>
class either {
 public:
  template <std::same_as<A> X>
  WEFT_ANYWHERE either(const X& x) : a_(x), is_b_(false) {}
  template <std::same_as<B> X>
  WEFT_ANYWHERE either(const X& x) : b_(x), is_b_(true) {}

  template <class T>
    requires std::is_convertible_v<const A&, T> && std::is_convertible_v<const B&, T>
  WEFT_ANYWHERE operator T() const {
    return is_b_ ? static_cast<T>(b_) : static_cast<T>(a_);
  }

  template <class Target>
  WEFT_ANYWHERE void assign_itself(Target&& target) const {
    is_b_ ? put(std::forward<Target>(target), b_) : put(std::forward<Target>(target), a_);
  }

 private:
  template <class Target, class X>
  static WEFT_ANYWHERE void put(Target&& target, const X& x) {
    if constexpr (number<std::remove_reference_t<Target>> && number<X>) {
      target = detail::convert<std::remove_reference_t<Target>>(x);
    } else {
      detail::assign_to(std::forward<Target>(target), x);
    }
  }

  union {
    A a_;
    B b_;
  };
  bool is_b_;
};

template <class A, class B>
struct either_of : std::conditional<std::same_as<A, B>, A, either<A, B>> {};

/// Tuples are paired member by member, so that each member still goes to its own branch of a zip.
template <class... A, class... B>
  requires(sizeof...(A) == sizeof...(B))
struct either_of<tuple<A...>, tuple<B...>> {
  using type = tuple<typename either_of<A, B>::type...>;
};

/// The type in which a pass hands Out values of two types: Out's own if both convert to it. Otherwise two
/// numbers keep their types in an `either`, and anything else becomes a Usual.
template <class Out, class Usual, class Other, class Own = typename Out::value_type>
using written_t =
    typename std::conditional_t<converts_to<const Usual&, Own> && converts_to<const Other&, Own>,
                                std::type_identity<Own>,
                                std::conditional_t<number<Usual> && number<Other>, either_of<Usual, Other>,
                                                   std::type_identity<Usual>>>::type;

}  // namespace weft::inline WEFT_ABI::detail
