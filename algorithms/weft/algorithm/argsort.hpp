// argsort: the positions of the elements, in the order that a stable sort would put them in. It sorts a copy
// of the keys. Throws std::invalid_argument if the output's type cannot hold every position.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/transform.hpp>
#include <weft/sorting/run.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class Keys, class Index, class Comp>
class argsort_plan : public view_interface<argsort_plan<Keys, Index, Comp>> {
 public:
  using value_type = Index;
  using reference = Index;
  using columns = type_list<>;
  static constexpr view_traits traits = planned_traits<Keys>(Keys::traits.dense);
  static constexpr bool writes_itself = traits.dense;

  argsort_plan(Keys keys, Comp comp) : keys_(std::move(keys)), comp_(std::move(comp)) {}

  [[nodiscard]] std::size_t extent() const { return most_elements(keys_); }

  template <class Engine, class Out>
  void write_to(Engine& engine, const Out& out) const {
    if constexpr (is_span<Out> && std::same_as<typename Out::value_type, Index>) {
      sort_into(engine, detail::sortable_copy(engine, keys_), out);
    } else {
      engine.write(sorted(engine), out);
    }
  }

  template <class Map>
  auto rebuild(Map& map) const {
    return sorted(map.engine());
  }

 private:
  template <class Engine>
  auto sorted(Engine& engine) const {
    const auto keys = detail::sortable_copy(engine, keys_);
    const auto positions = engine.room_for(keys.extent(), Index{});
    sort_into(engine, keys, positions);
    return detail::as_long_as(positions, keys);
  }

  template <class Engine, class Stored, class Out>
  void sort_into(Engine& engine, const Stored& keys, const Out& out) const {
    if (keys.extent() > 1 && std::cmp_greater(keys.extent() - 1, +std::numeric_limits<Index>::max()))
      throw_invalid("argsort", "the output's type cannot hold every position; the elements", keys.extent());
    engine.write(views::transform(iota_view<std::size_t>(0, keys.extent()), construct<Index>{}), out);
    detail::sort_resolved<true>(engine, views::zip(keys, out), detail::order_by_key(*comp_));
  }

  Keys keys_;
  box<Comp> comp_;
};

template <class Out>
using index_t =
    std::conditional_t<std::integral<typename Out::value_type>, typename Out::value_type, std::size_t>;

}  // namespace detail

template <execution_policy Policy, source In, output_of<std::size_t> Out, class Comp = std::less<>,
          callable<detail::reference_t<In>> Proj = std::identity>
  requires detail::orders<Comp, detail::owned_t<detail::projected_t<Proj, In>>&>
auto argsort(const Policy& policy, In&& in, Out&& out, Comp comp = {}, Proj proj = {}) {
  auto keys = views::transform(in, proj);
  using plan = detail::argsort_plan<decltype(keys), detail::index_t<detail::view_t<Out>>, Comp>;
  return detail::write_range<Out>("argsort", policy, plan(keys, comp), out);
}

template <execution_policy Policy, iterator In, iterator Out, class Comp = std::less<>>
  requires detail::orders<Comp, detail::iterator_value_t<In>&>
auto argsort(const Policy& policy, In first, In last, Out out, Comp comp = {}) {
  using plan =
      detail::argsort_plan<detail::iterator_view_t<In>, detail::index_t<detail::iterator_view_t<Out>>, Comp>;
  return detail::write_iterator("argsort", policy, plan(detail::view_between("argsort", first, last), comp),
                                out);
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
