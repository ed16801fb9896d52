// views::expand: each element as many times as its size says.
#pragma once

#include <weft/views/offsets.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// An element that is costly to copy is referred to.
template <class V, class Rank>
using ranked_t = tuple<std::conditional_t<device_element<typename V::value_type>, typename V::value_type,
                                          const typename V::value_type&>,
                       Rank>;

/// A source whose positions find their elements by a search of the stored offsets, so that work is shared out by
/// position whatever the sizes are.
template <class V, class Starts, class Rank, bool Late>
class expansion : public view_interface<expansion<V, Starts, Rank, Late>> {
 public:
  using value_type = tuple<typename V::value_type, Rank>;
  using reference = ranked_t<V, Rank>;
  using columns = type_list<value_type>;
  static constexpr view_traits traits =
      view_traits{.leaf = true, .searches = true, .late = Late, .unbounded = Late}.reading(V::traits);

  WEFT_ANYWHERE expansion(V base, Starts starts, std::size_t first, std::size_t size)
      : base_(std::move(base)), starts_(std::move(starts)), first_(first), size_(size) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const { return size_; }
  [[nodiscard]] WEFT_ANYWHERE std::size_t live() const { return start(live_extent(base_)); }

  template <class Site>
  WEFT_ANYWHERE reference at(Site site, std::size_t i) const {
    const std::size_t position = first_ + i;
    if (position < owned_.first || position >= owned_.last) seek(position);
    return {base_.at(site, owner_), static_cast<Rank>(position - owned_.first)};
  }
  [[nodiscard]] WEFT_ANYWHERE expansion slice(std::size_t first, std::size_t count) const {
    return {base_, starts_, first_ + first, count};
  }
  template <class Map>
  WEFT_ANYWHERE expansion rebuild(Map& /*map*/) const {
    return *this;
  }

 private:
  [[nodiscard]] WEFT_ANYWHERE std::size_t start(std::size_t element) const {
    return static_cast<std::size_t>(starts_.at(on_host{}, element));
  }

  // Gallops on from the last owner, if that is behind, and then bisects.
  WEFT_ANYWHERE void seek(std::size_t position) const {
    std::size_t low = 0;
    std::size_t high = live_extent(base_);
    if (owned_.last != 0 && position >= owned_.last) {
      low = owner_ + 1;
      std::size_t step = 1;
      for (; step < high - low && start(low + step) <= position; step *= 2) low += step;
      high = lesser(high, low + step);
    }
    while (high - low > 1) {
      const std::size_t middle = low + (high - low) / 2;
      (start(middle) <= position ? low : high) = middle;
    }
    owner_ = low;
    owned_ = {start(low), start(low + 1)};
  }

  V base_;
  Starts starts_;
  std::size_t first_, size_;
  mutable std::size_t owner_ = 0;
  mutable bounds owned_{0, 0};
};

template <class V, class SizeOf>
class expand_plan : public view_interface<expand_plan<V, SizeOf>> {
  using rank = decltype(+std::declval<result_t<SizeOf, const typename V::value_type&>>());

 public:
  using value_type = tuple<typename V::value_type, rank>;
  using reference = ranked_t<V, rank>;
  using columns = type_list<>;
  using function_type = SizeOf;
  static constexpr view_traits traits = planned_traits<V>(false);

  WEFT_ANYWHERE expand_plan(V base, SizeOf size_of) : base_(std::move(base)), size_of_(std::move(size_of)) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const { return base_.extent() == 0 ? 0 : unknown_extent; }

  template <class Map>
  WEFT_ANYWHERE auto rebuild(Map& map) const {
    auto& engine = map.engine();
    constexpr bool late = !std::remove_reference_t<decltype(engine)>::waits;
    auto base = elements(map);
    auto starts = engine.stored(detail::offsets_of<std::ptrdiff_t>(base, *size_of_));
    std::size_t size = unknown_extent;
    if constexpr (!late) size = static_cast<std::size_t>(engine.read(starts, base.extent()));
    return expansion<decltype(base), decltype(starts), rank, late>(base, starts, 0, size);
  }

 private:
  // What is costly to make is made once, and not for each rank.
  template <class Map>
  WEFT_ANYWHERE auto elements(Map& map) const {
    if constexpr (device_element<typename V::value_type> || std::is_lvalue_reference_v<typename V::reference>) {
      return map.stored(base_);
    } else {
      return map.engine().stored(base_);
    }
  }

  V base_;
  box<SizeOf> size_of_;
};

template <class SizeOf, class T>
concept size_function = callable<SizeOf, const T&> && std::integral<owned_t<result_t<SizeOf, const T&>>>;

}  // namespace detail

namespace views {

/// (element, rank) for each rank below `size_of(element)`, the rank in the type of that size. `size_of` must be
/// pure. A negative size is reported as std::invalid_argument by the call that meets it.
template <source R, detail::size_function<detail::value_t<R>> SizeOf>
WEFT_ANYWHERE auto expand(R&& range, SizeOf size_of) {
  detail::require_visible_result<SizeOf>();
  auto base = views::all(std::forward<R>(range));
  return detail::expand_plan<decltype(base), SizeOf>(std::move(base), std::move(size_of));
}

template <std::copy_constructible SizeOf>
WEFT_ANYWHERE auto expand(SizeOf size_of) {
  return detail::adaptor([size_of](const auto& view) { return views::expand(view, size_of); });
}

}  // namespace views
}  // namespace weft::inline WEFT_ABI
