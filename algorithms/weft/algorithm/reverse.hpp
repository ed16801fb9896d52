// reverse and rotate, in place with no scratch, and their copying forms, whose output may not overlap the
// input. A range form returns the part that it wrote, which in place is all of the range.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/engine/moving.hpp>
#include <weft/views/concat.hpp>
#include <weft/views/reverse.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Reverses an array of numbers on the calling thread, with the widest vectors that the CPU has.
template <class Engine, class Span>
void reverse_numbers(const Engine& engine, const Span& data) {
  if (engine.starts_pass(data))
    simd::widest([first = data.data(), size = data.extent()] { std::reverse(first, first + size); });
}

template <class Engine, class View>
WEFT_ANYWHERE void reverse_view(Engine& engine, const View& data) {
  if constexpr (on_threads<Engine, View> && is_span<View> &&
                std::is_arithmetic_v<typename View::value_type>) {
    if (data.extent() <= tuning::cpu_builtin_serial_limit) return detail::reverse_numbers(engine, data);
  }
  const std::size_t half = data.extent() / 2;
  detail::swap_views(engine, data.slice(0, half), make_reverse{}(data.slice(data.extent() - half, half)));
}

/// Does nothing, and returns false, unless one thread is enough and the shorter side fits its stack.
template <bytewise T>
bool rotate_by_bytes(T* data, std::size_t middle, std::size_t size) {
  std::byte aside[tuning::cpu_rotate_bytes];
  const std::size_t back = size - middle;
  const std::size_t bytes = min(middle, back) * sizeof(T);
  if (size > tuning::cpu_builtin_serial_limit || bytes > sizeof(aside)) return false;
  const bool left = middle < back;
  std::memcpy(aside, left ? data : data + middle, bytes);
  std::memmove(left ? data : data + back, left ? data + middle : data, max(middle, back) * sizeof(T));
  std::memcpy(left ? data + back : data, aside, bytes);
  return true;
}

/// Rotates by three reversals, unless rotate_by_bytes can do it, and returns `count` as the call's result.
template <class Policy, class View>
WEFT_ANYWHERE auto rotate_view(const Policy& policy, const View& view, std::size_t middle,
                               std::size_t count) {
  return detail::run_change("rotate", policy, middle == 0 || middle == view.extent(), count,
                            [&](auto& engine) {
                              const auto data = engine.resolve(view, intent::update);
                              if constexpr (moves_bytes<Policy, View>) {
                                if (detail::rotate_by_bytes(data.data(), middle, data.extent())) return;
                              }
                              detail::reverse_view(engine, data.slice(0, middle));
                              detail::reverse_view(engine, data.slice(middle, data.extent() - middle));
                              detail::reverse_view(engine, data);
                            });
}

/// Returns the number written.
template <class Policy, class It, class View, class Out>
WEFT_ANYWHERE auto copy_rotated(const Policy& policy, It first, const It& middle, const View& view,
                                const Out& out) {
  constexpr const char* call = "rotate_copy";
  const std::size_t at = detail::position_within(call, first, middle, view);
  const View front = view.slice(at, view.extent() - at);
  const View back = view.slice(0, at);
  const auto rotated = views::concat(front, back);
  require_writable<Out, typename View::value_type>();
  detail::require_apart(call, rotated, out);
  if constexpr (moves_bytes<Policy, View, Out>) {
    return detail::run_change(call, policy, view.extent() == 0, view.extent(), [&](auto& engine) {
      require_room(call, view.extent(), out.extent());
      engine.copy(front, out);
      engine.copy(back, out.slice(front.extent(), at));
    });
  } else {
    return detail::run_copy<false>(call, policy, rotated, out);
  }
}

}  // namespace detail

template <execution_policy Policy, detail::rearrangeable R>
WEFT_ANYWHERE auto reverse(const Policy& policy, R&& range) {
  const auto view = views::all(range);
  const auto count = detail::run_change(
      "reverse", policy, view.extent() < 2, view.extent(),
      [&](auto& engine) { detail::reverse_view(engine, engine.resolve(view, detail::intent::update)); });
  return detail::part_from<detail::view_t<R>>(detail::start_of<R>(range), count);
}

template <execution_policy Policy, detail::rearrangeable_at It>
WEFT_ANYWHERE auto reverse(const Policy& policy, It first, It last) {
  return detail::only_if_deferred<Policy>(
      weft::reverse(policy, detail::range_between("reverse", first, last)));
}

template <execution_policy Policy, source In, output_for<In> Out>
WEFT_ANYWHERE auto reverse_copy(const Policy& policy, In&& in, Out&& out) {
  return detail::write_range<Out>("reverse_copy", policy, detail::make_reverse{}(views::all(in)), out);
}

template <execution_policy Policy, iterator In, iterator Out>
WEFT_ANYWHERE auto reverse_copy(const Policy& policy, In first, In last, Out out) {
  return detail::write_iterator(
      "reverse_copy", policy, detail::make_reverse{}(detail::view_between("reverse_copy", first, last)), out);
}

/// Brings the element at `middle` to the start, in two passes.
template <execution_policy Policy, detail::rearrangeable R>
WEFT_ANYWHERE auto rotate(const Policy& policy, R&& range, std::ranges::iterator_t<R> middle) {
  const auto view = views::all(range);
  const std::size_t at = detail::position_within("rotate", detail::begin_of(range), middle, view);
  return detail::part_from<detail::view_t<R>>(detail::start_of<R>(range),
                                              detail::rotate_view(policy, view, at, view.extent()));
}

template <execution_policy Policy, detail::rearrangeable_at It>
WEFT_ANYWHERE auto rotate(const Policy& policy, It first, It middle, It last) {
  const auto view = detail::view_between("rotate", first, last);
  const std::size_t at = detail::position_within("rotate", first, middle, view);
  return detail::end_from<decltype(view)>(first, detail::rotate_view(policy, view, at, view.extent() - at));
}

template <execution_policy Policy, source In, output_for<In> Out>
  requires(detail::view_t<In>::traits.indexable)
WEFT_ANYWHERE auto rotate_copy(const Policy& policy, In&& in, std::ranges::iterator_t<In> middle, Out&& out) {
  return detail::part_from<detail::view_t<In>>(
      detail::start_of<Out>(out),
      detail::copy_rotated(policy, detail::begin_of(in), middle, views::all(in), views::all(out)));
}

template <execution_policy Policy, iterator In, iterator Out>
WEFT_ANYWHERE auto rotate_copy(const Policy& policy, In first, In middle, In last, Out out) {
  const auto view = detail::view_between("rotate_copy", first, last);
  return detail::end_from<decltype(view)>(
      out, detail::copy_rotated(policy, first, middle, view, detail::view_at(out, detail::unknown_extent)));
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
