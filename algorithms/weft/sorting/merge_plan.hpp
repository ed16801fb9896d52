// A merge or a set operation as a view that an algorithm writes.
#pragma once

#include <weft/engine/arguments.hpp>
#include <weft/engine/write.hpp>
#include <weft/sorting/cpu/merge.hpp>
#include <weft/sorting/keys/ordering.hpp>
#include <weft/sorting/merge/gpu.hpp>

namespace weft::inline WEFT_ABI::detail {

template <set_rule Rule, class A, class B, class Order>
class merge_plan : public view_interface<merge_plan<Rule, A, B, Order>> {
 public:
  using value_type = merged_t<Rule, A, B>;
  using reference = value_type;
  using columns = type_list<>;
  using function_type = Order;
  static constexpr view_traits traits =
      planned_traits<A, B>(!Rule.matches && A::traits.dense && B::traits.dense);
  static constexpr bool counts_itself = true;

  WEFT_ANYWHERE merge_plan(A a, B b, Order order)
      : a_(std::move(a)), b_(std::move(b)), order_(std::move(order)) {}

  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const {
    const std::size_t a = most_elements(a_);
    const std::size_t b = most_elements(b_);
    return Rule.only_b ? min(a + b, unknown_extent) : Rule.only_a ? a : min(a, b);
  }

  template <class Map>
  WEFT_ANYWHERE auto rebuild(Map& map) const {
    return merge_plan<Rule, decltype(map.indexable(a_)), decltype(map.indexable(b_)), Order>{
        map.indexable(a_), map.indexable(b_), order_};
  }

  template <class F>
  void touch(const element_access& /*at*/, F& f) const {
    detail::touch_anywhere(a_, f);
    detail::touch_anywhere(b_, f);
  }

  template <class Out, class Cell>
  void launch(workspace& work, const Out& out, const Cell& length) const {
    using inputs = merge_inputs<A, B, value_type, Order>;
    if (extent() != 0 || length.reports)
      merge_pass<Rule, inputs, Out, Cell>::launch(work, {a_, b_, order_}, out, length, extent());
  }

  template <class Engine, class Out>
  WEFT_ANYWHERE std::size_t write(const Engine& engine, const Out& out) const {
    return cpu_merge<Rule, A, B, Order>{a_, b_, order_}.template write<value_type>(engine, out);
  }

  template <class Engine>
  WEFT_ANYWHERE bool all_matched(const Engine& engine) const {
    return cpu_merge<Rule, A, B, Order>{a_, b_, order_}.all_matched(engine);
  }

 private:
  A a_;
  B b_;
  Order order_;
};

template <set_rule Rule, class A, class B, class Comp, class ProjA = std::identity,
          class ProjB = std::identity>
WEFT_ANYWHERE auto merged(const A& a, const B& b, Comp comp, ProjA left = {}, ProjB right = {}) {
  using order = ordering<Comp, function_object_t<ProjA>, function_object_t<ProjB>>;
  return merge_plan<Rule, A, B, order>(a, b,
                                       order(std::move(comp), detail::as_function_object(std::move(left)),
                                             detail::as_function_object(std::move(right))));
}

template <set_rule Rule, class A, class B, class Comp>
WEFT_ANYWHERE auto merged_pairs(const A& a, const B& b, Comp comp) {
  return detail::merged<Rule>(a, b, std::move(comp), key_of_pair<std::identity>{},
                              key_of_pair<std::identity>{});
}

/// Comp orders the elements of A and of B, as the projections give them.
template <class Comp, class A, class B, class ProjA = std::identity, class ProjB = std::identity>
concept orders_ranges = orders<Comp, result_t<ProjA, reference_t<A>&>, result_t<ProjB, reference_t<B>&>>;

template <class Comp, class A, class B>
concept orders_iterators = orders<Comp, iterator_reference_t<A>&, iterator_reference_t<B>&>;

}  // namespace weft::inline WEFT_ABI::detail
