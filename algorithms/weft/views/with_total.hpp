// views::with_total: each element beside the total of all of them.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/pipeline/callables.hpp>
#include <weft/views/detail/group_totals.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Maps x to (x, total). Total is a view of one carry.
template <class T, class Total>
struct beside_total : composite {
  Total total;

  template <class Site, class X>
  WEFT_ANYWHERE auto operator()(Site site, X&& x) const -> tuple<T, owned_t<decltype(*total.at(site, 0))>> {
    return {std::forward<X>(x), *total.at(site, 0)};
  }
};

/// Maps (rank, (head flag, (number, x))) to (number, (x, the total of that rank)).
template <class T>
struct beside_group_total {
  template <class Site, class Ranked, class Totals, class A = typename Totals::value_type>
  WEFT_ANYWHERE tuple<std::size_t, tuple<T, A>> operator()(Site site, const Ranked& x,
                                                           const Totals& totals) const {
    const auto& member = weft::get<1>(weft::get<1>(x));
    return {weft::get<0>(member), tuple<T, A>(weft::get<1>(member), totals.at(site, weft::get<0>(x)))};
  }
};

/// with_total of a row, whose team gives it the carry of the whole row.
template <class A, class Op, class Proj>
struct row_total_stage : stage_base<row_total_stage<A, Op, Proj>> {
  using carry = typename accumulator<A, Op>::carry;
  using function_type = Op;
  template <class X>
  using value_type = tuple<X, A>;
  template <class R>
  using reference = tuple<owned_t<R>, A>;
  static constexpr bool sees_whole = true;

  accumulator<A, Op> sum;
  box<Proj> proj;

  static WEFT_ANYWHERE carry seed() { return {}; }
  template <class Site>
  WEFT_ANYWHERE carry join(Site site, const carry& a, const carry& b) const {
    return sum.join(site, a, b);
  }
  template <class Site, class X>
  WEFT_ANYWHERE void absorb(Site site, carry& total, X&& x) const {
    sum.absorb(site, total, detail::invoke(site, *proj, x));
  }
  template <class Sweep, class X, class Extend, class Next>
  static WEFT_ANYWHERE void emit(Sweep /*s*/, const carry& total, X&& x, Extend /*extend*/, Next& next) {
    next(tuple<owned_t<X>, A>(std::forward<X>(x), *total));
  }
};

/// with_total for each group of (number, element). The pairs are read twice, or stored.
template <class Numbered, class A, class Op, class Proj>
class group_total_plan : public view_interface<group_total_plan<Numbered, A, Op, Proj>> {
  using element = std::tuple_element_t<1, typename Numbered::value_type>;

 public:
  using value_type = tuple<std::size_t, tuple<element, A>>;
  using reference = value_type;
  using columns = type_list<>;
  static constexpr view_traits traits = carrying_plan_traits<Numbered>(Numbered::traits.dense);

  group_total_plan(Numbered members, std::size_t most, row_total_stage<A, Op, Proj> stage)
      : members_(std::move(members)), most_(most), stage_(std::move(stage)) {}

  [[nodiscard]] std::size_t extent() const { return most_elements(members_); }

  template <class Map>
  auto rebuild(Map& map) const {
    const auto& engine = map.engine();
    const auto members = engine.indexable(detail::storable(engine, members_, most_));
    const auto operands = detail::transform_members<owned_t<result_t<Proj, element&>>>(members, *stage_.proj);
    const auto totals =
        engine.stored(detail::second_members(detail::totals_of_runs<A>(operands, stage_.sum.function())));
    const auto heads = detail::marked_at_changes(members, std::equal_to<>{}, member<0>{}, itself{});
    return map(detail::look_up(detail::numbered_by_heads(heads), beside_group_total<element>{}, totals));
  }

  template <class F>
  void touch(const element_access& at, F& f) const {
    members_.touch(at.whole(), f);
  }

 private:
  Numbered members_;
  std::size_t most_;
  row_total_stage<A, Op, Proj> stage_;
};

/// One pass finds the total, and the next reads the elements again. Those that cannot be indexed are stored.
template <class V, class A, class Op, class Proj>
class total_plan : public view_interface<total_plan<V, A, Op, Proj>> {
  using stage = row_total_stage<A, Op, Proj>;

 public:
  using source_type = V;
  using value_type = tuple<typename V::value_type, A>;
  using reference = value_type;
  using columns = type_list<>;
  using function_type = projected_call<Op, Proj>;
  static constexpr view_traits traits = whole_step_traits<V>(accumulator<A, Op>::grouping_matters);
  static constexpr bool needs_whole = true;

  total_plan(V base, Op op, Proj proj)
      : base_(std::move(base)), stage_{{}, accumulator<A, Op>(std::move(op)), box<Proj>(std::move(proj))} {}

  [[nodiscard]] const V& inner() const { return base_; }
  [[nodiscard]] std::size_t extent() const { return most_elements(base_); }

  template <class Map>
  WEFT_INLINE_HOST auto rebuild(Map& map) const {
    const auto elements = map.indexable(base_);
    const auto total = map.total_of(views::transform(elements, *stage_.proj), stage_.sum);
    using beside = beside_total<typename V::value_type, std::remove_const_t<decltype(total)>>;
    return views::transform(elements, beside{{}, total});
  }

  template <class Numbered>
  group_total_plan<Numbered, A, Op, Proj> in_groups(const Numbered& members, std::size_t most) const {
    return {members, most, stage_};
  }
  template <class Row>
  auto in_row(const Row& row) const {
    return stage::over(row, stage_);
  }

  template <class F>
  void touch([[maybe_unused]] const element_access& at, [[maybe_unused]] F& f) const {
    if constexpr (V::traits.indexable || V::traits.stores || V::traits.deferred) base_.touch(at.whole(), f);
  }

 private:
  V base_;
  stage stage_;
};

struct make_with_total : needs_argument {
  template <class V, class Op, class Proj = std::identity>
  auto operator()(const V& view, Op op, Proj proj = {}) const {
    require_visible_result<Proj>();
    static_assert(callable<Proj, typename V::value_type&>,
                  "weft: the projection of views::with_total must take one element");
    using operand = owned_t<result_t<Proj, typename V::value_type&>>;
    static_assert(accumulates<Op, operand, operand>,
                  "weft: the operator of views::with_total must take two totals, and give a total");
    using A = reduce_total_t<Op, operand>;
    require_total<A, operand>();
    return total_plan<V, A, Op, function_object_t<Proj>>(view, std::move(op),
                                                         detail::as_function_object(std::move(proj)));
  }
};

}  // namespace detail

namespace views {

/// `with_total(op[, proj])`: (element, total) for each element. The total combines `proj` of all the elements
/// in order, in the type that weft::reduce would without an init. `proj` must be pure.
WEFT_CONSTANT detail::flexible_adaptor<detail::make_with_total> with_total{};

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
