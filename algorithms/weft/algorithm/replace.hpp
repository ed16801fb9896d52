// replace and its kin: one pass, in which the predicate runs once on each element. A range form returns the
// part that it wrote, which in place is all of the range.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/detail/predicates.hpp>
#include <weft/pipeline/either.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class Pred, class Box>
struct replace_where : composite {
  Pred pred;
  Box value;

  template <class Site, class X>
  WEFT_ANYWHERE void operator()(Site site, X&& x) {
    detail::require_at<assignment, X, decltype(std::as_const(*value))>(site);
    if (detail::invoke_r<bool>(site, pred, x)) detail::assign_to(std::forward<X>(x), std::as_const(*value));
  }
};

/// If the new value and the elements are both numbers, the value is converted to their type once, up front.
template <class R, class Policy, class Pred, class T>
WEFT_ANYWHERE auto replace_in(const char* call, const Policy& policy, R& range, const Pred& pred,
                              const T& value) {
  using stored =
      std::conditional_t<std::is_arithmetic_v<value_t<R>> && std::is_arithmetic_v<T>, value_t<R>, T>;
  const auto view = views::all(range);
  const auto count = detail::run_change(call, policy, view.extent() == 0, view.extent(), [&](auto& engine) {
    const replace_where<Pred, box<stored>> replace{{}, pred, box<stored>(static_cast<stored>(value))};
    engine.visit(view, replace, intent::update);
  });
  return detail::part_from<view_t<R>>(detail::start_of<R>(range), count);
}

template <class Pred, class Box>
struct replaced_where : composite {
  Pred pred;
  Box value;

  template <class Site, class X, class T = std::remove_reference_t<decltype(*std::declval<Box>())>>
  WEFT_ANYWHERE T operator()(Site site, X&& x) {
    // A number is loaded before the test, so that a CPU can select it without a branch.
    const std::conditional_t<std::is_arithmetic_v<T>, T, T&> replacement = *value;
    if (detail::invoke_r<bool>(site, pred, x)) return replacement;
    return detail::convert<T>(std::forward<X>(x));
  }
};

template <class Out, class View, class Pred, class T>
WEFT_ANYWHERE auto replaced(const View& view, const Pred& pred, const T& value) {
  using result = written_t<Out, typename View::value_type, T>;
  return views::transform(
      view, replaced_where<Pred, box<result>>{{}, pred, box<result>(detail::convert<result>(value))});
}

}  // namespace detail

template <execution_policy Policy, source R, class Pred, class T, class Proj = std::identity>
  requires output_of<R, T> && detail::predicate_of<Pred, R, Proj>
WEFT_ANYWHERE auto replace_if(const Policy& policy, R&& range, Pred pred, T value, Proj proj = {}) {
  return detail::replace_in<R>("replace_if", policy, range, detail::predicate_is<true>(pred, proj), value);
}

template <execution_policy Policy, iterator It, detail::predicate_at<It> Pred, class T>
WEFT_ANYWHERE auto replace_if(const Policy& policy, It first, It last, Pred pred, T value) {
  return detail::only_if_deferred<Policy>(
      weft::replace_if(policy, detail::range_between("replace_if", first, last), pred, value));
}

template <execution_policy Policy, source In, output_for<In> Out, class Pred, class T,
          class Proj = std::identity>
  requires output_of<Out, T> && detail::predicate_of<Pred, In, Proj>
WEFT_ANYWHERE auto replace_copy_if(const Policy& policy, In&& in, Out&& out, Pred pred, T value,
                                   Proj proj = {}) {
  const auto view =
      detail::replaced<detail::view_t<Out>>(views::all(in), detail::predicate_is<true>(pred, proj), value);
  return detail::write_range<Out>("replace_copy_if", policy, view, out);
}

template <execution_policy Policy, iterator In, iterator Out, detail::predicate_at<In> Pred, class T>
WEFT_ANYWHERE auto replace_copy_if(const Policy& policy, In first, In last, Out out, Pred pred, T value) {
  const auto view = detail::replaced<detail::iterator_view_t<Out>>(
      detail::view_between("replace_copy_if", first, last), detail::predicate_is<true>(pred), value);
  return detail::write_iterator("replace_copy_if", policy, view, out);
}

template <execution_policy Policy, source R, class Old, class T, class Proj = std::identity>
  requires output_of<R, T> && detail::predicate_of<detail::equals<Old>, R, Proj>
WEFT_ANYWHERE auto replace(const Policy& policy, R&& range, Old old, T value, Proj proj = {}) {
  return detail::replace_in<R>("replace", policy, range,
                               detail::predicate_is<true>(detail::equals<Old>{std::move(old)}, proj), value);
}

template <execution_policy Policy, iterator It, class Old, class T>
  requires detail::predicate_at<detail::equals<Old>, It>
WEFT_ANYWHERE auto replace(const Policy& policy, It first, It last, Old old, T value) {
  return detail::only_if_deferred<Policy>(
      weft::replace(policy, detail::range_between("replace", first, last), old, value));
}

template <execution_policy Policy, source In, output_for<In> Out, class Old, class T,
          class Proj = std::identity>
  requires output_of<Out, T> && detail::predicate_of<detail::equals<Old>, In, Proj>
WEFT_ANYWHERE auto replace_copy(const Policy& policy, In&& in, Out&& out, Old old, T value, Proj proj = {}) {
  const auto view = detail::replaced<detail::view_t<Out>>(
      views::all(in), detail::predicate_is<true>(detail::equals<Old>{std::move(old)}, proj), value);
  return detail::write_range<Out>("replace_copy", policy, view, out);
}

template <execution_policy Policy, iterator In, iterator Out, class Old, class T>
  requires detail::predicate_at<detail::equals<Old>, In>
WEFT_ANYWHERE auto replace_copy(const Policy& policy, In first, In last, Out out, Old old, T value) {
  const auto view = detail::replaced<detail::iterator_view_t<Out>>(
      detail::view_between("replace_copy", first, last),
      detail::predicate_is<true>(detail::equals<Old>{std::move(old)}), value);
  return detail::write_iterator("replace_copy", policy, view, out);
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
