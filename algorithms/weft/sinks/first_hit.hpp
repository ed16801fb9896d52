// The sink behind every search: the first slot at which a view of bools yields true.
#pragma once

#include <weft/pipeline/sink.hpp>

namespace weft::inline WEFT_ABI::detail {

inline constexpr std::size_t no_slot = SIZE_MAX;

/// The result of the search, as a function of the site. After a GPU pass only a kernel may call it.
struct found_slot {
  static constexpr std::size_t none = no_slot;

  std::size_t value = none;
  std::size_t* word = nullptr;  // where a GPU pass leaves the value

  template <class Site>
  WEFT_ANYWHERE std::size_t operator()(Site /*site*/) const {
    return word != nullptr ? *word : value;
  }
};

struct confirm_any {
  bool operator()(std::size_t /*slot*/) const { return true; }
};

/// Gives `offset` plus that slot. On the CPU's threads a hit counts only if `confirm(slot)` holds too, which
/// needs a view without carries.
template <class Confirm = confirm_any>
struct first_hit_sink : sink_base {
  using carry = std::size_t;
  static constexpr bool ends = true;

  std::size_t offset = 0;
  Confirm confirm{};

  static WEFT_ANYWHERE carry seed() { return no_slot; }
  static WEFT_ANYWHERE bool is_over(carry slot) { return slot != no_slot; }

  /// A thread that meets all the elements is given (slot, hit). The parallel loops know the slots.
  template <class Located>
  static WEFT_ANYWHERE void absorb(on_host /*site*/, carry& slot, const Located& x) {
    if (weft::get<1>(x)) slot = min(slot, weft::get<0>(x));
  }
  [[nodiscard]] WEFT_ANYWHERE found_slot result(on_host /*site*/, carry slot) const {
    return {slot == no_slot ? slot : offset + slot};
  }
};

}  // namespace weft::inline WEFT_ABI::detail
