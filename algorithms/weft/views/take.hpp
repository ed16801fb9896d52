// views::take and views::drop: the elements before a position, and those from it on.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/views/detail/limit.hpp>
#include <weft/views/elements.hpp>
#include <weft/views/enumerate.hpp>
#include <weft/views/filter.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class Length, bool Below>
struct numbered_against {
  Length length;

  template <class Numbered>
  WEFT_ANYWHERE bool operator()(const Numbered& x) const {
    return (static_cast<std::size_t>(weft::get<0>(x)) < length()) == Below;
  }
};

/// Numbers the elements as enumerate does, for a filter that keeps the first `length`.
template <class Length>
struct take_stage : enumerate_stage {
  static constexpr bool ends = true;

  Length length;

  [[nodiscard]] WEFT_ANYWHERE bool is_over(std::size_t count) const { return count >= length(); }

  [[nodiscard]] WEFT_ANYWHERE std::size_t most_yielded() const {
    if constexpr (std::same_as<Length, known_length>) {
      return length();
    } else {
      return unknown_extent;
    }
  }

  template <class V>
  static WEFT_ANYWHERE auto over(const V& base, const take_stage& stage) {
    if constexpr (V::traits.dense) {
      return enumerate_stage::over(base, stage);
    } else {
      return carry_view<V, take_stage>(base, stage);
    }
  }
};

template <bool Below, class Numbered, class Length>
WEFT_ANYWHERE auto by_number(const Numbered& numbered, const Length& length) {
  return detail::second_members(views::filter(numbered, numbered_against<Length, Below>{length}));
}

template <class V, class Length>
WEFT_ANYWHERE auto first_of(const V& view, const Length& length) {
  if constexpr (V::traits.dense) {
    return detail::limited(view, length);
  } else {
    return detail::by_number<true>(take_stage<Length>::over(view, {{}, length}), length);
  }
}

/// Defers a take until the pipeline runs, because its length or its source's length is not known before then.
template <class V, class Length>
class take_plan : public view_interface<take_plan<V, Length>> {
 public:
  using value_type = typename V::value_type;
  using reference = typename V::reference;
  using columns = type_list<>;
  static constexpr view_traits traits = [] {
    view_traits t = planned_traits<V>(false);
    t.stores = V::traits.stores;
    return t;
  }();

  WEFT_ANYWHERE take_plan(V base, Length length) : base_(std::move(base)), length_(length) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const { return most_elements(base_); }
  template <class Map>
  WEFT_ANYWHERE auto rebuild(Map& map) const {
    if constexpr (std::is_pointer_v<Length>) {
      return detail::first_of(map(base_), map.engine().length_in(length_));
    } else {
      return detail::first_of(map(base_), length_);
    }
  }

  template <class F>
  void touch(const element_access& at, F& f) const {
    base_.touch(at.first_only(), f);
  }

 private:
  V base_;
  Length length_;
};

}  // namespace detail

namespace views {

/// The first `n` elements, or all if there are fewer. Throws std::invalid_argument if `n` is negative.
template <source R>
WEFT_ANYWHERE auto take(R&& range, detail::length n) {
  const detail::known_length length{n.checked("views::take")};
  const auto base = views::all(std::forward<R>(range));
  if constexpr (decltype(base)::traits.planned) {
    return detail::take_plan<std::remove_const_t<decltype(base)>, detail::known_length>(base, length);
  } else {
    return detail::first_of(base, length);
  }
}

/// The same with `*n`, which is read each time that the pipeline runs: under .async(), by the device.
template <source R, std::integral N>
WEFT_ANYWHERE auto take(R&& range, const N* n) {
  if (n == nullptr) detail::refuse_argument("views::take", "the pointer to the length is null");
  auto base = views::all(std::forward<R>(range));
  return detail::take_plan<decltype(base), const N*>(std::move(base), n);
}

template <class N>
  requires std::integral<std::remove_pointer_t<N>>
WEFT_ANYWHERE auto take(N n) {
  if constexpr (std::integral<N>) static_cast<void>(detail::length(n).checked("views::take"));
  return detail::adaptor([n](const auto& view) { return views::take(view, n); });
}

/// All but the first `n` elements. Throws std::invalid_argument if `n` is negative.
template <source R>
WEFT_ANYWHERE auto drop(R&& range, detail::length n) {
  const std::size_t count = n.checked("views::drop");
  const auto base = views::all(std::forward<R>(range));
  if constexpr (decltype(base)::traits.indexable) {
    const std::size_t first = detail::min(count, base.extent());
    return base.slice(first, base.extent() - first);
  } else {
    return detail::by_number<false>(detail::make_enumerate{}(base), detail::known_length{count});
  }
}

template <std::integral N>
WEFT_ANYWHERE auto drop(N n) {
  return detail::adaptor([count = detail::length(n).checked("views::drop")](const auto& view) {
    return views::drop(view, count);
  });
}

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
