// unique and its kin keep the first of each run of neighbours for which `same(previous, element)` holds. One
// pass, in which `same` runs once on each pair. A range form returns the part that it wrote, which for the
// forms that work in place is the part kept.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/engine/moving.hpp>
#include <weft/views/detail/mark.hpp>
#include <weft/views/unique.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class Proj>
WEFT_ANYWHERE auto key_function(Proj proj) {
  if constexpr (std::same_as<Proj, std::identity>) {
    return itself{};
  } else {
    require_visible_result<Proj>();
    return detail::as_function_object(proj);
  }
}

template <class Same, class KeyOf>
struct starts_run : composite {
  Same same;
  KeyOf key_of;

  template <class Site, class Table>
  WEFT_ANYWHERE unsigned char operator()(Site site, std::size_t i, const Table& table) {
    if (i == 0) return 1;
    auto&& before = table.at(site, i - 1);
    auto&& x = table.at(site, i);
    return detail::invoke_r<bool>(site, same, detail::invoke(site, key_of, before),
                                  detail::invoke(site, key_of, x))
               ? 0
               : 1;
  }
};

/// Returns the view that moves out the first element of each run. A key that cannot be copied cannot be a
/// carry, so the head flags are then stored first, as any filtered branch of a zip is.
template <class View, class Same, class KeyOf>
WEFT_ANYWHERE auto moved_heads(const View& view, Same same, KeyOf key_of) {
  if constexpr (std::is_copy_constructible_v<owned_t<result_t<KeyOf, typename View::reference&>>>) {
    return detail::moving_from(detail::run_heads(view, same, key_of));
  } else {
    const auto starts = detail::tabulated(view.extent(), starts_run<Same, KeyOf>{{}, same, key_of}, view);
    const auto marked = views::zip(views::filter(starts, keep_all{}), view);
    return detail::moving_from(detail::second_members(views::filter(marked, mark_is<true>{})));
  }
}

}  // namespace detail

template <execution_policy Policy, source In, output_for<In> Out, class Same = std::equal_to<>,
          callable<detail::reference_t<In>&> Proj = std::identity>
  requires detail::compares<Same, detail::result_t<Proj, detail::reference_t<In>&>>
WEFT_ANYWHERE auto unique_copy(const Policy& policy, In&& in, Out&& out, Same same = {}, Proj proj = {}) {
  return detail::write_range<Out>("unique_copy", policy,
                                  detail::run_heads(views::all(in), same, detail::key_function(proj)), out);
}

template <execution_policy Policy, iterator In, iterator Out,
          detail::compares<detail::iterator_reference_t<In>&> Same = std::equal_to<>>
WEFT_ANYWHERE auto unique_copy(const Policy& policy, In first, In last, Out out, Same same = {}) {
  return detail::write_iterator("unique_copy", policy,
                                views::unique(detail::view_between("unique_copy", first, last), same), out);
}

template <execution_policy Policy, source R, class Same = std::equal_to<>,
          callable<detail::reference_t<R>&> Proj = std::identity>
  requires output_for<R, R> && detail::compares<Same, detail::result_t<Proj, detail::reference_t<R>&>>
WEFT_ANYWHERE auto unique(const Policy& policy, R&& range, Same same = {}, Proj proj = {}) {
  return detail::write_range<R>(
      "unique", policy, detail::moved_heads(views::all(range), same, detail::key_function(proj)), range);
}

template <execution_policy Policy, iterator It,
          detail::compares<detail::iterator_reference_t<It>&> Same = std::equal_to<>>
WEFT_ANYWHERE auto unique(const Policy& policy, It first, It last, Same same = {}) {
  return detail::write_iterator(
      "unique", policy,
      detail::moved_heads(detail::view_between("unique", first, last), same, detail::itself{}), first);
}

/// Keeps the first key of each run, and its value.
template <execution_policy Policy, source Keys, source Values, output_for<Keys> KeysOut,
          output_for<Values> ValuesOut, detail::compares<detail::reference_t<Keys>&> Same = std::equal_to<>>
WEFT_ANYWHERE auto unique_by_key_copy(const Policy& policy, Keys&& keys, Values&& values, KeysOut&& keys_out,
                                      ValuesOut&& values_out, Same same = {}) {
  return detail::write_ranges<KeysOut, ValuesOut>(
      "unique_by_key_copy", policy, detail::run_heads(views::zip(keys, values), same, detail::member<0>{}),
      keys_out, values_out);
}

template <execution_policy Policy, iterator Keys, iterator Values, iterator KeysOut, iterator ValuesOut,
          detail::compares<detail::iterator_reference_t<Keys>&> Same = std::equal_to<>>
WEFT_ANYWHERE auto unique_by_key_copy(const Policy& policy, Keys first, Keys last, Values values,
                                      KeysOut keys_out, ValuesOut values_out, Same same = {}) {
  const auto pairs = detail::pairs_between("unique_by_key_copy", first, last, values);
  return detail::write_iterators("unique_by_key_copy", policy,
                                 detail::run_heads(pairs, same, detail::member<0>{}), keys_out, values_out);
}

template <execution_policy Policy, source Keys, source Values,
          detail::compares<detail::reference_t<Keys>&> Same = std::equal_to<>>
  requires output_for<Keys, Keys> && output_for<Values, Values>
WEFT_ANYWHERE auto unique_by_key(const Policy& policy, Keys&& keys, Values&& values, Same same = {}) {
  return detail::write_ranges<Keys, Values>(
      "unique_by_key", policy, detail::moved_heads(views::zip(keys, values), same, detail::member<0>{}), keys,
      values);
}

template <execution_policy Policy, iterator Keys, iterator Values,
          detail::compares<detail::iterator_reference_t<Keys>&> Same = std::equal_to<>>
WEFT_ANYWHERE auto unique_by_key(const Policy& policy, Keys first, Keys last, Values values, Same same = {}) {
  const auto pairs = detail::pairs_between("unique_by_key", first, last, values);
  return detail::write_iterators("unique_by_key", policy,
                                 detail::moved_heads(pairs, same, detail::member<0>{}), first, values);
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
