// Traits that recognise policies and the standard function objects, and that combine other traits.
#pragma once
#if !defined(WEFT_THRUST_SHOW_WARNINGS)
#pragma GCC system_header
#endif

#include <functional>
#include <type_traits>

#include <thrust/detail/weft/functional.hpp>
#include <thrust/detail/weft/systems.hpp>

namespace thrust {
namespace detail {

template <class Derived>
void accept_policy(const execution_policy_base<Derived>*);

template <class T>
concept policy_class = requires(std::add_pointer_t<T> p) { detail::accept_policy(p); } && std::is_class_v<T>;

}  // namespace detail

using detail::standard::conjunction;
using detail::standard::conjunction_v;
using detail::standard::disjunction;
using detail::standard::disjunction_v;
using detail::standard::negation;
using detail::standard::negation_v;

template <class T>
inline constexpr bool is_execution_policy_v = detail::policy_class<T>;
template <class T>
using is_execution_policy = integral_constant<bool, is_execution_policy_v<T>>;

template <class F>
inline constexpr bool is_operator_less_function_object_v =
    detail::wd::instance_of<F, less> || detail::wd::instance_of<F, std::less>;
template <class F>
using is_operator_less_function_object = integral_constant<bool, is_operator_less_function_object_v<F>>;

template <class F>
inline constexpr bool is_operator_greater_function_object_v =
    detail::wd::instance_of<F, greater> || detail::wd::instance_of<F, std::greater>;
template <class F>
using is_operator_greater_function_object = integral_constant<bool, is_operator_greater_function_object_v<F>>;

template <class F>
inline constexpr bool is_operator_less_or_greater_function_object_v =
    is_operator_less_function_object_v<F> || is_operator_greater_function_object_v<F>;
template <class F>
using is_operator_less_or_greater_function_object =
    integral_constant<bool, is_operator_less_or_greater_function_object_v<F>>;

template <class F>
inline constexpr bool is_operator_plus_function_object_v =
    detail::wd::instance_of<F, plus> || detail::wd::instance_of<F, std::plus>;
template <class F>
using is_operator_plus_function_object = integral_constant<bool, is_operator_plus_function_object_v<F>>;

}  // namespace thrust
