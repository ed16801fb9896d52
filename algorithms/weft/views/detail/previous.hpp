// Yields (previous element's key, element). The key travels in the carry, and the first element has none.
#pragma once

#include <weft/pipeline/carry.hpp>
#include <weft/support/maybe.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Key, class KeyOf>
struct previous_stage : stage_base<previous_stage<Key, KeyOf>> {
  using carry = maybe<Key>;
  using function_type = KeyOf;
  template <class X>
  using value_type = tuple<carry, X>;
  template <class R>
  using reference = tuple<carry, member_reference_t<R>>;

  static constexpr bool keeps_latest = true;

  box<KeyOf> key_of;

  static WEFT_ANYWHERE carry seed() { return {}; }
  static WEFT_ANYWHERE bool ignores_prefix(const carry& last) { return static_cast<bool>(last); }
  template <class Site>
  static WEFT_ANYWHERE carry join(Site /*site*/, const carry& a, const carry& b) {
    return b ? b : a;
  }
  template <class Site, class X>
  WEFT_ANYWHERE void absorb(Site site, carry& last, X&& x) const {
    last.emplace(detail::invoke(site, *key_of, x));
  }

  template <class Sweep, class X, class Extend, class Next>
  static WEFT_ANYWHERE void emit(Sweep /*s*/, carry& last, X&& x, Extend extend, Next& next) {
    carry before = std::move(last);
    extend(x);
    next(tuple<carry, carried_t<Sweep, X>>(std::move(before), std::forward<X>(x)));
  }
};

struct itself {
  template <class X>
  WEFT_ANYWHERE X& operator()(X& x) const {
    return x;  // NOLINT(bugprone-return-const-ref-from-parameter): never given a temporary
  }
};

template <class V, class KeyOf = itself>
WEFT_ANYWHERE auto with_previous(const V& view, KeyOf key_of = {}) {
  using stage = previous_stage<owned_t<result_t<KeyOf, typename V::reference&>>, KeyOf>;
  return stage::over(view, {{}, box<KeyOf>(std::move(key_of))});
}

/// Given (previous key, element), returns `!same(previous key, key)`, or First::value for the first element.
template <class Same, class KeyOf, class First>
struct key_changes : composite {
  Same same;
  KeyOf key_of;

  template <class Site, class Pair>
  WEFT_ANYWHERE bool operator()(Site site, Pair& x) {
    const auto& before = weft::get<0>(x);
    if (!before) return First::value;
    return !detail::invoke_r<bool>(site, same, *before, detail::invoke(site, key_of, weft::get<1>(x)));
  }
};

/// Same can be called with a stored copy of the previous key and with the current Key.
template <class Same, class Key>
concept compares = predicate<Same, const owned_t<Key>&, Key>;

}  // namespace weft::inline WEFT_ABI::detail
