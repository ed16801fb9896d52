// Makes nvcc refuse a kernel that uses a Thrust or libcu++ iterator with a host-only callable.
//
// Those libraries turn nvcc's check off where an iterator calls its callable, so nvcc would silently drop the
// call. This file repeats the call in device code, as support/device_operation.hpp does for operators. Their
// adaptors and proxies all take the callables as their first template arguments.
#pragma once

#include <weft/memory/thrust_iterators.hpp>
#include <weft/support/device_operation.hpp>

namespace weft::inline WEFT_ABI::detail {

enum class adaptor_kind {
  none,
  thrusts_transform,  // <F, It, Reference, Value>, whose F takes a copy of the element
  transform,          // <F, It...>
  input_output,       // <InputF, OutputF, It>
  output,             // <F, It>
  tabulate,           // <F, Index>
  tuple,              // of a zip's iterators, or of their references
};

template <template <class...> class Template>
constexpr bool name_has(std::string_view part) {
  return std::string_view(__PRETTY_FUNCTION__).find(part) != std::string_view::npos;
}

template <template <class...> class Template>
constexpr adaptor_kind adaptor_named() {
  constexpr auto has = name_has<Template>;
  const bool of_thrust = has("thrust::");
  if (!of_thrust && !has("cuda::")) return adaptor_kind::none;
  if (has("transform_iterator")) return of_thrust ? adaptor_kind::thrusts_transform : adaptor_kind::transform;
  if (has("transform_input_output")) return adaptor_kind::input_output;
  if (has("transform_output")) return adaptor_kind::output;
  if (has("tabulate")) return adaptor_kind::tabulate;
  return has("::tuple") ? adaptor_kind::tuple : adaptor_kind::none;
}

template <class T>
inline constexpr adaptor_kind adaptor_of = adaptor_kind::none;
template <template <class...> class Template, class... Part>
inline constexpr adaptor_kind adaptor_of<Template<Part...>> = detail::adaptor_named<Template>();

template <std::size_t I, class... Part>
using part_t = std::tuple_element_t<I, std::tuple<Part...>>;

/// Checks the calls that dereferencing an It makes, including those of the iterators that it wraps.
template <class It>
struct dereference {
  WEFT_DEVICE_INLINE static void require() {}
};

template <template <class...> class Template, class First, class... Other>
  requires std::input_or_output_iterator<Template<First, Other...>> ||
           (adaptor_of<Template<First, Other...>> == adaptor_kind::tuple)
struct dereference<Template<First, Other...>> {
  WEFT_DEVICE_INLINE static void require() {
    constexpr adaptor_kind kind = adaptor_of<Template<First, Other...>>;
    if constexpr (kind == adaptor_kind::thrusts_transform) {
      detail::require_call<First, const std::iter_value_t<part_t<0, Other...>>&>();
    } else if constexpr (kind == adaptor_kind::transform) {
      detail::require_call<First, std::iter_reference_t<Other>...>();
    } else if constexpr (kind == adaptor_kind::input_output) {
      detail::require_call<First, std::iter_reference_t<part_t<1, Other...>>>();
    }
    dereference<First>::require();
    (dereference<Other>::require(), ...);
  }
};

template <class F, class It, class X>
WEFT_DEVICE_INLINE void require_written_through() {
  detail::require_call<F, X>();
  if constexpr (std::is_invocable_v<F&, X>) {
    detail::require_on_device(
        operation<assignment, std::iter_reference_t<It>, std::invoke_result_t<F&, X>>{});
  }
}

template <template <class...> class Template, class... Part>
  requires(adaptor_of<Template<Part...>> != adaptor_kind::none)
struct proxy_assignment<Template<Part...>> {
  template <class X>
  WEFT_DEVICE_INLINE static void require() {
    constexpr adaptor_kind kind = adaptor_of<Template<Part...>>;
    if constexpr (kind == adaptor_kind::output) {
      detail::require_written_through<part_t<0, Part...>, part_t<1, Part...>, X>();
    } else if constexpr (kind == adaptor_kind::input_output) {
      detail::require_written_through<part_t<1, Part...>, part_t<2, Part...>, X>();
    } else if constexpr (kind == adaptor_kind::tabulate) {
      detail::require_call<part_t<0, Part...>, part_t<1, Part...>, X>();
    } else if constexpr (kind == adaptor_kind::tuple) {
      require_members(static_cast<std::remove_cvref_t<X>*>(nullptr));
    }
  }

 private:
  template <template <class...> class Tuple, class... X>
    requires(sizeof...(X) == sizeof...(Part))
  WEFT_DEVICE_INLINE static void require_members(Tuple<X...>* /*assigned*/) {
    (proxy_assignment<std::remove_cvref_t<Part>>::template require<const X&>(), ...);
  }
  WEFT_DEVICE_INLINE static void require_members(const void* /*assigned*/) {}
};

}  // namespace weft::inline WEFT_ABI::detail
