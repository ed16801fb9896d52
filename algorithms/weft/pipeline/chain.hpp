// The carries of one level, which travel from tile to tile as one tuple.
#pragma once

#include <weft/pipeline/view.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The scan operator of that tuple. Each Carrier is the cursor of one stage of the level.
template <class Site, class... Carrier>
class chain {
 public:
  using carry = tuple<typename Carrier::carry...>;

  WEFT_ANYWHERE chain(Site /*site*/, tuple<Carrier*...> carriers) : carriers_(carriers) {}

  [[nodiscard]] WEFT_ANYWHERE carry seed() const {
    return gather([](auto* carrier, auto /*i*/) { return carrier->stage().seed(); });
  }
  [[nodiscard]] WEFT_ANYWHERE carry total() const {
    return gather([](auto* carrier, auto /*i*/) { return carrier->total(); });
  }

  /// Joins the carries of two neighbouring runs.
  WEFT_ANYWHERE carry operator()(const carry& a, const carry& b) const {
    return gather([&](auto* carrier, auto i) {
      return carrier->stage().join(Site{}, weft::get<i.value>(a), weft::get<i.value>(b));
    });
  }

  WEFT_ANYWHERE void settle(const carry& before, const carry& after) const {
    with_indices<sizeof...(Carrier)>([&](auto... i) {
      (weft::get<i.value>(carriers_)->settle(weft::get<i.value>(before), weft::get<i.value>(after)), ...);
    });
  }
  WEFT_ANYWHERE void settle(const carry& before) const { settle(before, before); }

 private:
  template <class F>
  WEFT_ANYWHERE carry gather(F f) const {
    return with_indices<sizeof...(Carrier)>(
        [&](auto... i) { return carry(f(weft::get<i.value>(carriers_), i)...); });
  }

  tuple<Carrier*...> carriers_;
};

template <int Level, class Site, class Cursor>
WEFT_ANYWHERE auto chain_at(Cursor& cursor) {
  return chain(Site{}, cursor.template carriers<Level>());
}

/// Calls `f(constant<level>)` for each level of V's carries, lowest first.
template <class V, class F>
WEFT_ANYWHERE void each_level(F f) {
  with_indices<V::traits.depth>([&](auto... level) { (f(constant<static_cast<int>(level.value)>{}), ...); });
}

/// Starts every carry at its seed, for a cursor that will see all the elements in order.
template <class V, class Cursor>
WEFT_INLINE_HOST WEFT_ANYWHERE void seed_carries(Cursor& cursor) {
  each_level<V>([&](auto level) {
    const auto carries = chain_at<level.value, on_host>(cursor);
    carries.settle(carries.seed());
  });
}

}  // namespace weft::inline WEFT_ABI::detail
