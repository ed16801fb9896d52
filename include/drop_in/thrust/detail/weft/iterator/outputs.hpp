// The iterators that pass what is written through a function, or drop it.
#pragma once

#include <thrust/detail/weft/iterator/transform.hpp>

namespace thrust {
namespace detail {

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
  using value = std::remove_cvref_t<call_result_t<Read, it_value_t<It>>>;
  using base = transform_output_iterator_proxy<Write, It>;
  static_assert(
      !wd::hides_result_type<Read>,
      "weft: nvcc hides the result type of a __device__ lambda from the host, and this iterator needs it. "
      "Give the lambda a trailing return type, or mark it __host__ __device__");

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
