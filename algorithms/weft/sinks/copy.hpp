// The sink that writes the elements to the start of an output. Those past its end are counted, not written.
#pragma once

#include <weft/pipeline/sink.hpp>
#include <weft/views/detail/span.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Writes one element on the CPU. A tuple of references is copied first, since the output may be the place it
/// refers to.
template <class Value, class Out, class X>
WEFT_ANYWHERE void assign_at(const Out& out, std::size_t position, X&& x) {
  using element = typename Out::value_type;
  if constexpr (instance_of<X, tuple>) {
    detail::assign_to(out.at(on_host{}, position), Value(std::forward<X>(x)));
  } else if constexpr (is_span<Out> && std::is_arithmetic_v<element> && std::is_arithmetic_v<Value>) {
    out.at(on_host{}, position) = static_cast<element>(x);
  } else if constexpr (is_span<Out> && std::same_as<element, Value> && !std::is_move_assignable_v<Value>) {
    detail::overwrite(out.at(on_host{}, position), std::forward<X>(x));
  } else {
    detail::assign_to(out.at(on_host{}, position), std::forward<X>(x));
  }
}

/// Fits: the output is known to have room for all, so no element need be checked against its end.
template <class Value, class Out, bool Fits = false>
struct copy_sink : sink_base {
  using value_type = Value;
  using carry = std::array<std::size_t, 1>;  // the number of elements for each output
  static constexpr bool concurrent = Out::traits.concurrent;
  static constexpr bool may_write_host = Out::traits.may_read_host;

  Out out;
  std::size_t room;
  const char* call;

  WEFT_ANYWHERE copy_sink(const char* name, Out to) : out(std::move(to)), room(out.extent()), call(name) {}

  /// The same sink over `map(out)`.
  template <bool Dense, class Map>
  WEFT_ANYWHERE auto with_outputs(const Map& map) const {
    copy_sink<Value, decltype(map(out)), Dense> sink(call, map(out));
    sink.room = room;
    return sink;
  }
  [[nodiscard]] WEFT_ANYWHERE tuple<const Out&> outputs() const { return {out}; }

  /// Calls `f(the number of the output that x goes to, the element to write)`.
  template <class X, class F>
  static WEFT_ANYWHERE auto route(X&& x, F&& f) {
    return f(0U, std::forward<X>(x));
  }

  static WEFT_ANYWHERE carry seed() { return {}; }
  template <class X>
  WEFT_ANYWHERE void absorb(on_host /*site*/, carry& count, X&& x) const {
    if (Fits || count[0] < out.extent()) detail::assign_at<Value>(out, count[0], std::forward<X>(x));
    ++count[0];
  }
  [[nodiscard]] WEFT_ANYWHERE written result(on_host /*site*/, carry count) const {
    return {count[0], room, call};
  }
};

}  // namespace weft::inline WEFT_ABI::detail
