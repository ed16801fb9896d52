// Range adaptor closures: pipeline steps that have no source yet, and the `|` that applies them to one.
#pragma once

#include <weft/views/all.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Base of the steps that take a grouping view itself. Any other step gets its groups as std::spans.
struct per_group {};

template <class First, class Next>
struct both_steps : per_group {
  First first;
  Next next;

  template <class V>
  WEFT_ANYWHERE auto operator()(const V& view) const {
    return next(first(view));
  }
};

struct adaptor_tag {};

/// A step that has no source yet. Write `source | step` or `step(source)`, or compose two by `step | step`.
template <class Apply>
class adaptor : adaptor_tag {
 public:
  WEFT_ANYWHERE explicit adaptor(Apply apply) : apply_(std::move(apply)) {}

  template <source R>
  WEFT_ANYWHERE auto operator()(R&& range) const {
    if constexpr (grouping<R> && std::derived_from<Apply, per_group>) {
      return apply_(range);
    } else {
      return apply_(views::all(std::forward<R>(range)));
    }
  }
  [[nodiscard]] WEFT_ANYWHERE const Apply& function() const { return apply_; }
  /// So that a step without arguments can be written with or without parentheses.
  WEFT_ANYWHERE adaptor operator()() const { return *this; }

  template <source R>
  friend WEFT_ANYWHERE auto operator|(R&& range, const adaptor& step) {
    return step(std::forward<R>(range));
  }

  template <class Next>
  WEFT_ANYWHERE auto operator|(const adaptor<Next>& next) const {
    return adaptor<both_steps<adaptor, adaptor<Next>>>({{}, *this, next});
  }

 private:
  Apply apply_;
};

template <class Make, class... Argument>
struct bound_step : std::conditional_t<std::derived_from<Make, per_group>, per_group, type_list<>> {
  tuple<box<Argument>...> arguments;

  template <class V>
  WEFT_ANYWHERE auto operator()(const V& view) const {
    return with_indices<sizeof...(Argument)>(
        [&](auto... i) { return Make{}(view, *weft::get<i.value>(arguments)...); });
  }
};

/// Base of a flexible_adaptor's Make whose own arguments are never ranges, so a leading range is the source.
struct over_sources {
  template <class First>
  static constexpr bool is_input = source<First>;
};

/// The same for a Make that must have an argument, so that a lone one is never the source.
struct needs_argument : over_sources {};

/// A step that may be called with its source or without. `Make{}(view, arguments...)` builds its view, and
/// Make::is_input tells whether the first argument of a call is the source.
template <class Make>
struct flexible_adaptor : adaptor<Make> {
  WEFT_ANYWHERE flexible_adaptor() : adaptor<Make>({}) {}
  WEFT_ANYWHERE adaptor<Make> operator()() const { return *this; }

  template <class First, class... Rest>
  WEFT_ANYWHERE auto operator()(First&& first, Rest... rest) const {
    if constexpr (Make::template is_input<First> &&
                  (sizeof...(Rest) > 0 || !std::derived_from<Make, needs_argument>)) {
      return bound(std::move(rest)...)(std::forward<First>(first));
    } else {
      return bound(std::forward<First>(first), std::move(rest)...);
    }
  }

 private:
  template <class... Argument>
  static WEFT_ANYWHERE auto bound(Argument... argument) {
    return adaptor<bound_step<Make, Argument...>>({{}, {box<Argument>(std::move(argument))...}});
  }
};

/// Accepts any argument, but through a conversion. The overloads that only hold a static_assert take one, so
/// that a valid overload is always preferred.
struct any_argument {
  any_argument() = default;
  template <class T>
  WEFT_ANYWHERE any_argument(const T& /*argument*/) {}
};

}  // namespace weft::inline WEFT_ABI::detail
