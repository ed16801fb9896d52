// The sink of a partition. It takes (mark, element), and writes the marked elements to one output and the
// rest to another. Those past the end of an output are counted, not written.
#pragma once

#include <weft/sinks/copy.hpp>

namespace weft::inline WEFT_ABI::detail {

/// `Take{}(element)` gives the value to write, which it copies or moves. The outputs must be resolved.
template <class Value, class Take, class Kept, class Rest>
struct partition_sink : sink_base {
  using value_type = Value;
  using carry = std::array<std::size_t, 2>;
  static constexpr bool concurrent = Kept::traits.concurrent && Rest::traits.concurrent;

  copy_sink<Value, Kept> kept;
  copy_sink<Value, Rest> rest;

  [[nodiscard]] WEFT_ANYWHERE tuple<const Kept&, const Rest&> outputs() const { return {kept.out, rest.out}; }

  template <class Marked, class F>
  static WEFT_ANYWHERE auto route(Marked&& x, F&& f) {
    const unsigned side = weft::get<0>(x) ? 0 : 1;
    return f(side, Take{}(weft::get<1>(std::forward<Marked>(x))));
  }

  static WEFT_ANYWHERE carry seed() { return {}; }
  template <class Marked>
  WEFT_ANYWHERE void absorb(on_host site, carry& counts, Marked&& x) const {
    route(std::forward<Marked>(x), [&](unsigned side, Value&& value) {
      std::array position{counts[side]++};
      side == 0 ? kept.absorb(site, position, std::move(value))
                : rest.absorb(site, position, std::move(value));
    });
  }
  [[nodiscard]] WEFT_ANYWHERE auto result(on_host site, carry counts) const {
    return detail::results_of(kept.result(site, {counts[0]}), rest.result(site, {counts[1]}));
  }
};

}  // namespace weft::inline WEFT_ABI::detail
