// find and its kin, all_of, any_of and none_of. They stop early, but may test elements past the first match.
// A range form of find returns an iterator, or for a range without positions a std::optional of the element.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/detail/searching.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class Pred>
struct first_where : one_pass {
  Pred pred;

  template <class Engine, class Table>
  WEFT_ANYWHERE found_slot operator()(Engine& engine, const Table& table) const {
    return detail::first_slot(engine, views::transform(table, pred));
  }
};

template <class Pred>
WEFT_ANYWHERE first_where<Pred> where_true(const Pred& pred) {
  return {{}, pred};
}

/// A range without positions is folded up to its first match, so that it need not be stored.
template <class R, class Policy, class Pred>
WEFT_ANYWHERE auto find_in(const char* call, const Policy& policy, R& range, const Pred& pred) {
  if constexpr (has_positions<R>) {
    return detail::locate_in<R>(call, policy, range, detail::where_true(pred));
  } else {
    const auto finds = detail::until<keep_all>(views::filter(range, pred));
    return detail::finished_by(detail::run_sink(call, policy, finds, front_sink<value_t<R>>{}),
                               to_optional{});
  }
}

}  // namespace detail

/// Defines both forms of `name`, which finds the first element for which `pred` gives `sought`.
#define WEFT_DEFINE_FIND_IF(name, sought)                                                           \
  template <execution_policy Policy, source In, class Pred, class Proj = std::identity>             \
    requires detail::predicate_of<Pred, In, Proj>                                                   \
  [[nodiscard]] WEFT_ANYWHERE auto name(const Policy& policy, In&& in, Pred pred, Proj proj = {}) { \
    return detail::find_in<In>(#name, policy, in, detail::predicate_is<sought>(pred, proj));        \
  }                                                                                                 \
                                                                                                    \
  template <execution_policy Policy, iterator It, detail::predicate_at<It> Pred>                    \
  [[nodiscard]] WEFT_ANYWHERE auto name(const Policy& policy, It first, It last, Pred pred) {       \
    return detail::locate_between(#name, policy, first, last,                                       \
                                  detail::where_true(detail::predicate_is<sought>(pred)));          \
  }

WEFT_DEFINE_FIND_IF(find_if, true)
WEFT_DEFINE_FIND_IF(find_if_not, false)
#undef WEFT_DEFINE_FIND_IF

template <execution_policy Policy, source In, class T, class Proj = std::identity>
  requires detail::predicate_of<detail::equals_sought<T>, In, Proj>
[[nodiscard]] WEFT_ANYWHERE auto find(const Policy& policy, In&& in, const T& value, Proj proj = {}) {
  return detail::find_in<In>("find", policy, in, detail::projected(detail::equals_sought<T>{value}, proj));
}

template <execution_policy Policy, iterator It, class T>
  requires detail::predicate_at<detail::equals_sought<T>, It>
[[nodiscard]] WEFT_ANYWHERE auto find(const Policy& policy, It first, It last, const T& value) {
  return detail::locate_between("find", policy, first, last,
                                detail::where_true(detail::equals_sought<T>{value}));
}

/// Defines both forms of `name`, which returns `if_found` just when `pred` gives `sought` for some element.
#define WEFT_DEFINE_QUANTIFIER(name, sought, if_found)                                                    \
  template <execution_policy Policy, source In, class Pred, class Proj = std::identity>                   \
    requires detail::predicate_of<Pred, In, Proj>                                                         \
  [[nodiscard]] WEFT_ANYWHERE auto name(const Policy& policy, In&& in, Pred pred, Proj proj = {}) {       \
    return detail::yields_true<if_found>(#name, policy,                                                   \
                                         views::transform(in, detail::predicate_is<sought>(pred, proj))); \
  }                                                                                                       \
                                                                                                          \
  template <execution_policy Policy, iterator It, detail::predicate_at<It> Pred>                          \
  [[nodiscard]] WEFT_ANYWHERE auto name(const Policy& policy, It first, It last, Pred pred) {             \
    return weft::name(policy, detail::view_between(#name, first, last), pred);                            \
  }

WEFT_DEFINE_QUANTIFIER(all_of, false, false)
WEFT_DEFINE_QUANTIFIER(any_of, true, true)
WEFT_DEFINE_QUANTIFIER(none_of, true, false)
#undef WEFT_DEFINE_QUANTIFIER

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
