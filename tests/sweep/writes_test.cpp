// The algorithms and views that yield elements.
#include "scene.hpp"

namespace test {

SWEEP(copy) { s.yields(s.x, may_alias, s.a); }
SWEEP(copy_n) {
  s.writes(front(s.x, 40), apart, [&](auto& out) { return weft::copy_n(s.p, s.a, 40, out); });
}
SWEEP(move) {
  s.writes(s.x, apart, [&](auto& out) { return weft::move(s.p, s.a, out); });
}
SWEEP(copy_if) {
  s.writes(kept(s.x, kit::pred), may_alias, [&](auto& out) { return weft::copy_if(s.p, s.a, out, s.pred); });
}
SWEEP(remove_copy_if) {
  s.writes(kept(s.x, rejected), may_alias,
           [&](auto& out) { return weft::remove_copy_if(s.p, s.a, out, s.pred); });
}
SWEEP(partition_copy) {
  s.writes(kept(s.x, rejected), may_alias,
           [&](auto& out) { return weft::partition_copy(s.p, s.a, weft::discard, out, s.pred).second; });
}
SWEEP(replace_copy_if) {
  s.writes(mapped(s.x, [](int k) { return kit::pred(k) ? init_key : k; }), may_alias,
           [&](auto& out) { return weft::replace_copy_if(s.p, s.a, out, s.pred, init()); });
}
SWEEP(transform) {
  s.writes(mapped(s.x, kit::f), may_alias, [&](auto& out) { return weft::transform(s.p, s.a, out, s.f); });
}
SWEEP(transform_two) {
  s.writes(pairwise(s.x, s.y), may_alias,
           [&](auto& out) { return weft::transform(s.p, s.a, s.b, out, s.op); });
}
SWEEP(inclusive_scan) {
  s.writes(running(s.x), may_alias, [&](auto& out) { return weft::inclusive_scan(s.p, s.a, out, s.op); });
}
SWEEP(transform_exclusive_scan) {
  s.writes(running_before(mapped(s.x, kit::f)), may_alias,
           [&](auto& out) { return weft::transform_exclusive_scan(s.p, s.a, out, init(), s.op, s.f); });
}
SWEEP(deterministic_scan) {
  s.writes(running(s.x), may_alias,
           [&](auto& out) { return weft::scan(s.p.deterministic(), s.a, out, s.op); });
}
SWEEP(adjacent_difference) {
  const auto expected =
      after(s.x, [](auto first, auto last) { std::adjacent_difference(first, last, first, kit::op); });
  s.writes(expected, may_alias, [&](auto& out) { return weft::adjacent_difference(s.p, s.a, out, s.op); });
}
SWEEP(unique_copy) {
  s.writes(of_each(runs_of(s.x, s.x), [](const keys& run) { return run[0]; }), may_alias,
           [&](auto& out) { return weft::unique_copy(s.p, s.a, out, s.same); });
}
SWEEP(reduce_by_key) {
  s.writes(of_each(runs_of(s.y, s.x), last_total), may_alias, [&](auto& out) {
    return weft::reduce_by_key(s.p, s.a, s.b, weft::discard, out, s.same, s.op).second;
  });
}
SWEEP(inclusive_scan_by_key) {
  s.writes(of_each(runs_of(s.y, s.x), running), may_alias,
           [&](auto& out) { return weft::inclusive_scan_by_key(s.p, s.a, s.b, out, s.same, s.op); });
}
SWEEP(exclusive_scan_by_key) {
  s.writes(of_each(runs_of(s.y, s.x), running_before), may_alias,
           [&](auto& out) { return weft::exclusive_scan_by_key(s.p, s.a, s.b, out, init(), s.same, s.op); });
}
SWEEP(run_length_encode) {
  s.writes(of_each(runs_of(s.x, s.x), [](const keys& run) { return run[0]; }), may_alias,
           [&](auto& out) { return weft::run_length_encode(s.p, s.a, out, weft::discard, s.same).first; });
}
SWEEP(run_length_decode) {
  const auto lengths = random_values<u32>(s.n, 3);
  const auto counts = put(lengths);
  keys expected;
  for (std::size_t i = 0; i < s.n; ++i) expected.insert(expected.end(), lengths[i], s.x[i]);
  s.writes(expected, apart, [&](auto& out) { return weft::run_length_decode(s.p, s.a, counts, out); });
}

auto offsets_for(const std::vector<keys>& runs) {
  return put(offsets_of(mapped(runs, [](const keys& run) { return static_cast<u32>(run.size()); })));
}

SWEEP(segmented_reduce) {
  const auto runs = runs_of(s.x, s.y);
  const auto offsets = offsets_for(runs);
  s.writes(of_each(runs, total), apart,
           [&](auto& out) { return weft::segmented_reduce(s.p, s.a, offsets, out, init(), s.op); });
}
SWEEP(segmented_scan) {
  const auto runs = runs_of(s.x, s.y);
  const auto offsets = offsets_for(runs);
  s.writes(of_each(runs, running), apart,
           [&](auto& out) { return weft::segmented_scan(s.p, s.a, offsets, out, s.op); });
}
SWEEP(reduce_by_index) {
  const auto indices = put(s.y);
  std::vector<keys> bins(key_count);
  for (std::size_t i = 0; i < s.n; ++i) bins[static_cast<std::size_t>(s.y[i])].push_back(s.x[i]);
  s.writes(of_each(bins, total), apart, [&](auto& out) {
    return weft::reduce_by_index(s.p, indices, s.a, out | views::take(key_count), init(), s.op);
  });
}
SWEEP(reverse_copy) {
  s.writes({s.x.rbegin(), s.x.rend()}, apart, [&](auto& out) { return weft::reverse_copy(s.p, s.a, out); });
}
SWEEP(rotate_copy) {
  const auto third = static_cast<std::ptrdiff_t>(s.n / 3);
  s.writes(after(s.x, [&](auto first, auto last) { std::rotate(first, first + third, last); }), apart,
           [&](auto& out) { return weft::rotate_copy(s.p, s.a, s.a.begin() + third, out); });
}
SWEEP(shuffle_copy) {
  keys expected(s.n);
  weft::shuffle_copy(weft::seq, s.x, expected, 5);
  s.writes(expected, apart, [&](auto& out) { return weft::shuffle_copy(s.p, s.a, out, 5); });
}
SWEEP(gather) {
  const auto at = random_values<u32>(s.n, s.n);
  const auto indices = put(at);
  s.writes(mapped(at, [&](u32 i) { return s.x[i]; }), apart,
           [&](auto& out) { return weft::gather(s.p, indices, s.a, out); });
}
SWEEP(scatter) {
  const auto indices = views::iota(std::size_t{0}, s.n) | views::reverse;
  s.writes({s.x.rbegin(), s.x.rend()}, apart,
           [&](auto& out) { return weft::scatter(s.p, s.a, indices, out | views::take(s.n)); });
}
SWEEP(fill) {
  s.writes(keys(s.n, init_key), apart,
           [&](auto& out) { return weft::fill(s.p, out | views::take(s.n), init()); });
}
SWEEP(partial_sort_copy) {
  s.writes(front(sorted(s.x), 9), apart,
           [&](auto& out) { return weft::partial_sort_copy(s.p, s.a, out | views::take(9), s.less); });
}

#define SWEEP_SORTED(name)                                                                              \
  SWEEP(name) {                                                                                         \
    s.sort_inputs();                                                                                    \
    keys expected;                                                                                      \
    std::name(s.x.begin(), s.x.end(), s.y.begin(), s.y.end(), std::back_inserter(expected), kit::less); \
    s.writes(expected, apart, [&](auto& out) { return weft::name(s.p, s.a, s.b, out, s.less); });       \
  }
SWEEP_SORTED(merge)
SWEEP_SORTED(set_union)
SWEEP_SORTED(set_intersection)
SWEEP_SORTED(set_difference)
SWEEP_SORTED(set_symmetric_difference)

SWEEP(views_filter_unique_scan) {
  const auto heads =
      after(kept(s.x, kit::pred), [](auto first, auto last) { return std::unique(first, last, kit::same); });
  s.yields(running(heads), may_alias,
           s.a | views::filter(s.pred) | views::unique(s.same) | views::scan(s.op));
}
SWEEP(views_zip_of_a_scan) {
  s.yields(pairwise(running(s.x), s.x), may_alias,
           views::zip(s.a | views::scan(s.op), s.a) | views::transform(s.op));
}
SWEEP(views_zip_of_a_cut) {
  s.yields(pairwise(kept(s.x, kit::pred), s.y), apart,
           views::zip(s.a | views::filter(s.pred), s.b) | views::transform(s.op));
}
SWEEP(views_enumerate_take_drop) {
  const auto some = front(kept(s.x, kit::pred), 20);
  s.yields({some.begin() + (some.empty() ? 0 : 1), some.end()}, apart,
           s.a | views::filter(s.pred) | views::enumerate | views::take(20) | views::drop(1) | views::values);
}
SWEEP(views_drop_while) {
  s.yields({std::find_if_not(s.x.begin(), s.x.end(), kit::pred), s.x.end()}, apart,
           s.a | views::drop_while(s.pred));
}
SWEEP(views_pairwise) {
  const auto some = kept(s.x, kit::pred);
  s.yields(pairwise(some, {some.begin() + (some.empty() ? 0 : 1), some.end()}), apart,
           s.a | views::filter(s.pred) | views::pairwise | views::transform(s.op));
}
SWEEP(views_concat_reverse_stride) {
  const auto all = joined(s.x, {s.y.rbegin(), s.y.rend()});
  keys expected;
  for (std::size_t i = 0; i < all.size(); i += 3) expected.push_back(all[i]);
  s.yields(expected, apart, views::concat(s.a, s.b | views::reverse) | views::stride(3));
}
SWEEP(views_cartesian_product) {
  keys expected;
  for (const int k : front(s.x, 2)) expected = joined(expected, pairwise(keys(s.n, k), s.y));
  s.yields(expected, apart, views::cartesian_product(s.a | views::take(2), s.b) | views::transform(s.op));
}
SWEEP(views_chunk) {
  const auto numbers = mapped(positions(s.n), [](u32 i) { return static_cast<int>(i / 7 * 4); });
  s.yields(of_each(runs_of(s.x, numbers), total), apart,
           s.a | views::chunk(7) | views::reduce_each(init(), s.op));
}
SWEEP(views_chunk_by) {
  s.yields(of_each(runs_of(s.x, s.x), running), apart,
           s.a | views::chunk_by(s.same) | views::scan_each(s.op));
}
SWEEP(views_slide) {
  std::vector<keys> windows;
  for (auto last = s.x.begin(); last != s.x.end(); ++last) {
    if (last - s.x.begin() >= 5) windows.emplace_back(last - 5, last + 1);
  }
  s.yields(of_each(windows, total), apart, s.a | views::slide(6) | views::reduce_each(init(), s.op));
}
SWEEP(views_columns) {
  keys expected;
  for (std::size_t i = 0; i < s.n / 3 * 3; ++i) expected.push_back(s.x[i % (s.n / 3) * 3 + i / (s.n / 3)]);
  s.yields(expected, apart, s.a | views::take(s.n / 3 * 3) | views::columns(3) | views::join);
}
SWEEP(views_split) {
  std::vector<keys> groups(s.n == 0 ? 0 : 1);
  for (const int k : s.x) k == init_key ? void(groups.emplace_back()) : groups.back().push_back(k);
  s.yields(of_each(groups, total), apart, s.a | views::split(init()) | views::reduce_each(init(), s.op));
}

}  // namespace test
