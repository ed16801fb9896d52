// top_k and partial_sort_copy write the start of a stable sort: as many elements as the output holds, or all
// if there are fewer. A sample gives a threshold, one pass keeps the few candidates that are at
// least as good, and only those are sorted.
#pragma once

#include <weft/config/begin.hpp>

#include <cmath>

#include <weft/sorting/run.hpp>
#include <weft/sorting/select/row_select.hpp>
#include <weft/views/elements.hpp>
#include <weft/views/enumerate.hpp>
#include <weft/views/filter.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// How to sample n elements for the first k. The threshold is the `rank`-th best of the winners of `heats`,
/// in each of which `entrants` sampled elements compete; so at least `rank` elements are as good.
struct sample_design {
  std::size_t rank, heats, entrants, stride;

  /// If the call may `retry`, the rank is four standard deviations above the number of samples that the first
  /// k are expected to have. Otherwise it is k, which always leaves enough candidates.
  sample_design(std::size_t n, std::size_t k, bool retry) : rank(k) {
    const double share = static_cast<double>(k) / static_cast<double>(n);
    double samples = min(4 * std::sqrt(static_cast<double>(n) * static_cast<double>(max(k, 16))),
                         static_cast<double>(n) / 16);
    if (retry) {
      samples = std::min({samples, static_cast<double>(tuning::top_k_samples), 256 / share});
      rank = min(static_cast<std::size_t>(samples * share + 4 * std::sqrt(samples * share) + 3), k);
    }
    const auto wanted = static_cast<std::size_t>(samples);
    heats = max(min(4 * rank, wanted), max(wanted / tuning::top_k_entrants, rank));
    entrants = max(wanted / heats, 1);
    stride = n / (heats * entrants);
  }

  [[nodiscard]] bool is_worthwhile() const { return 3 * rank <= heats; }
  [[nodiscard]] std::size_t likely_most_candidates() const { return (3 * rank + 32) * stride; }
};

/// Gives the (element, position) that wins a heat. Neighbouring samples are in different heats.
template <class Comp, class Proj>
struct heat_winner {
  sample_design design;
  ordering<Comp, Proj> order;

  template <class Site, class Table, class T = typename Table::value_type>
  WEFT_ANYWHERE tuple<T, std::size_t> operator()(Site site, std::size_t heat, const Table& table) const {
    std::size_t position = sampled_position(heat, design.stride);
    T best(table.at(site, position));
    WEFT_UNROLL_BY(sizeof(T) <= 8 ? 8 : 1)
    for (std::size_t k = 1; k < design.entrants; ++k) {
      const std::size_t other = sampled_position(heat + k * design.heats, design.stride);
      T x(table.at(site, other));
      if (!detail::sorts_before(site, order, x, best)) continue;
      detail::overwrite(best, std::move(x));
      position = other;
    }
    return {std::move(best), position};
  }
};

/// Tests whether a (position, element) comes no later in a stable sort than the threshold, which is a view of
/// one (element, position).
template <class Threshold, class Comp, class Proj>
struct meets_threshold : composite {
  Threshold threshold;
  ordering<Comp, Proj> order;

  template <class Site, class Numbered>
  WEFT_ANYWHERE bool operator()(Site site, Numbered& x) const {
    auto&& last = threshold.at(site, 0);
    // Nearly all fail, which for a number the comparator tells sooner than the codes do.
    if constexpr (coded_number<owned_t<result_t<Proj, decltype(weft::get<1>(x))>>>) {
      if (order(site, weft::get<0>(last), weft::get<1>(x))) return false;
    }
    if (detail::sorts_before(site, order, weft::get<0>(last), weft::get<1>(x))) return false;
    return static_cast<std::size_t>(weft::get<0>(x)) <= weft::get<1>(last) ||
           detail::sorts_before(site, order, weft::get<1>(x), weft::get<0>(last));
  }
};

template <class In, class Comp, class Proj>
class first_sorted_plan : public view_interface<first_sorted_plan<In, Comp, Proj>> {
 public:
  using value_type = typename In::value_type;
  using reference = value_type;
  using columns = type_list<>;
  static constexpr view_traits traits = planned_traits<In>(In::traits.dense);

  first_sorted_plan(In in, std::size_t count, ordering<Comp, Proj> order)
      : in_(std::move(in)), count_(count), order_(std::move(order)) {}

  [[nodiscard]] std::size_t extent() const { return min(most_elements(in_), count_); }
  [[nodiscard]] std::size_t most() const { return count_; }
  [[nodiscard]] const ordering<Comp, Proj>& order() const { return order_; }

  template <class Map>
  auto with_input(const Map& map) const {
    return first_sorted_plan<decltype(map(in_)), Comp, Proj>(map(in_), count_, order_);
  }

  template <class Map>
  auto rebuild(Map& map) const {
    auto& engine = map.engine();
    const auto in = map.indexable(in_);
    if constexpr (!decltype(in)::traits.device_sized) {
      if (count_ == 0) return detail::sortable_copy(engine, in.slice(0, 0));
      if constexpr (std::remove_cvref_t<decltype(engine)>::on_gpu) {
        if (const auto best = as_one_row(engine, in)) return *best;
      } else if constexpr (light_record<value_type>) {
        // Threads share a long input better by its sample.
        const bool is_shared =
            std::remove_cvref_t<decltype(engine)>::parallel && in.extent() >= tuning::top_k_sampled_size;
        if (count_ <= tuning::top_k_inserted && count_ < in.extent() && !is_shared) {
          if (const auto best = by_insertion(engine, in)) return *best;
        }
      }
      if (in.extent() >= tuning::top_k_sampled_size && count_ < in.extent()) {
        const sample_design design(in.extent(), count_, std::remove_cvref_t<decltype(engine)>::waits);
        if (const auto few = from_candidates(engine, in, design)) return *few;
      }
    }

    const auto all = detail::sortable_copy(engine, in);
    detail::sort_resolved<true>(engine, all, order_, unsegmented{}, wanted());
    return detail::limited(all, known_length{count_});
  }

 private:
  [[nodiscard]] bounds wanted() const { return {0, count_}; }

  // For a small k that needs no sample and no wait, but it reads more slowly.
  template <class Engine, class Resolved>
  std::optional<device_span<value_type>> as_one_row(const Engine& engine, const Resolved& in) const {
    workspace& work = engine.work();
    const std::size_t size = in.extent();
    const auto units = static_cast<std::size_t>(work.properties().compute_units);
    if (count_ >= size || count_ > select_shape::most_kept(work.properties()) ||
        size > units * tuning::select_unit_elements)
      return {};
    require_device_callable<ordering<Comp, Proj>>();
    const device_span<value_type> best(work.scratch<value_type>(count_), count_);
    const group_members<value_type, value_type, true> row(size);
    if (!detail::select_rows(work, in, row, order_, {1, size, size}, count_, best)) return {};
    return best;
  }

  // For a small k on the CPU, choosing by insertion costs no more than copying the input for a sort would.
  // Returns std::nullopt if far more elements are inserted than a random order would have.
  template <class Engine, class Resolved>
  auto by_insertion(Engine& engine, const Resolved& in) const {
    auto best = detail::sortable_copy(engine, in.slice(0, count_));
    const in_place_steps<movable_records<decltype(best)>, ordering<Comp, Proj>> steps{{best}, order_};
    detail::insertion_sort(steps, wanted());
    std::size_t allowed = 16 * count_ + in.extent() / count_;
    for (std::size_t i = count_; i < in.extent(); ++i) {
      value_type last = steps.records.take(count_ - 1);
      i = detail::first_passing(i, in.extent(), [&](std::size_t k) {
        value_type x(in.at(on_host{}, k));
        return order_(on_host{}, x, last);
      });
      if (i == in.extent()) break;
      if (allowed-- == 0) return std::optional<decltype(best)>();
      steps.records.put(count_ - 1, value_type(in.at(on_host{}, i)));
      detail::insert_record(steps, 0, count_ - 1);
    }
    return std::optional(best);
  }

  // Returns std::nullopt if the sample is no help, or leaves too many candidates or too few.
  template <class Engine, class Resolved>
  auto from_candidates(Engine& engine, const Resolved& in, const sample_design& design) const {
    using result = std::optional<decltype(detail::sortable_copy(engine, in))>;
    if (!design.is_worthwhile()) return result();
    const auto winners = detail::sortable_copy(
        engine, detail::tabulated(design.heats, heat_winner<Comp, Proj>{design, order_}, in));
    detail::sort_resolved<true>(engine, winners,
                                detail::order_by_key(order_.comparator(), order_.projection()), unsegmented{},
                                {0, design.rank});
    auto threshold = winners.slice(design.rank - 1, 1);
    const auto candidates = detail::second_members(views::filter(
        make_enumerate{}(in), meets_threshold<decltype(threshold), Comp, Proj>{{}, threshold, order_}));
    const auto first_sorted = [&](const auto& kept) {
      detail::sort_resolved<true>(engine, kept, order_, unsegmented{}, wanted());
      return kept.extent() < count_ ? result() : result(detail::all_room_of(kept).slice(0, count_));
    };
    if constexpr (Engine::on_gpu && Engine::waits) {
      const std::size_t most = min(design.likely_most_candidates(), in.extent());
      const device_span<value_type> room(engine.work().template scratch<value_type>(most), most);
      const std::size_t found = engine.write_and_count(candidates, room);
      return first_sorted(room.slice(0, found <= most ? found : 0));
    } else {
      return first_sorted(detail::sortable_copy(engine, candidates));
    }
  }

  In in_;
  std::size_t count_;
  ordering<Comp, Proj> order_;
};

template <bool Descending, class In, class Comp, class Proj = std::identity>
auto first_sorted(const In& in, std::size_t count, Comp comp, Proj proj = {}) {
  if constexpr (Descending) {
    return detail::first_sorted<false>(in, count, flipped<Comp>{{}, comp}, proj);
  } else {
    return first_sorted_plan<In, Comp, function_object_t<Proj>>(in, count, detail::order_by(comp, proj));
  }
}

}  // namespace detail

/// Defines the range form and the iterator form of `name`. Of equal elements, the earlier comes first.
#define WEFT_DEFINE_FIRST_SORTED(name, descending)                                                  \
  template <execution_policy Policy, source In, output_for<In> Out, class Comp = std::less<>,       \
            class Proj = std::identity>                                                             \
    requires detail::orders<Comp, detail::result_t<Proj, detail::value_t<In>&>>                     \
  auto name(const Policy& policy, In&& in, Out&& out, Comp comp = {}, Proj proj = {}) {             \
    const auto plan =                                                                               \
        detail::first_sorted<descending>(views::all(in), views::all(out).extent(), comp, proj);     \
    return detail::write_range<Out>(#name, policy, plan, out);                                      \
  }                                                                                                 \
                                                                                                    \
  template <execution_policy Policy, iterator In, iterator Out,                                     \
            detail::orders<detail::iterator_value_t<In>&> Comp = std::less<>>                       \
  auto name(const Policy& policy, In first, In last, Out out_first, Out out_last, Comp comp = {}) { \
    const std::size_t count = detail::view_between(#name, out_first, out_last).extent();            \
    const auto plan =                                                                               \
        detail::first_sorted<descending>(detail::view_between(#name, first, last), count, comp);    \
    return detail::write_iterator(#name, policy, plan, out_first);                                  \
  }

/// Writes the greatest elements, in descending order.
WEFT_DEFINE_FIRST_SORTED(top_k, true)
/// Writes the least elements, in ascending order.
WEFT_DEFINE_FIRST_SORTED(partial_sort_copy, false)
#undef WEFT_DEFINE_FIRST_SORTED

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
