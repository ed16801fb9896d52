// transform_iterator, which passes what is read through a function.
#pragma once

#include <thrust/detail/weft/functional.hpp>
#include <thrust/detail/weft/iterator/sources.hpp>
#include <thrust/detail/weft/placeholders.hpp>

#include <weft/support/invoke.hpp>

namespace thrust {
namespace detail {

/// Holds an iterator's function. It is assignable even where the function, such as a lambda, is not.
template <class F>
struct held_function : wd::box<F> {
  WEFT_ANYWHERE held_function()
    requires std::is_default_constructible_v<F>
      : wd::box<F>(F()) {}
  WEFT_ANYWHERE held_function(const F& f) : wd::box<F>(f) {}
};

// In a function for both sides, since elsewhere Clang does not see a __device__ call operator.
template <class F, class... A>
WEFT_FN auto call_result() {
  return std::type_identity<decltype(std::declval<F&>()(std::declval<A>()...))>{};
}
template <class F, class... A>
using call_result_t = typename decltype(call_result<F, A...>())::type;

/// A function that may return its own argument, which would dangle.
template <class F>
concept may_return_argument =
    wd::instance_of<F, identity> || std::same_as<F, standard::identity> || is_placeholder_expression<F>;

/// nvcc hides the result type of a __device__ lambda from the host, which takes it for int. So this stands
/// for the result, until it is converted to whatever type is wanted.
template <class F, class X>
struct unseen_result {
  mutable F f;
  mutable X x;

  template <class T>
  WEFT_FN operator T() const {
    using real = std::remove_cvref_t<call_result_t<F, X&>>;
    static_assert(
        !std::same_as<T, int> || !::weft::config::device_pass || requires { int{std::declval<real>()}; },
        "weft: the host takes this __device__ lambda to return int, which would lose its result. "
        "Give it a trailing return type, or mark it __host__ __device__");
    return f(x);
  }
};

template <class F, class Value>
struct transformed {
  using result = call_result_t<F, Value>;
  using type = std::conditional_t<may_return_argument<F>, std::remove_cvref_t<result>, result>;
};
template <class F, class Value>
  requires wd::hides_result_type<F>
struct transformed<F, Value> : std::type_identity<unseen_result<F, Value>> {};

template <class Reference>
using referred_t =
    std::conditional_t<wd::instance_of<Reference, unseen_result>, int, std::remove_cvref_t<Reference>>;

template <class F, class It, class Reference>
using transformed_t =
    typename std::conditional_t<std::same_as<Reference, use_default>, transformed<F, it_value_t<It>>,
                                std::type_identity<Reference>>::type;

}  // namespace detail

/// Reading gives `f(*it)`.
template <class F, class It, class Reference = use_default, class Value = use_default>
class transform_iterator
    : public iterator_adaptor<
          transform_iterator<F, It, Reference, Value>, It,
          detail::unless_default<Value, detail::referred_t<detail::transformed_t<F, It, Reference>>>,
          use_default, use_default, detail::transformed_t<F, It, Reference>> {
 public:
  transform_iterator() = default;
  WEFT_ANYWHERE transform_iterator(const It& it, F f) : transform_iterator::iterator_adaptor(it), f_(f) {}
  WEFT_ANYWHERE explicit transform_iterator(const It& it) : transform_iterator::iterator_adaptor(it) {}
  template <std::convertible_to<F> OtherF, std::convertible_to<It> OtherIt, class OtherReference,
            class OtherValue>
  WEFT_ANYWHERE transform_iterator(
      const transform_iterator<OtherF, OtherIt, OtherReference, OtherValue>& other)
      : transform_iterator(other.base(), other.functor()) {}

  WEFT_ANYWHERE F functor() const { return *f_; }

 private:
  friend iterator_core_access;

  WEFT_ANYWHERE detail::transformed_t<F, It, Reference> dereference() const {
    if constexpr (detail::wd::instance_of<detail::transformed_t<F, It, Reference>, detail::unseen_result>) {
      return {*f_, *this->base()};
    } else if constexpr (std::is_lvalue_reference_v<detail::it_reference_t<It>> &&
                         requires { (*f_)(*this->base()); }) {
      return (*f_)(*this->base());
    } else {
      detail::it_value_t<It> value = *this->base();
      return (*f_)(std::move(value));
    }
  }

  detail::held_function<F> f_;
};

template <class F, class It>
WEFT_GUIDE transform_iterator(It, F) -> transform_iterator<F, It>;

template <class F, class It>
WEFT_ANYWHERE transform_iterator<F, It> make_transform_iterator(It it, F f) {
  return {it, f};
}

}  // namespace thrust
