// A tuple that is trivially copyable when its members are, and assigns through when they are references.
#pragma once

#include <compare>
#include <tuple>

#include <weft/support/meta.hpp>

namespace weft::inline WEFT_ABI {

template <class... T>
class tuple;

namespace detail {

template <std::size_t I, class T>
struct tuple_member {
  T value;
};

template <std::size_t I, class T>
struct tuple_member<I, T&> {
  T& value;

  WEFT_ANYWHERE tuple_member(T& target) : value(target) {}
  tuple_member(const tuple_member&) = default;
  // If T is not assignable, this disables the assignment below. A requires-clause there can crash Clang 15.
  using assigned = std::conditional_t<std::is_copy_assignable_v<T>, tuple_member, tuple_member<I, T*>>;
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment,modernize-use-equals-default,misc-unconventional-assign-operator)
  WEFT_ANYWHERE tuple_member& operator=(const assigned& other) {
    value = other.value;
    return *this;
  }
};

template <class Indices, class... T>
struct tuple_members;
template <std::size_t... I, class... T>
struct tuple_members<std::index_sequence<I...>, T...> : tuple_member<I, T>... {};

template <std::size_t I, class T>
T member_type(const tuple_member<I, T>&);

template <class T>
struct owned : std::type_identity<T> {};
template <class... T>
struct owned<tuple<T...>> : std::type_identity<tuple<typename owned<std::remove_cvref_t<T>>::type...>> {};

template <class A, class B>
std::pair<typename owned<std::remove_cvref_t<A>>::type, typename owned<std::remove_cvref_t<B>>::type>
values_of(const std::pair<A, B>*);
template <class... T>
std::tuple<typename owned<std::remove_cvref_t<T>>::type...> values_of(const std::tuple<T...>*);

// range-v3's zip gives proxies that derive from a pair or a tuple of references.
template <template <class...> class Proxy, class... T>
  requires((std::is_reference_v<T> || ...) && !instance_of<Proxy<T...>, std::pair> &&
           !instance_of<Proxy<T...>, std::tuple> && requires(Proxy<T...>* p) { detail::values_of(p); })
struct owned<Proxy<T...>> {
  using type = decltype(detail::values_of(std::declval<Proxy<T...>*>()));
};

/// T with no reference left in it, at any depth of tuple.
template <class T>
using owned_t = typename owned<std::remove_cvref_t<T>>::type;

/// A member of type T can be given the value of a U.
template <class T, class U>
inline constexpr bool takes_value = std::is_assignable_v<T&, const U&> || replaceable<T, U>;

/// At least one T is not a device element, so moving it may differ from copying it.
template <class... T>
inline constexpr bool worth_moving = (!device_element<owned_t<T>> || ...);

}  // namespace detail

template <std::size_t I, detail::instance_of<tuple> Tuple>
WEFT_ANYWHERE decltype(auto) get(Tuple&& t) {
  using T = decltype(detail::member_type<I>(t));
  auto& value = t.detail::template tuple_member<I, T>::value;
  if constexpr (std::is_lvalue_reference_v<Tuple> || std::is_lvalue_reference_v<T>) {
    return value;
  } else {
    return std::move(value);
  }
}

template <class... T>
class tuple : public detail::tuple_members<std::index_sequence_for<T...>, T...> {
  using indices = std::index_sequence_for<T...>;
  using members = detail::tuple_members<indices, T...>;

 public:
  tuple() = default;

  template <class... U>
    requires(sizeof...(U) == sizeof...(T) && sizeof...(U) > 0 &&
             !(std::is_same_v<std::remove_cvref_t<U>, tuple> && ...) && (std::is_convertible_v<U, T> && ...))
  WEFT_ANYWHERE tuple(U&&... values) : members{{static_cast<T>(std::forward<U>(values))}...} {}

  template <class... U>
    requires(sizeof...(U) == sizeof...(T) && (std::is_convertible_v<const U&, T> && ...))
  WEFT_ANYWHERE tuple(const tuple<U...>& other) : tuple(other, indices{}, std::in_place) {}

  /// References to the members of `other`.
  template <class... U>
    requires(sizeof...(U) == sizeof...(T) && !(std::is_convertible_v<const U&, T> && ...) &&
             (std::is_convertible_v<U&, T> && ...))
  WEFT_ANYWHERE tuple(tuple<U...>& other) : tuple(other, indices{}, std::in_place) {}

  template <class... U>
    requires(sizeof...(U) == sizeof...(T) && detail::worth_moving<U...> &&
             ((std::is_convertible_v<U, T> && !std::is_rvalue_reference_v<T>) && ...))
  WEFT_ANYWHERE tuple(tuple<U...>&& other) : tuple(std::move(other), indices{}, std::in_place) {}

  template <class... U>
    requires(sizeof...(U) == sizeof...(T) && (detail::takes_value<T, U> && ...))
  WEFT_ANYWHERE tuple& operator=(const tuple<U...>& other) {
    assign(*this, other, indices{});
    return *this;
  }
  // nvcc 12.0 would take a failed requires-clause here for an error, in any class that holds a tuple.
  // NOLINTBEGIN(modernize-use-constraints)
  template <class... U,
            std::enable_if_t<detail::worth_moving<U...> && (std::is_assignable_v<T&, U> && ...), int> = 0>
  WEFT_ANYWHERE tuple& operator=(tuple<U...>&& other) {
    assign(*this, std::move(other), indices{});
    return *this;
  }

  // NOLINTEND(modernize-use-constraints)

  // A tuple of references is written through even when it is const, as std::indirectly_writable asks.
  // NOLINTBEGIN(misc-unconventional-assign-operator)
  template <class... U>
    requires(sizeof...(U) == sizeof...(T) && (std::is_assignable_v<const T&, const U&> && ...))
  WEFT_ANYWHERE const tuple& operator=(const tuple<U...>& other) const {
    assign(*this, other, indices{});
    return *this;
  }
  template <class... U>
    requires(sizeof...(U) == sizeof...(T) && detail::worth_moving<U...> &&
             (std::is_assignable_v<const T&, U> && ...))
  WEFT_ANYWHERE const tuple& operator=(tuple<U...>&& other) const {
    assign(*this, std::move(other), indices{});
    return *this;
  }
  // NOLINTEND(misc-unconventional-assign-operator)

  template <class... U>
    requires(sizeof...(U) == sizeof...(T))
  WEFT_ANYWHERE bool operator==(const tuple<U...>& other) const {
    return tie(*this, indices{}) == tie(other, indices{});
  }
  template <class... U>
    requires(sizeof...(U) == sizeof...(T))
  WEFT_ANYWHERE auto operator<=>(const tuple<U...>& other) const {
    return tie(*this, indices{}) <=> tie(other, indices{});
  }

 private:
  template <class Other, std::size_t... I>
  WEFT_ANYWHERE tuple(Other&& other, std::index_sequence<I...> /*all*/, std::in_place_t /*tag*/)
      : members{{static_cast<T>(weft::get<I>(static_cast<Other&&>(other)))}...} {}

  template <class Self, class Other, std::size_t... I>
  static WEFT_ANYWHERE void assign(Self& self, Other&& other, std::index_sequence<I...> /*all*/) {
    (detail::assign_to(weft::get<I>(self), weft::get<I>(static_cast<Other&&>(other))), ...);
  }

  template <class Tuple, std::size_t... I>
  static WEFT_ANYWHERE auto tie(const Tuple& t, std::index_sequence<I...> /*all*/) {
    return std::tie(weft::get<I>(t)...);
  }
};

// nvcc 12.0 crashes on the constraints above when T is empty.
template <>
class tuple<> {
 public:
  auto operator<=>(const tuple&) const = default;
};

template <class... T>
WEFT_GUIDE tuple(T...) -> tuple<T...>;

namespace detail {

/// Calls `f(constant<0>{}, ..., constant<N - 1>{})`.
template <std::size_t N, class F>
WEFT_ANYWHERE decltype(auto) with_indices(F&& f) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) -> decltype(auto) {
    return f(constant<I>{}...);
  }(std::make_index_sequence<N>{});
}

template <class... A, class... B>
WEFT_ANYWHERE tuple<A..., B...> concat(const tuple<A...>& a, const tuple<B...>& b) {
  return with_indices<sizeof...(A)>([&](auto... i) {
    return with_indices<sizeof...(B)>(
        [&](auto... j) { return tuple<A..., B...>(weft::get<i.value>(a)..., weft::get<j.value>(b)...); });
  });
}

/// A member of the common reference of two tuples. An rvalue reference becomes a const reference, since both
/// tuples can convert to that.
template <class A, class B, class Common = std::common_reference_t<A, B>>
using common_member_t =
    std::conditional_t<std::is_rvalue_reference_v<Common>, const std::remove_reference_t<Common>&, Common>;

/// The same references as rvalues, at any depth of tuple.
template <class X>
WEFT_ANYWHERE decltype(auto) as_movable(X&& x) {
  if constexpr (std::is_lvalue_reference_v<X>) {
    return static_cast<std::remove_reference_t<X>&&>(x);
  } else if constexpr (!instance_of<X, tuple>) {
    return X(std::forward<X>(x));
  } else {
    return with_indices<std::tuple_size_v<X>>([&](auto... i) {
      return tuple<decltype(detail::as_movable(weft::get<i.value>(static_cast<X&&>(x))))...>(
          detail::as_movable(weft::get<i.value>(static_cast<X&&>(x)))...);
    });
  }
}

}  // namespace detail

// NOLINTBEGIN(performance-noexcept-swap): a member's may throw
/// Swaps what two tuples of references refer to.
template <class... T>
  requires(std::is_swappable_with_v<const T&, const T&> && ...)
WEFT_ANYWHERE void swap(const tuple<T...>& a, const tuple<T...>& b) {
  detail::with_indices<sizeof...(T)>([&](auto... i) {
    using std::swap;
    (swap(weft::get<i.value>(a), weft::get<i.value>(b)), ...);
  });
}
template <class... T>
  requires(std::is_swappable_with_v<const T&, const T&> && ...)
WEFT_ANYWHERE void swap(tuple<T...>& a, tuple<T...>& b) {
  weft::swap(std::as_const(a), std::as_const(b));
}
// NOLINTEND(performance-noexcept-swap)

}  // namespace weft::inline WEFT_ABI

template <class... T, class... U, template <class> class TQual, template <class> class UQual>
  requires(sizeof...(T) == sizeof...(U)) &&
          requires { typename weft::tuple<weft::detail::common_member_t<TQual<T>, UQual<U>>...>; }
struct std::basic_common_reference<weft::tuple<T...>, weft::tuple<U...>, TQual, UQual> {
  using type = weft::tuple<weft::detail::common_member_t<TQual<T>, UQual<U>>...>;
};

template <class... T>
struct std::tuple_size<weft::tuple<T...>> : std::integral_constant<std::size_t, sizeof...(T)> {};

template <std::size_t I, class... T>
struct std::tuple_element<I, weft::tuple<T...>> : std::tuple_element<I, std::tuple<T...>> {};
