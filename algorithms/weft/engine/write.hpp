// The calls that write a pipeline to an output, and the parts of that output which they return.
#pragma once

#include <weft/engine/call.hpp>
#include <weft/engine/overlap.hpp>
#include <weft/views/deferred_range.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class Out, class Value>
concept writable_with =
    Out::traits.indexable &&
    (std::is_assignable_v<typename Out::reference, Value> || replaceable<typename Out::reference, Value>) &&
    (std::is_reference_v<typename Out::reference> ||
     !std::same_as<typename Out::reference, typename Out::value_type> ||
     std::is_assignable_v<const typename Out::reference, Value>);

}  // namespace detail

/// A range that elements of type Value can be written to.
template <class Out, class Value>
concept output_of = source<Out> && detail::writable_with<detail::view_t<Out>, Value>;

/// A range that the elements of In can be written to.
template <class Out, class In>
concept output_for = output_of<Out, detail::value_t<In>>;

/// What the iterator forms take.
template <class It>
concept iterator = std::input_or_output_iterator<It> && std::copyable<It>;

namespace detail {

/// A struct, since for a plain alias of the decltype nvcc 12.4 would print another expression in its place.
template <class It>
struct view_of_iterator {
  using type = decltype(detail::view_at(std::declval<It>(), 0));
};
template <class It>
using iterator_view_t = typename view_of_iterator<It>::type;
template <class It>
using iterator_reference_t = typename iterator_view_t<It>::reference;
/// Constrained, since a default template argument is worked out before its template's own constraints.
template <iterator It>
using iterator_value_t = typename iterator_view_t<It>::value_type;

template <class Out, class Value>
constexpr void require_writable() {
  static_assert(
      writable_with<Out, Value> || assigns_itself<Value>,
      "weft: the elements that this call writes cannot be assigned to those of its output, which have "
      "another type or are read-only");
}

/// Writes the view's elements to the start of `out`, and returns their number, deferred under .async(). If
/// Checks, the user chose the output, which must take the elements and may not overlap them.
template <bool Checks = true, class Policy, class View, class Out>
WEFT_ANYWHERE auto run_copy(const char* call, const Policy& policy, const View& view, const Out& out) {
  // A merge assigns each input's elements as they are, and not in the type of its view.
  if constexpr (Checks && !self_counting<View>) require_writable<Out, typename View::value_type>();
  if constexpr (Checks) detail::require_apart(call, view, out);
  if constexpr (joining<Policy>) {
    return policy.copy(view, out);
  } else {
    if constexpr (!reporting<Policy>) {
      if (is_surely_empty(view)) return std::size_t{0};
    }
    if constexpr (View::traits.dense && !own_policy<Policy>::is_async)
      require_room(call, view.extent(), out.extent());  // before any work
    return detail::run_call(call, policy,
                            [&](const auto& engine, auto* into) { return engine.copy(view, out, into); });
  }
}

/// The part of an output that starts at `first`, and has as many elements as View turned out to have.
template <class View, class It>
WEFT_ANYWHERE subrange<It> part_from(It first, std::size_t count) {
  return {first, detail::advanced(first, count)};
}
template <class View, class It>
deferred_range<It, View::traits.dense> part_from(It first, const deferred_length& count) {
  return {first, count};
}

template <class View>
WEFT_ANYWHERE std::ranges::dangling part_from(std::ranges::dangling none, std::size_t /*count*/) {
  return none;
}

template <class View>
deferred<void> part_from(std::ranges::dangling /*none*/, const deferred_length& count) {
  return count;
}

/// What an iterator form returns: the end of that part, or under .async() the part.
template <class View, class It, class Count>
WEFT_ANYWHERE auto end_from(It first, const Count& count) {
  if constexpr (std::integral<Count>) {
    return detail::advanced(first, count);
  } else {
    return detail::part_from<View>(first, count);
  }
}

/// The range form of a write: returns the part of `out` written. Out is the type of the call's argument.
template <class Out, class Policy, class View>
WEFT_ANYWHERE auto write_range(const char* call, const Policy& policy, const View& view, Out& out) {
  return detail::part_from<View>(detail::start_of<Out>(out),
                                 detail::run_copy(call, policy, view, views::all(out)));
}

/// The iterator form of a write.
template <class Policy, class View, class It>
WEFT_ANYWHERE auto write_iterator(const char* call, const Policy& policy, const View& view, It out) {
  return detail::end_from<View>(out,
                                detail::run_copy(call, policy, view, detail::view_at(out, unknown_extent)));
}

/// The same two, for a view of pairs and an output for each member.
template <class First, class Second, class Policy, class View>
WEFT_ANYWHERE auto write_ranges(const char* call, const Policy& policy, const View& view, First& first,
                                Second& second) {
  const auto count = detail::run_copy(call, policy, view, views::zip(first, second));
  return std::make_pair(detail::part_from<View>(detail::start_of<First>(first), count),
                        detail::part_from<View>(detail::start_of<Second>(second), count));
}

template <class Policy, class View, class First, class Second>
WEFT_ANYWHERE auto write_iterators(const char* call, const Policy& policy, const View& view, First first,
                                   Second second) {
  const auto count = detail::run_copy(
      call, policy, view,
      views::zip(detail::view_at(first, unknown_extent), detail::view_at(second, unknown_extent)));
  return std::make_pair(detail::end_from<View>(first, count), detail::end_from<View>(second, count));
}

/// The range that an iterator form of an algorithm passes to the range form.
template <class It>
WEFT_ANYWHERE subrange<It> range_between(const char* call, It first, It last) {
  if constexpr (random_access<It>) static_cast<void>(length(last - first).checked(call));
  return {first, last};
}

/// What that iterator form returns: the end of the part written, or under .async() the deferred part.
template <class Part>
WEFT_ANYWHERE auto end_unless_deferred(const Part& part) {
  if constexpr (instance_of<Part, subrange>) {
    return part.end();
  } else {
    return part;
  }
}

/// For a form that returns void, except under .async(), where the caller needs something to wait for.
template <class Policy, class Result>
WEFT_ANYWHERE auto only_if_deferred([[maybe_unused]] const Result& result) {
  if constexpr (own_policy<Policy>::is_async) return result;
}

}  // namespace detail
}  // namespace weft::inline WEFT_ABI
