// The algorithms on raw storage: one pass each, or none where there is nothing to run. If a constructor
// throws, the elements made so far are destroyed. A range form returns the part that it made or destroyed.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/store.hpp>
#include <weft/engine/moving.hpp>
#include <weft/views/detail/located.hpp>
#include <weft/views/iota.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// The elements of R are objects, not proxies.
template <class R>
concept object_range = source<R> && view_t<R>::traits.indexable && std::same_as<reference_t<R>, value_t<R>&>;

template <class It>
concept object_iterator = iterator<It> && object_range<iterator_view_t<It>>;

/// make_from and make_fresh are called as `make(place, argument)`, and construct an element at `place`.
template <bool Moves>
struct make_from {
  template <class T, class X, class Given = std::conditional_t<Moves, std::remove_reference_t<X>&&, X&&>>
  WEFT_ANYWHERE void operator()(T& place, X&& x) const noexcept(std::is_nothrow_constructible_v<T, Given>) {
    ::new (static_cast<void*>(std::addressof(place))) T(static_cast<Given>(x));
  }
};
template <bool ValueInitialised>
struct make_fresh {
  template <class T, class Position>
  using performs = operation<construction<std::remove_reference_t<T>>>;

  template <class T>
  WEFT_ANYWHERE void operator()(T& place, std::size_t /*position*/) const
      noexcept(std::is_nothrow_default_constructible_v<T>) {
    void* address = std::addressof(place);
    ValueInitialised ? ::new (address) T() : ::new (address) T;
  }
};

template <class Engine, class Pairs, class Make>
void make_all_or_none(const Engine& engine, const Pairs& pairs, const Make& make) {
  std::vector<unsigned char> made(pairs.extent());
  try {
    engine.visit(located_view(pairs), [&](std::size_t i, auto&& pair) {
      detail::invoke(on_host{}, make, std::forward<decltype(pair)>(pair));
      made[i] = 1;
    });
  } catch (...) {
    pairs.across([&](const auto& places, const auto& /*arguments*/) {
      for (std::size_t i = 0; i < made.size(); ++i) {
        if (made[i] != 0) std::destroy_at(std::addressof(places[i]));
      }
    });
    throw;
  }
}

/// Makes an element of a resolved output for each argument.
template <class Engine, class Out, class View, class Make>
WEFT_ANYWHERE void make_each(Engine& engine, const Out& out, const View& arguments, const Make& make) {
  const auto pairs = views::zip(out, arguments);
  if constexpr (Engine::on_gpu || config::device_pass ||
                std::is_trivially_destructible_v<typename Out::value_type> ||
                std::is_nothrow_invocable_v<Make, typename Out::reference, typename View::reference>) {
    engine.visit(pairs, make);
  } else {
    detail::make_all_or_none(engine, pairs, make);
  }
}

/// Returns the number constructed. A plain copy serves on a GPU, whose writes construct an element from a
/// value of its own type, and on the CPU for scalars and for elements that are copied as bytes.
template <bool Moves, class Policy, class View, class Out>
WEFT_ANYWHERE auto construct_from(const char* call, const Policy& policy, const View& view, const Out& out) {
  using T = typename Out::value_type;
  detail::require_apart(call, view, out);
  if constexpr (own_policy<Policy>::where == processor::gpu ||
                (std::is_scalar_v<T> && std::same_as<T, typename View::value_type>) ||
                moves_bytes<Policy, View, Out>) {
    return detail::run_copy<false>(call, policy, detail::elements_as<T>(view), out);
  } else {
    return detail::run_call(call, policy, [&](auto& engine, auto* /*into*/) {
      const auto source = engine.dense(view);
      require_room(call, source.extent(), out.extent());
      detail::make_each(engine, engine.resolve(out.slice(0, source.extent())), source,
                        make_from < Moves && refers < View >> {});
      return written{source.extent(), out.extent(), call};
    });
  }
}

template <bool ValueInitialised, class Policy, class Out>
WEFT_ANYWHERE auto construct_fresh(const char* call, const Policy& policy, const Out& out) {
  using T = typename Out::value_type;
  if constexpr (ValueInitialised && std::is_trivial_v<T> && device_element<T>) {
    return detail::construct_from<false>(call, policy, repeat_view<T>(T(), out.extent()), out);
  } else {
    const bool idle =
        out.extent() == 0 || (!ValueInitialised && std::is_trivially_default_constructible_v<T>);
    return detail::run_change(call, policy, idle, out.extent(), [&](auto& engine) {
      detail::make_each(engine, engine.resolve(out, intent::update), iota_view<std::size_t>(0, out.extent()),
                        make_fresh<ValueInitialised>{});
    });
  }
}

struct destroy_one {
  template <class T>
  WEFT_ANYWHERE void operator()(T& x) const {
    std::destroy_at(std::addressof(x));
  }
};

template <class Policy, class View>
WEFT_ANYWHERE auto destroy_all(const char* call, const Policy& policy, const View& view) {
  constexpr bool trivial = std::is_trivially_destructible_v<typename View::value_type>;
  return detail::run_change(call, policy, trivial || view.extent() == 0, view.extent(),
                            [&]([[maybe_unused]] auto& engine) {
                              if constexpr (!trivial) engine.visit(view, destroy_one{});
                            });
}

}  // namespace detail

/// Defines the range form and the iterator form of `name`, which constructs from an input's elements.
#define WEFT_DEFINE_CONSTRUCT_FROM(name, argument_t, moves)                                        \
  template <execution_policy Policy, source In, detail::object_range Out>                          \
    requires std::is_constructible_v<detail::value_t<Out>, detail::argument_t<In>>                 \
  WEFT_ANYWHERE auto name(const Policy& policy, In&& in, Out&& out) {                              \
    return detail::part_from<detail::view_t<In>>(                                                  \
        detail::start_of<Out>(out),                                                                \
        detail::construct_from<moves>(#name, policy, views::all(in), views::all(out)));            \
  }                                                                                                \
                                                                                                   \
  template <execution_policy Policy, iterator In, detail::object_iterator Out>                     \
  WEFT_ANYWHERE auto name(const Policy& policy, In first, In last, Out out) {                      \
    const auto in = detail::view_between(#name, first, last);                                      \
    return detail::end_from<decltype(in)>(                                                         \
        out, detail::construct_from<moves>(#name, policy, in, detail::view_at(out, in.extent()))); \
  }

WEFT_DEFINE_CONSTRUCT_FROM(uninitialized_copy, reference_t, false)
WEFT_DEFINE_CONSTRUCT_FROM(uninitialized_move, value_t, true)
#undef WEFT_DEFINE_CONSTRUCT_FROM

template <execution_policy Policy, iterator In, std::integral N, detail::object_iterator Out>
WEFT_ANYWHERE auto uninitialized_copy_n(const Policy& policy, In first, N n, Out out) {
  const auto in = detail::view_at(first, detail::count_or_none(n));
  const auto count =
      detail::construct_from<false>("uninitialized_copy_n", policy, in, detail::view_at(out, in.extent()));
  return detail::end_from<decltype(in)>(out, count);
}

template <execution_policy Policy, iterator In, std::integral N, detail::object_iterator Out>
WEFT_ANYWHERE auto uninitialized_move_n(const Policy& policy, In first, N n, Out out) {
  const auto in = detail::view_at(first, detail::count_or_none(n));
  const auto count =
      detail::construct_from<true>("uninitialized_move_n", policy, in, detail::view_at(out, in.extent()));
  return std::make_pair(detail::advanced(first, in.extent()), detail::end_from<decltype(in)>(out, count));
}

template <execution_policy Policy, detail::object_range Out, class T>
  requires std::is_constructible_v<detail::value_t<Out>, const T&>
WEFT_ANYWHERE auto uninitialized_fill(const Policy& policy, Out&& out, const T& value) {
  const auto view = views::all(out);
  return detail::part_from<decltype(view)>(
      detail::start_of<Out>(out),
      detail::construct_from<false>("uninitialized_fill", policy, views::repeat(value, view.extent()), view));
}

template <execution_policy Policy, detail::object_iterator It, class T>
WEFT_ANYWHERE auto uninitialized_fill(const Policy& policy, It first, It last, const T& value) {
  return detail::only_if_deferred<Policy>(
      weft::uninitialized_fill(policy, detail::range_between("uninitialized_fill", first, last), value));
}

template <execution_policy Policy, detail::object_iterator It, std::integral N, class T>
WEFT_ANYWHERE auto uninitialized_fill_n(const Policy& policy, It first, N n, const T& value) {
  const auto view = detail::view_at(first, detail::count_or_none(n));
  return detail::end_from<decltype(view)>(
      first, detail::construct_from<false>("uninitialized_fill_n", policy,
                                           views::repeat(value, view.extent()), view));
}

/// Defines the three forms of an algorithm that makes or destroys elements in place, and has no input.
#define WEFT_DEFINE_IN_PLACE(name, name_n, is_allowed, run)                                                 \
  template <execution_policy Policy, detail::object_range Out>                                              \
    requires std::is_allowed<detail::value_t<Out>>                                                          \
  WEFT_ANYWHERE auto name(const Policy& policy, Out&& out) {                                                \
    const auto view = views::all(out);                                                                      \
    return detail::part_from<decltype(view)>(detail::start_of<Out>(out), detail::run(#name, policy, view)); \
  }                                                                                                         \
                                                                                                            \
  template <execution_policy Policy, detail::object_iterator It>                                            \
  WEFT_ANYWHERE auto name(const Policy& policy, It first, It last) {                                        \
    return detail::only_if_deferred<Policy>(weft::name(policy, detail::range_between(#name, first, last))); \
  }                                                                                                         \
                                                                                                            \
  template <execution_policy Policy, detail::object_iterator It, std::integral N>                           \
  WEFT_ANYWHERE auto name_n(const Policy& policy, It first, N n) {                                          \
    const auto view = detail::view_at(first, detail::count_or_none(n));                                     \
    return detail::end_from<decltype(view)>(first, detail::run(#name_n, policy, view));                     \
  }

WEFT_DEFINE_IN_PLACE(uninitialized_default_construct, uninitialized_default_construct_n,
                     is_default_constructible_v, construct_fresh<false>)
WEFT_DEFINE_IN_PLACE(uninitialized_value_construct, uninitialized_value_construct_n,
                     is_default_constructible_v, construct_fresh<true>)
WEFT_DEFINE_IN_PLACE(destroy, destroy_n, is_destructible_v, destroy_all)
#undef WEFT_DEFINE_IN_PLACE

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
