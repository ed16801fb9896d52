// Moves and swaps the elements of views, through the tuples of references that a zip gives.
#pragma once

#include <weft/engine/arguments.hpp>
#include <weft/engine/cpu/move_buffer.hpp>
#include <weft/engine/write.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Policy>
concept threads_policy = own_policy<Policy>::where == processor::threads ||
                         own_policy<Policy>::where == processor::threads_of_queue;

template <class R>
concept rearrangeable = output_for<R, R>;

template <class It>
concept rearrangeable_at = iterator<It> && rearrangeable<iterator_view_t<It>>;

/// Another library's pair or tuple of references, as range-v3's zip gives.
template <class Reference, class Value>
concept standard_proxy =
    (instance_of<Value, std::pair> || instance_of<Value, std::tuple>) && !std::is_reference_v<Reference> &&
    !std::same_as<Reference, Value> && requires(Reference r) { std::get<0>(r); };

/// Moves an element into a new value, which may then be assigned to the very element that it came from.
template <class Value>
struct move_out {
  template <class X>
  WEFT_ANYWHERE Value operator()(X&& x) const {
    if constexpr ((instance_of<X, tuple> && !std::same_as<std::remove_cvref_t<X>, Value>) ||
                  standard_proxy<X, Value>) {
      return with_indices<std::tuple_size_v<Value>>([&](auto... i) {
        return Value(move_out<std::tuple_element_t<i.value, Value>>{}(get<i.value>(x))...);
      });
    } else {
      return static_cast<Value>(static_cast<std::remove_reference_t<X>&&>(x));
    }
  }
};

/// The view's elements, each moved from where it lies. They must be read only once.
template <class View>
WEFT_ANYWHERE auto moving_from(const View& view) {
  if constexpr (refers<View> && !device_element<typename View::value_type>) {
    return views::transform(view, move_out<typename View::value_type>{});
  } else {
    return view;
  }
}

/// The policy runs on the CPU's threads, which copy View to Out by bytes.
template <class Policy, class View, class Out = View>
concept moves_bytes = threads_policy<Policy> && copies_bytes<View, Out>;

template <class Value>
struct swap_elements {
  template <class A, class B>
  using performs = operation<assignment, A, Value>;

  template <class A, class B>
  WEFT_ANYWHERE void operator()(A&& a, B&& b) const {
    if constexpr (instance_of<A, tuple> && !std::is_lvalue_reference_v<A>) {
      with_indices<std::tuple_size_v<Value>>([&](auto... i) {
        // NOLINTBEGIN(bugprone-use-after-move): each get takes another member
        (swap_elements<std::tuple_element_t<i.value, Value>>{}(weft::get<i.value>(std::forward<A>(a)),
                                                               weft::get<i.value>(std::forward<B>(b))),
         ...);
        // NOLINTEND(bugprone-use-after-move)
      });
    } else if constexpr (!device_element<Value> && std::swappable_with<A, B>) {
      decltype(std::ranges::swap){}(std::forward<A>(a), std::forward<B>(b));
    } else {
      Value held = move_out<Value>{}(a);
      detail::assign_to(std::forward<A>(a), move_out<Value>{}(b));
      detail::assign_to(std::forward<B>(b), std::move(held));
    }
  }
};

/// Swaps the elements of two resolved views, as many as the shorter has.
template <class Engine, class A, class B>
WEFT_ANYWHERE void swap_views(Engine& engine, const A& a, const B& b) {
  engine.visit(views::zip(a, b), swap_elements<typename A::value_type>{});
}

}  // namespace weft::inline WEFT_ABI::detail
