// The iterators that pass what is read, or what is written, through a function.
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

template <class F, class Value>
struct transformed {
  static_assert(!wd::hides_result_type<F>,
                "weft: nvcc hides the result type of a __device__ lambda from the host, and this iterator "
                "needs it. Give the lambda a trailing return type, or mark it __host__ __device__");
  using result = call_result_t<F, Value>;
  using type = std::conditional_t<may_return_argument<F>, std::remove_cvref_t<result>, result>;
};

template <class F, class It, class Reference>
using transformed_t =
    typename std::conditional_t<std::same_as<Reference, use_default>, transformed<F, it_value_t<It>>,
                                std::type_identity<Reference>>::type;

// NOLINTBEGIN(misc-unconventional-assign-operator): these stand for references

/// What an assignment to it would store is lost.
struct any_assign {
  any_assign() = default;
  template <class T>
  WEFT_ANYWHERE any_assign(const T& /*value*/) {}
  template <class T>
  WEFT_ANYWHERE const any_assign& operator=(const T& /*value*/) const {
    return *this;
  }
};

template <class F, class Out>
struct transform_output_iterator_proxy {
  Out out;
  mutable F f;

  template <class T>
  WEFT_ANYWHERE const transform_output_iterator_proxy& operator=(const T& value) const {
    Out at = out;
    *at = f(value);
    return *this;
  }
};

template <class Read, class Write, class It>
struct transform_input_output_iterator_proxy : transform_output_iterator_proxy<Write, It> {
  using value = std::remove_cvref_t<typename transformed<Read, it_value_t<It>>::type>;
  using base = transform_output_iterator_proxy<Write, It>;

  WEFT_ANYWHERE transform_input_output_iterator_proxy(const It& it, const Read& reading, const Write& writing)
      : base{it, writing}, read(reading) {}
  transform_input_output_iterator_proxy(const transform_input_output_iterator_proxy&) = default;

  WEFT_ANYWHERE operator value() const { return read(it_value_t<It>(*this->out)); }

  template <class T>
  WEFT_ANYWHERE const transform_input_output_iterator_proxy& operator=(const T& x) const {
    base::operator=(x);
    return *this;
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): assigns through
  WEFT_ANYWHERE const transform_input_output_iterator_proxy& operator=(
      const transform_input_output_iterator_proxy& other) const {
    return *this = other.operator value();
  }

  mutable Read read;
};

template <class F, class Difference>
struct tabulate_output_iterator_proxy {
  Difference position;
  mutable F f;

  template <class T>
  WEFT_ANYWHERE const tabulate_output_iterator_proxy& operator=(const T& value) const {
    f(position, value);
    return *this;
  }
};

// NOLINTEND(misc-unconventional-assign-operator)

}  // namespace detail

/// Reading gives `f(*it)`.
template <class F, class It, class Reference = use_default, class Value = use_default>
class transform_iterator
    : public iterator_adaptor<
          transform_iterator<F, It, Reference, Value>, It,
          detail::unless_default<Value, std::remove_cvref_t<detail::transformed_t<F, It, Reference>>>,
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
    if constexpr (std::is_lvalue_reference_v<detail::it_reference_t<It>> &&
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

/// Writing x does `*out = f(x)`.
template <class F, class Out>
class transform_output_iterator
    : public iterator_adaptor<transform_output_iterator<F, Out>, Out, use_default, use_default, use_default,
                              detail::transform_output_iterator_proxy<F, Out>> {
 public:
  transform_output_iterator() = default;
  WEFT_ANYWHERE transform_output_iterator(const Out& out, F f)
      : transform_output_iterator::iterator_adaptor(out), f_(f) {}

 private:
  friend iterator_core_access;

  WEFT_ANYWHERE detail::transform_output_iterator_proxy<F, Out> dereference() const {
    return {this->base(), *f_};
  }

  detail::held_function<F> f_;
};

template <class F, class Out>
WEFT_ANYWHERE transform_output_iterator<F, Out> make_transform_output_iterator(Out out, F f) {
  return {out, f};
}

/// Reading gives `read(*it)`, and writing x does `*it = write(x)`.
template <class Read, class Write, class It>
class transform_input_output_iterator
    : public iterator_adaptor<transform_input_output_iterator<Read, Write, It>, It,
                              typename detail::transform_input_output_iterator_proxy<Read, Write, It>::value,
                              use_default, use_default,
                              detail::transform_input_output_iterator_proxy<Read, Write, It>> {
 public:
  transform_input_output_iterator() = default;
  WEFT_ANYWHERE transform_input_output_iterator(const It& it, Read read, Write write)
      : transform_input_output_iterator::iterator_adaptor(it), read_(read), write_(write) {}

 private:
  friend iterator_core_access;

  WEFT_ANYWHERE detail::transform_input_output_iterator_proxy<Read, Write, It> dereference() const {
    return {this->base(), *read_, *write_};
  }

  detail::held_function<Read> read_;
  detail::held_function<Write> write_;
};

template <class Read, class Write, class It>
WEFT_ANYWHERE transform_input_output_iterator<Read, Write, It> make_transform_input_output_iterator(
    It it, Read read, Write write) {
  return {it, read, write};
}

/// Writing x at position i calls `f(i, x)`.
template <class F, class System = use_default, class Difference = std::ptrdiff_t>
class tabulate_output_iterator
    : public iterator_adaptor<tabulate_output_iterator<F, System, Difference>, counting_iterator<Difference>,
                              void, System, use_default,
                              detail::tabulate_output_iterator_proxy<F, Difference>> {
 public:
  tabulate_output_iterator() = default;
  WEFT_ANYWHERE tabulate_output_iterator(F f) : f_(f) {}

 private:
  friend iterator_core_access;

  WEFT_ANYWHERE detail::tabulate_output_iterator_proxy<F, Difference> dereference() const {
    return {*this->base(), *f_};
  }

  detail::held_function<F> f_;
};

template <class F>
WEFT_ANYWHERE tabulate_output_iterator<F> make_tabulate_output_iterator(F f) {
  return {f};
}

/// Takes any value, and only counts.
template <class System = use_default>
class discard_iterator
    : public iterator_adaptor<discard_iterator<System>, counting_iterator<std::ptrdiff_t>, detail::any_assign,
                              System, use_default, detail::any_assign> {
 public:
  WEFT_ANYWHERE discard_iterator(std::ptrdiff_t position = 0)
      : discard_iterator::iterator_adaptor(counting_iterator<std::ptrdiff_t>(position)) {}

 private:
  friend iterator_core_access;

  WEFT_ANYWHERE detail::any_assign dereference() const { return {}; }
};

WEFT_ANYWHERE discard_iterator<> make_discard_iterator(std::ptrdiff_t position = 0) { return {position}; }

}  // namespace thrust
