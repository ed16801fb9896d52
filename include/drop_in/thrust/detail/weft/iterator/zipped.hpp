// What a zip_iterator gives, and raw_reference_cast, which takes the proxies out of it.
#pragma once

#include <thrust/detail/weft/reference.hpp>

#include <weft/support/tuple.hpp>

namespace thrust {
namespace detail {

template <class Tuple, std::size_t Size>
concept tuple_of_size = std::tuple_size<Tuple>::value == Size;

/// A tuple that assigns through its members even when it is const or a temporary.
template <class... R>
class tuple_of_iterator_references : public tuple<R...> {
  using members = tuple<R...>;

 public:
  tuple_of_iterator_references() = default;
  WEFT_ANYWHERE explicit tuple_of_iterator_references(R... r) : members(static_cast<R&&>(r)...) {}
  tuple_of_iterator_references(const tuple_of_iterator_references&) = default;
  ~tuple_of_iterator_references() = default;

  // NOLINTBEGIN(misc-unconventional-assign-operator, bugprone-unhandled-self-assignment): they assign through
  WEFT_ANYWHERE const tuple_of_iterator_references& operator=(
      const tuple_of_iterator_references& other) const {
    return assign(other, std::index_sequence_for<R...>{});
  }
  template <tuple_of_size<sizeof...(R)> Tuple>
  WEFT_ANYWHERE const tuple_of_iterator_references& operator=(const Tuple& other) const {
    return assign(other, std::index_sequence_for<R...>{});
  }
  // NOLINTEND(misc-unconventional-assign-operator, bugprone-unhandled-self-assignment)

#if WEFT_THRUST_BESIDE_CUB
  /// libcu++'s tuple converts from no class that derives from one.
  template <class... T>
    requires(sizeof...(T) == sizeof...(R) && (std::is_convertible_v<R&, T> && ...))
  WEFT_ANYWHERE operator tuple<T...>() const {
    auto& own = const_cast<members&>(static_cast<const members&>(*this));
    return wd::with_indices<sizeof...(T)>(
        [&](auto... i) { return tuple<T...>(converted<T>(thrust::get<i.value>(own))...); });
  }
#endif

  // NOLINTNEXTLINE(*-swap, bugprone-exception-escape): may throw
  friend WEFT_ANYWHERE void swap(tuple_of_iterator_references a, tuple_of_iterator_references b) {
    a.swap_members(b, std::index_sequence_for<R...>{});
  }

 private:
  template <class T, class X>
  static WEFT_ANYWHERE T converted(X& x) {
    return x;
  }

  template <class Tuple, std::size_t... I>
  WEFT_ANYWHERE const tuple_of_iterator_references& assign(const Tuple& other,
                                                           std::index_sequence<I...> /*all*/) const {
    auto& own = const_cast<members&>(static_cast<const members&>(*this));
    (static_cast<void>(thrust::get<I>(own) = get<I>(other)), ...);
    return *this;
  }
  template <std::size_t... I>
  WEFT_ANYWHERE void swap_members(members& other, std::index_sequence<I...> /*all*/) {
    using thrust::swap;
    (swap(thrust::get<I>(static_cast<members&>(*this)), thrust::get<I>(other)), ...);
  }
};

template <class R>
concept zipped = wd::instance_of<R, tuple_of_iterator_references>;

template <class R>
struct raw_reference : std::type_identity<R> {};
template <class R>
  requires tagged_proxy<std::remove_cvref_t<R>>
struct raw_reference<R> : std::type_identity<decltype(*(&std::declval<R>()).get())> {};
template <class... R>
struct raw_reference<tuple_of_iterator_references<R...>>
    : std::type_identity<tuple_of_iterator_references<typename raw_reference<R>::type...>> {};

template <class R>
using raw_reference_t = typename raw_reference<R>::type;

}  // namespace detail

/// The plain reference that a proxy stands for. Only code that runs where the element lies may use it.
template <class R>
WEFT_ANYWHERE decltype(auto) raw_reference_cast(R&& r) {
  using plain = std::remove_cvref_t<R>;
  if constexpr (detail::tagged_proxy<plain>) {
    return *(&r).get();
  } else if constexpr (detail::zipped<R>) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return detail::raw_reference_t<plain>(
          thrust::raw_reference_cast(thrust::get<I>(static_cast<R&&>(r)))...);
    }(std::make_index_sequence<std::tuple_size_v<plain>>{});
  } else {
    return static_cast<R&&>(r);
  }
}

namespace detail {

/// `*it`, without proxies.
template <class It>
WEFT_ANYWHERE decltype(auto) element(It&& it) {
  using plain = std::remove_cvref_t<decltype(*it)>;
  if constexpr (tagged_proxy<plain> || zipped<plain>) {
    return thrust::raw_reference_cast(*it);
  } else if constexpr (wd::instance_of<It, ::weft::device_iterator>) {
    return *it.get();
  } else {
    return *it;
  }
}

template <class It>
using element_t = decltype(detail::element(std::declval<It&>()));

}  // namespace detail
}  // namespace thrust

template <class... R>
struct std::tuple_size<thrust::detail::tuple_of_iterator_references<R...>>
    : std::integral_constant<std::size_t, sizeof...(R)> {};
template <std::size_t I, class... R>
struct std::tuple_element<I, thrust::detail::tuple_of_iterator_references<R...>>
    : std::tuple_element<I, std::tuple<R...>> {};

#if WEFT_THRUST_BESIDE_CUB
template <class... R>
struct cuda::std::tuple_size<thrust::detail::tuple_of_iterator_references<R...>>
    : cuda::std::integral_constant<::std::size_t, sizeof...(R)> {};
template <::std::size_t I, class... R>
struct cuda::std::tuple_element<I, thrust::detail::tuple_of_iterator_references<R...>>
    : ::std::tuple_element<I, ::std::tuple<R...>> {};
#endif

template <class... R, class... T, template <class> class RQual, template <class> class TQual>
struct std::basic_common_reference<thrust::detail::tuple_of_iterator_references<R...>, thrust::tuple<T...>,
                                   RQual, TQual> : std::type_identity<thrust::tuple<T...>> {};
template <class... T, class... R, template <class> class TQual, template <class> class RQual>
struct std::basic_common_reference<thrust::tuple<T...>, thrust::detail::tuple_of_iterator_references<R...>,
                                   TQual, RQual> : std::type_identity<thrust::tuple<T...>> {};

template <class... R>
struct weft::detail::owned<thrust::detail::tuple_of_iterator_references<R...>>
    : std::type_identity<thrust::tuple<owned_t<R>...>> {};
