// The CPU's merge sort, which is stable and takes any comparator, and its inplace_merge.
#pragma once

#include <weft/sorting/cpu/parts.hpp>
#include <weft/sorting/cpu/records.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Records, class Order>
struct merge_steps {
  using value = typename Records::value;
  using cut = merge_cut<std::size_t>;

  const cpu_executor& executor;
  const in_place_steps<Records, Order>& steps;
  spare_records<value> spare;

  /// Each worker sorts a part, and then all share each merge.
  void sort(bounds range, std::size_t workers) const {
    std::size_t run = light_record<value> ? 4 : 8;
    if (workers == 1) {
      for (std::size_t i = range.first; i < range.last; i += run) sort_short({i, min(i + run, range.last)});
    } else {
      run = ceil_div(range.size(), workers);
      executor.share(range, workers, [&](std::size_t /*p*/, bounds part) { sort(part, 1); });
    }
    bool in_spare = false;
    for (; run < range.size(); run *= 2, in_spare = !in_spare) {
      in_spare ? merge_pairs(spare, steps.records, range, run, workers)
               : merge_pairs(steps.records, spare, range, run, workers);
    }
    if (in_spare) move_back(range, workers);
  }

  /// Merges the two sorted runs of `range` that meet at `middle`.
  void inplace_merge(bounds range, std::size_t middle, std::size_t workers) const {
    if (range.size() <= steps.short_run) return steps.merge(range, middle);
    merge(steps.records, spare, range, middle, workers);
    move_back(range, workers);
  }

 private:
  template <class In, class Out>
  void merge(const In& in, const Out& out, bounds pair, std::size_t middle, std::size_t workers) const {
    if (workers == 1) return merge_between(in, out, {pair.first, middle}, {middle, pair.last}, pair.first);
    // All cuts are found before any record is moved from.
    const auto b_first = [&](std::size_t a, std::size_t b) { return steps.order(on_host{}, in[b], in[a]); };
    const auto a_first = [&](std::size_t a, std::size_t b) { return b_first(b, a); };
    const auto found = detail::unless_out_of_memory([&] {
      return detail::cuts_between<merge_rule>({pair.first, middle}, {middle, pair.last}, workers, a_first,
                                              b_first);
    });
    if (!found) return merge(in, out, pair, middle, 1);
    const auto& cuts = *found;
    executor.each(workers, [&](std::size_t p) {
      merge_between(in, out, cuts[p], cuts[p + 1], cuts[p].a + cuts[p].b - middle);
    });
  }

  void move_back(bounds range, std::size_t workers) const {
    executor.share(range, workers, [&](std::size_t /*p*/, bounds part) {
      detail::move_records(spare, part, steps.records, part.first);
    });
  }

  // Four light records are put where their ranks say, without a branch.
  void sort_short(bounds part) const {
    if constexpr (light_record<value>) {
      if (part.size() == 4) {
        const auto& data = steps.records;
        const auto swapped = [&](std::size_t i, std::size_t j) { return std::size_t{steps.less(j, i)}; };
        const std::size_t low = swapped(part.first, part.first + 1);
        const std::size_t high = swapped(part.first + 2, part.first + 3);
        const std::size_t a = part.first + low;
        const std::size_t b = part.first + 1 - low;
        const std::size_t c = part.first + 2 + high;
        const std::size_t d = part.first + 3 - high;
        const std::size_t c_leads = swapped(a, c);
        const std::size_t b_ends = swapped(b, d);
        const std::size_t early = picked(c_leads, a, picked(b_ends, c, b));
        const std::size_t late = picked(b_ends, d, picked(c_leads, b, c));
        const std::size_t second = picked(swapped(early, late), late, early);
        value sorted[] = {data.take(picked(c_leads, c, a)), data.take(second),
                          data.take(early + late - second), data.take(picked(b_ends, b, d))};
        for (std::size_t i = 0; i < 4; ++i) data.put(part.first + i, std::move(sorted[i]));
        return;
      }
    }
    detail::insertion_sort(steps, part);
  }

  // Selects by arithmetic, so that the compiler does not turn the choice into a branch.
  static std::size_t picked(std::size_t flag, std::size_t set, std::size_t clear) {
    return clear ^ ((set ^ clear) & (0 - flag));
  }

  static value chosen(std::size_t flag, const value& set, const value& clear) {
    return flag != 0 ? set : clear;
  }

  template <class In, class Out>
  void merge_pairs(const In& in, const Out& out, bounds range, std::size_t run, std::size_t workers) const {
    for (std::size_t i = range.first; i < range.last; i += 2 * run) {
      const bounds pair{i, min(i + 2 * run, range.last)};
      const std::size_t middle = min(i + run, range.last);
      workers == 1 ? merge_between(in, out, {i, middle}, {middle, pair.last}, i)
                   : merge(in, out, pair, middle, workers);
    }
  }

  template <class In, class Out>
  void merge_between(const In& from, const Out& to, cut at, cut end, std::size_t place) const {
    held_t<In> in = from;
    held_t<Out> out = to;
    const auto b_first = [&](std::size_t a, std::size_t b) { return steps.order(on_host{}, in[b], in[a]); };
    const bool in_order = end.a - at.a > 32 && at.b != end.b && !b_first(end.a - 1, at.b);
    if constexpr (light_record<value>) {
      // Merge from both ends, so that two chains of loads overlap. If a contradictory comparator makes the
      // ends cross, the round is discarded and the plain loop below redoes it.
      for (std::size_t count = 0; !in_order && (count = min(end.a - at.a, end.b - at.b)) != 0;) {
        cut front = at;
        cut back = end;
        const std::size_t last = place + (end.a - at.a) + (end.b - at.b) - 1;
        for (std::size_t k = 0; k < count; ++k) {
          value heads[] = {in.take(front.a), in.take(front.b)};
          const std::size_t b_leads = steps.order(on_host{}, heads[1], heads[0]);
          out.put(place + k, chosen(b_leads, heads[1], heads[0]));
          value tails[] = {in.take(back.a - 1), in.take(back.b - 1)};
          const std::size_t a_ends = steps.order(on_host{}, tails[1], tails[0]);
          out.put(last - k, chosen(a_ends, tails[0], tails[1]));
          front = {front.a + 1 - b_leads, front.b + b_leads};
          back = {back.a - a_ends, back.b - 1 + a_ends};
        }
        if (front.a > back.a || front.b > back.b) break;
        at = front;
        end = back;
        place += count;
      }
    }
    while (!in_order && at.a != end.a && at.b != end.b)
      out.put(place++, in.take(b_first(at.a, at.b) ? at.b++ : at.a++));
    if (at.a != end.a) detail::move_records(from, {at.a, end.a}, to, place);
    if (at.b != end.b) detail::move_records(from, {at.b, end.b}, to, place + end.a - at.a);
  }
};

}  // namespace weft::inline WEFT_ABI::detail
