// All that the drop-in needs of weft besides its public names. No other file here names weft::detail.
#pragma once

#include <weft/algorithm/detail/extrema.hpp>
#include <weft/algorithm/detail/predicates.hpp>
#include <weft/sorting/keys/codes.hpp>
#include <weft/support/bisect.hpp>
#include <weft/views/elements.hpp>

namespace weft::inline WEFT_ABI::drop_in {

/// The size of an output that is given by its start alone.
inline constexpr std::size_t unbounded = detail::unknown_extent;

/// Memory that the policy's processor can reach, as all that Thrust is given must be. It is never staged.
template <class Policy, class T>
using span_for = detail::span_view<T, Policy::where == detail::processor::gpu ? detail::space::device
                                                                              : detail::space::host>;

/// Any random-access iterator as a view of Values, which is dereferenced where the call runs.
template <class It, class Value>
using iterator_view = detail::iterator_view<It, Value>;

/// nvcc's host pass cannot tell what this lambda returns.
template <class F>
concept hides_result = detail::hides_result_type<F>;

/// weft sorts keys of this type by radix, where the comparator is one of the standard's.
template <class T>
concept sorts_by_radix = detail::coded_number<T> && !std::is_enum_v<T>;

/// While it lives, weft's calls on this thread are traced as one WEFT_TRACE line, under the name it is given.
using traced_call = detail::call_trace;

/// The std::invalid_argument by which weft refuses an overlap, before any work.
using detail::overlap_error;

inline bool in_emulated_kernel() { return detail::runtime::emulating_kernel(); }

/// Base of a callable that is told whether a kernel or the host calls it: `operator()(site, arguments...)`.
using site_aware = detail::composite;

/// `f(arguments...)`. In a kernel it is an error if only the host has that function.
template <class F, class... A>
WEFT_ANYWHERE decltype(auto) call_at(detail::on_host /*site*/, F& f, A&&... arguments) {
  return f(std::forward<A>(arguments)...);
}
template <class F, class... A>
WEFT_DEVICE_INLINE decltype(auto) call_at(detail::on_device /*site*/, F& f, A&&... arguments) {
  return detail::marked(f)(std::forward<A>(arguments)...);
}

/// The first position in a range of which a predicate is false.
using detail::bisect;

/// Wraps a predicate in one that tests whether it returns Wanted.
using detail::predicate_is;

/// A predicate of the first member of a pair.
template <class Pred>
auto of_first(const Pred& pred) {
  return detail::projected(pred, detail::member<0>{});
}

/// As weft::minmax_element, but of several greatest elements it finds the first.
template <class Policy, class View, class Comp>
auto first_extrema(const Policy& policy, const View& view, const Comp& comp) {
  return detail::extrema_from<detail::first_min, detail::first_max>("minmax_element", policy, view.begin(),
                                                                    view, comp);
}

}  // namespace weft::inline WEFT_ABI::drop_in
