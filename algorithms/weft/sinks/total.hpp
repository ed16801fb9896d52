// A reduction run as a scan that yields only its total. A reduction goes this way where it must group its
// operands as a deterministic scan does, and on a GPU wherever blocks take tile after tile.
#pragma once

#include <weft/pipeline/carry.hpp>
#include <weft/sinks/front.hpp>

namespace weft::inline WEFT_ABI::detail {

template <reducing Sink>
struct total_stage : stage_base<total_stage<Sink>> {
  using carry = typename Sink::carry;
  using function_type = typename Sink::function_type;
  template <class X>
  using value_type = carry;
  template <class R>
  using reference = carry;
  static constexpr bool grouping_matters = Sink::grouping_matters;
  static constexpr bool flushes = true;
  static constexpr bool only_total = true;

  Sink sink;

  [[nodiscard]] WEFT_ANYWHERE carry seed() const { return sink.seed(); }
  template <class Site>
  WEFT_ANYWHERE carry join(Site site, const carry& a, const carry& b) const {
    return sink.join(site, a, b);
  }
  template <class Site, class X>
  WEFT_ANYWHERE void absorb(Site site, carry& total, X&& x) const {
    sink.absorb(site, total, std::forward<X>(x));
  }
  template <class Sweep, class X, class Extend, class Next>
  static WEFT_ANYWHERE void emit(Sweep /*s*/, const carry& /*total*/, X&& x, Extend extend, Next& /*next*/) {
    extend(std::forward<X>(x));
  }
  template <class Sweep, class Source, class Next>
  static WEFT_ANYWHERE void flush(Sweep /*s*/, const carry& total, const Source& /*source*/, Next& next) {
    next(total);
  }
};

/// Takes the one element of a total_stage, and gives what Sink would have.
template <reducing Sink>
struct total_sink : front_sink<typename Sink::carry> {
  Sink sink;

  template <class Site>
  WEFT_ANYWHERE auto result(Site site, maybe<typename Sink::carry> total) const {
    return sink.result(site, total ? std::move(*total) : sink.seed());
  }
};

}  // namespace weft::inline WEFT_ABI::detail
