// The algorithms that work in place, and those that answer a question.
#include "scene.hpp"

namespace test {

std::ptrdiff_t third(const scene& s) { return static_cast<std::ptrdiff_t>(s.n / 3); }

struct apply_f {
  lifted<kit, role::f> f;
  WEFT_FN void operator()(element& x) const { std::construct_at(&x, f(x)); }
};

SWEEP(for_each) {
  s.changes(mapped(s.x, kit::f), [&] { return weft::for_each(s.p, s.a, apply_f{s.f}), s.a; });
}
SWEEP(replace_if) {
  s.changes(mapped(s.x, [](int k) { return kit::pred(k) ? init_key : k; }),
            [&] { return weft::replace_if(s.p, s.a, s.pred, init()); });
}
SWEEP(remove_if) {
  s.changes(kept(s.x, rejected), [&] { return weft::remove_if(s.p, s.a, s.pred); });
}
SWEEP(unique_by_key) {
  const auto first_of = [](const keys& run) { return run[0]; };
  s.changes(
      of_each(runs_of(s.x, s.x), first_of), [&] { return weft::unique_by_key(s.p, s.a, s.b, s.same).first; },
      of_each(runs_of(s.y, s.x), first_of));
}
SWEEP(stable_partition) {
  s.changes(joined(kept(s.x, kit::pred), kept(s.x, rejected)),
            [&] { return weft::stable_partition(s.p, s.a, s.pred), s.a; });
}
SWEEP(reverse) {
  s.changes({s.x.rbegin(), s.x.rend()}, [&] { return weft::reverse(s.p, s.a); });
}
SWEEP(rotate) {
  s.changes(after(s.x, [&](auto first, auto last) { std::rotate(first, first + third(s), last); }),
            [&] { return weft::rotate(s.p, s.a, s.a.begin() + third(s)); });
}
SWEEP(shift_left) {
  s.changes({s.x.begin() + third(s), s.x.end()}, [&] { return weft::shift_left(s.p, s.a, third(s)); });
}
SWEEP(swap_ranges) {
  s.changes(s.y, [&] { return weft::swap_ranges(s.p, s.a, s.b).first; }, s.x);
}
SWEEP(shuffle) {
  s.changes(after(s.x, [](auto first, auto last) { weft::shuffle(weft::seq, first, last, 5); }),
            [&] { return weft::shuffle(s.p, s.a, 5); });
}
SWEEP(uninitialized_copy) {
  s.changes(s.y, [&] { return weft::uninitialized_copy(s.p, s.b, s.a); });
}
SWEEP(stable_sort) {
  s.changes(sorted(s.x), [&] { return weft::stable_sort(s.p, s.a, s.less); });
}

// Only one of each set of tied keys, so that any sort has one right result.
void untie(scene& s) {
  s.load(mapped(s.x, [](int k) { return k - k % kit::ties; }), s.y);
}

SWEEP(sort) {
  untie(s);
  s.changes(sorted(s.x), [&] { return weft::sort(s.p, s.a, s.less); });
}
SWEEP(partial_sort) {
  untie(s);
  s.changes(front(sorted(s.x), s.n / 3),
            [&] { return weft::partial_sort(s.p, s.a, s.a.begin() + third(s), s.less), s.a.first(s.n / 3); });
}

std::vector<u32> stable_order(const keys& k) {
  auto order = positions(k.size());
  std::stable_sort(order.begin(), order.end(), [&](u32 i, u32 j) { return kit::less(k[i], k[j]); });
  return order;
}

SWEEP(stable_sort_by_key) {
  s.changes(
      sorted(s.x), [&] { return weft::stable_sort_by_key(s.p, s.a, s.b, s.less).first; },
      mapped(stable_order(s.x), [&](u32 i) { return s.y[i]; }));
}
SWEEP(segmented_sort) {
  // Even empty segments take a launch, to check their offsets.
  const auto offsets =
      put(s.n == 0 ? std::vector<std::size_t>{0} : std::vector<std::size_t>{0, s.n / 30, s.n / 30, s.n});
  const auto cut = s.x.begin() + static_cast<std::ptrdiff_t>(s.n / 30);
  s.changes(joined(sorted({s.x.begin(), cut}), sorted({cut, s.x.end()})),
            [&] { return weft::segmented_sort(s.p, s.a, offsets, s.less); });
}
SWEEP(inplace_merge) {
  s.load(joined(sorted(front(s.y, s.n / 3)), sorted(s.x)), {});
  s.changes(sorted(s.x), [&] { return weft::inplace_merge(s.p, s.a, s.a.begin() + third(s), s.less); });
}
SWEEP(argsort) {
  s.counts(stable_order(s.x), [&](auto& out) { return weft::argsort(s.p, s.a, out, s.less); });
}
SWEEP(upper_bounds) {
  s.load(sorted(s.x), s.y);
  const auto bound = [&](int k) {
    return static_cast<u32>(std::upper_bound(s.x.begin(), s.x.end(), k, kit::less) - s.x.begin());
  };
  s.counts(mapped(s.y, bound), [&](auto& out) { return weft::upper_bounds(s.p, s.a, s.b, out, s.less); });
}

struct as_key {
  WEFT_FN int operator()(const element& x) const { return key_of<kit>(x); }
};

SWEEP(histogram) {
  std::vector<u32> expected(key_count);
  for (const int k : s.x) ++expected[static_cast<std::size_t>(k)];
  s.counts(expected, [&](auto& out) {
    return weft::histogram(s.p, s.a | views::transform(as_key{}), out, 0, key_count);
  });
}

SWEEP(fold) {
  s.answers(total(s.x), [&] { return key_of<kit>(weft::fold(s.p, s.a, init(), s.op)); });
}
SWEEP(deterministic_fold_of_a_filter) {
  s.answers(total(kept(s.x, kit::pred)), [&] {
    return key_of<kit>(weft::fold(s.p.deterministic(), s.a | views::filter(s.pred), init(), s.op));
  });
}
SWEEP(transform_reduce_in_another_type) {
  s.answers(std::accumulate(s.x.begin(), s.x.end(), std::ptrdiff_t{1} << 40),
            [&] { return weft::transform_reduce(s.p, s.a, std::int64_t{1} << 40, std::plus{}, as_key{}); });
}
SWEEP(store) {
  s.answers(std::count_if(s.x.begin(), s.x.end(), kit::pred),
            [&] { return weft::store(s.p, s.a | views::filter(s.pred)).size(); });
}

// Where a search of the keys ends, and the same search of the elements.
#define SWEEP_SEARCH(name, rule, ...)                                      \
  SWEEP(name) {                                                            \
    __VA_ARGS__;                                                           \
    s.answers(std::name(s.x.begin(), s.x.end(), kit::rule) - s.x.begin(),  \
              [&] { return weft::name(s.p, s.a, s.rule) - s.a.begin(); }); \
  }
SWEEP_SEARCH(find_if, pred, s.load(joined(kept(s.x, rejected), s.y), {}))
SWEEP_SEARCH(partition_point, pred, s.load(joined(kept(s.x, kit::pred), kept(s.x, rejected)), {}))
SWEEP_SEARCH(adjacent_find, same,
             s.load(joined(mapped(positions(s.n), [](u32 i) { return static_cast<int>(i % 5 * 4); }), s.y),
                    {}))
SWEEP_SEARCH(is_sorted_until, less, s.load(joined(sorted(s.x), s.y), {}))
SWEEP_SEARCH(is_heap_until, less, std::make_heap(s.x.begin(), s.x.end(), kit::less),
             s.load(joined(s.x, s.y), {}))
SWEEP_SEARCH(min_element, less, )
SWEEP_SEARCH(max_element, less, )

#define SWEEP_QUESTION(name, rule, ...)                                                                    \
  SWEEP(name) {                                                                                            \
    __VA_ARGS__;                                                                                           \
    s.answers(std::name(s.x.begin(), s.x.end(), kit::rule), [&] { return weft::name(s.p, s.a, s.rule); }); \
  }
SWEEP_QUESTION(count_if, pred, )
SWEEP_QUESTION(all_of, pred, s.load(kept(s.x, kit::pred), {}))
SWEEP_QUESTION(is_partitioned, pred, s.load(joined(kept(s.x, kit::pred), kept(s.x, rejected)), {}))

#define SWEEP_PATTERN(name)                                                                       \
  SWEEP(name) {                                                                                   \
    s.load(s.x, front(s.y, 3));                                                                   \
    s.answers(std::name(s.x.begin(), s.x.end(), s.y.begin(), s.y.end(), kit::same) - s.x.begin(), \
              [&] { return weft::name(s.p, s.a, s.b, s.same) - s.a.begin(); });                   \
  }
SWEEP_PATTERN(search)
SWEEP_PATTERN(find_end)
SWEEP_PATTERN(find_first_of)

SWEEP(search_n) {
  s.answers(std::search_n(s.x.begin(), s.x.end(), 3, init_key, kit::same) - s.x.begin(),
            [&] { return weft::search_n(s.p, s.a, 3, init(), s.same) - s.a.begin(); });
}
SWEEP(minmax_element) {
  s.answers(std::minmax_element(s.x.begin(), s.x.end(), kit::less).second - s.x.begin(),
            [&] { return weft::minmax_element(s.p, s.a, s.less).second - s.a.begin(); });
}
SWEEP(mismatch) {
  s.load(joined(s.x, s.y), joined(s.x, s.x));
  s.answers(std::mismatch(s.x.begin(), s.x.end(), s.y.begin(), kit::same).first - s.x.begin(),
            [&] { return weft::mismatch(s.p, s.a, s.b, s.same).first - s.a.begin(); });
}
SWEEP(lexicographical_compare) {
  s.load(joined(s.x, s.y), joined(s.x, s.x));
  s.answers(std::lexicographical_compare(s.x.begin(), s.x.end(), s.y.begin(), s.y.end(), kit::less) ? 1 : 0,
            [&] { return weft::lexicographical_compare(s.p, s.a, s.b, s.less); });
}
SWEEP(includes) {
  s.load(sorted(s.x), sorted(front(s.x, s.n / 2)));
  s.answers(1, [&] { return weft::includes(s.p, s.a, s.b, s.less); });
}

}  // namespace test
