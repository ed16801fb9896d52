// views::expand: each element as many times as its size says.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/views/detail/expansion.hpp>
#include <weft/views/detail/located.hpp>
#include <weft/views/enumerate.hpp>
#include <weft/views/filter.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Maps (position, element) to an owner, whose `start` holds the element's size until start_stage has run.
template <class SizeOf, class Kept>
struct with_size : composite, checks_input {
  SizeOf size_of;

  template <class Check, class Numbered>
  WEFT_ANYWHERE owner<Kept> operator()(Check check, const Numbered& x) {
    const auto& element = weft::get<1>(x);
    const auto size = detail::invoke(check.site, size_of, element);
    return {detail::valid_size(check, size, static_cast<std::size_t>(weft::get<0>(x))), Kept(element)};
  }
};

struct has_nonzero_size {
  template <class Kept>
  WEFT_ANYWHERE bool operator()(const owner<Kept>& x) const {
    return x.start != 0;
  }
};

/// An exclusive scan that turns each owner's size into its start, and stores the sum of all sizes in `total`.
template <class Cell>
struct start_stage : stage_base<start_stage<Cell>> {
  using carry = std::size_t;
  template <class X>
  using value_type = X;
  template <class R>
  using reference = owned_t<R>;
  static constexpr bool flushes = true;

  Cell total;
  fault_reporter faults;

  static WEFT_ANYWHERE carry seed() { return 0; }
  template <class Site>
  static WEFT_ANYWHERE carry join(Site /*site*/, carry a, carry b) {
    return add_sizes{}(a, b);
  }
  template <class Site, class Owner>
  static WEFT_ANYWHERE void absorb(Site site, carry& sum, const Owner& x) {
    sum = join(site, sum, x.start);
  }

  template <class Sweep, class Kept, class Extend, class Next>
  static WEFT_ANYWHERE void emit(Sweep /*s*/, const carry& sum, owner<Kept> x, Extend extend, Next& next) {
    const std::size_t start = sum;
    extend(x);
    next(owner<Kept>{start, std::move(x.element)});
  }

  template <class Sweep, class Source, class Next>
  WEFT_ANYWHERE void flush(Sweep /*s*/, carry sum, const Source& /*source*/, Next& /*next*/) const {
    constexpr typename Sweep::site site;
    if (sum == too_many) return faults.report(site, fault::sizes_too_large, std::uint64_t{1} << 50U);
    total.at(site, 0) = sum;
  }
};

template <class V, class SizeOf>
class expand_plan : public view_interface<expand_plan<V, SizeOf>> {
  using element = typename V::value_type;
  using rank = decltype(+std::declval<result_t<SizeOf, const element&>>());

 public:
  using value_type = tuple<element, rank>;
  using reference = ranked_t<element, rank>;
  using columns = type_list<>;
  using function_type = SizeOf;
  static constexpr view_traits traits = planned_traits<V>(false);

  WEFT_ANYWHERE expand_plan(V base, SizeOf size_of) : base_(std::move(base)), size_of_(std::move(size_of)) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const { return base_.extent() == 0 ? 0 : unknown_extent; }

  template <class Map>
  auto rebuild(Map& map) const {
    auto& engine = map.engine();
    constexpr bool device_sized = !std::remove_reference_t<decltype(engine)>::waits;
    auto total = engine.template cell<std::size_t>();
    const auto sized =
        detail::look_up(numbered(engine.resolve(base_)), with_size<SizeOf, element>{{}, {}, *size_of_});
    auto owners = engine.stored(start_stage<decltype(total)>::over(views::filter(sized, has_nonzero_size{}),
                                                                   {{}, total, engine.faults()}));
    if constexpr (device_sized) {
      return expansion<decltype(owners), rank, true>(owners, 0, unknown_extent, total.data());
    } else {
      return expansion<decltype(owners), rank, false>(owners, 0, engine.value_in(total));
    }
  }

 private:
  // An indexable source stays indexable, so that each size is computed only once, while the tile loads.
  template <class Source>
  static auto numbered(const Source& source) {
    if constexpr (Source::traits.indexable) {
      return make_enumerate{}(source);
    } else {
      return located_view<Source>(source);
    }
  }

  V base_;
  box<SizeOf> size_of_;
};

struct make_expand : needs_argument {
  template <class V, class SizeOf>
  WEFT_ANYWHERE auto operator()(const V& view, SizeOf size_of) const {
    require_visible_result<SizeOf>();
    static_assert(
        requires { requires std::integral<owned_t<result_t<SizeOf, const typename V::value_type&>>>; },
        "weft: the function of views::expand must take one element, and give an integer");
    return expand_plan<V, function_object_t<SizeOf>>(view, detail::as_function_object(std::move(size_of)));
  }
};

}  // namespace detail

namespace views {

/// `expand(size_of)`: (element, rank) for each rank below `size_of(element)`, in the type of that size.
/// `size_of` must be pure. A negative size is reported as std::invalid_argument by the call that meets it.
WEFT_CONSTANT detail::flexible_adaptor<detail::make_expand> expand{};

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
