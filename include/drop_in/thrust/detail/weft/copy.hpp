// copy_if. A plain copy is Thrust's.
#pragma once

#include <thrust/copy.h>
#include <thrust/detail/weft/overlap.hpp>
#include <thrust/detail/weft/replace.hpp>

#include <weft/algorithm/copy.hpp>
#include <weft/views/elements.hpp>

namespace weft::inline WEFT_ABI::drop_in {

/// Copies the elements for which the predicate returns Wanted. With a stencil, it tests the stencil instead.
template <bool Wanted, class Exec, class In, class Out, class Pred, class... Stencil>
Out select(context<Exec>& on, const In& first, const In& last, const Out& out, const Pred& pred,
           const Stencil&... stencil) {
  const auto in = drop_in::input<Exec>(first, last);
  const auto keeps = drop_in::predicate_is<Wanted>(drop_in::returning<bool>(pred));
  const auto job = [&](const auto& to) {
    if constexpr (sizeof...(Stencil) == 0) {
      return weft::copy_if(on.waiting(), in, to, keeps).size();
    } else {
      const auto pairs = views::zip(drop_in::input<Exec>(stencil, in.size())..., in);
      const auto kept = pairs | views::filter(drop_in::of_first(keeps)) | views::values;
      return weft::copy(on.waiting(), kept, to).size();
    }
  };
  return drop_in::after(out, drop_in::write(on, in.size(), job, drop_in::output<Exec, value_t<In>>(out)));
}

template <class Exec, readable In, writable<value_t<In>> Out, class Pred>
Out copy_if(context<Exec>& on, In first, In last, Out out, Pred pred) {
  return drop_in::select<true>(on, first, last, out, pred);
}

template <class Exec, readable In, readable Stencil, writable<value_t<In>> Out, class Pred>
Out copy_if(context<Exec>& on, In first, In last, Stencil stencil, Out out, Pred pred) {
  return drop_in::select<true>(on, first, last, out, pred, stencil);
}

}  // namespace weft::inline WEFT_ABI::drop_in

WEFT_THRUST_REPLACE(copy_if)
