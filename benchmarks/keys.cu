// Keys in any order: aggregate and the joins, on 2^27 rows. A peer other than CUB is named in its row.
#include <weft/weft.hpp>

#include "key_peers.hpp"

namespace bench {
namespace {

namespace views = weft::views;
constexpr std::size_t rows = std::size_t{1} << 27U;

enum class pattern { random, consecutive, strided, zipf, sorted };

/// Each row's key, one of `count`.
struct key_of_row {
  u64 count;
  pattern kind = pattern::random;

  __device__ u64 operator()(std::size_t i) const {
    const u64 k = count == rows ? i : mix(i) % count;
    if (kind == pattern::zipf)
      return mix(static_cast<u64>(exp2(log2(count + 1.0) * (mix(i) >> 11U) * 0x1p-53)) - 1);
    if (kind == pattern::sorted) return mix(i * count / rows);
    return kind == pattern::consecutive ? k : kind == pattern::strided ? k << 32U : mix(k);
  }
};

struct small_value {
  __device__ u64 operator()(std::size_t i) const { return i % 100; }
};

struct statistics {
  u64 sum, count;
  u32 least, greatest;

  WEFT_FN statistics operator+(const statistics& b) const {
    return {sum + b.sum, count + b.count, least < b.least ? least : b.least,
            greatest < b.greatest ? b.greatest : greatest};
  }
};

struct with_statistics {
  WEFT_FN weft::tuple<u64, statistics> operator()(u64 key, u64 x) const {
    return {key, statistics{x, 1, static_cast<u32>(x), static_cast<u32>(x)}};
  }
};

std::string keys_named(u64 count) {
  return count == rows ? "all keys distinct" : std::to_string(count) + " keys";
}

/// Writes an aggregate. For the check it is put in the order of its keys.
template <class View, class A>
contender written(const View& totals, array<u64> keys, array<A> out) {
  return [=] {
    const std::size_t count = weft::copy(weft::gpu, totals, views::zip(keys, out)).size();
    if (checking()) weft::sort_by_key(weft::gpu, keys.part(0, count), out.part(0, count));
    return count;
  };
}

void sums(u64 count, pattern kind = pattern::random, const std::string& pattern_name = "") {
  const std::string name = "aggregate, " + keys_named(count) + pattern_name;
  if (!wanted(name)) return;
  const array<u64> keys(rows, 0, key_of_row{count, kind});
  const array<u64> values(rows, 0, small_value{});
  const array<u64> out(2 * count);
  const contender ours =
      written(views::zip(keys, values) | views::aggregate, out.part(0, count), out.part(count, count));
  const contender cub = peer::sum_by_sorting(keys, values, out.part(0, count), out.part(count, count));
  const double bytes = 16.0 * (rows + count);
  if (kind == pattern::random) {
    run({.name = name, .bytes = bytes, .output = out, .weft = ours, .cub = cub});
  } else {
    run({.name = name, .bytes = bytes, .output = out, .weft = ours, .expected = cub});
  }
}

/// The peer sorts either the pairs that the aggregate is given, or the 16-byte rows that those are made of.
void wide_totals(u64 count) {
  const std::string name = "aggregate to 24 bytes, " + keys_named(count);
  if (!wanted(name)) return;
  const array<u64> keys(rows, 0, key_of_row{count});
  const array<u64> values(rows, 0, small_value{});
  const array<u64> sorted_keys(rows);
  const array<u64> out_keys(count);
  const array<statistics> out(count);
  const auto pairs = views::zip(keys, values) | views::transform(with_statistics{});
  const contender ours = written(pairs | views::aggregate, out_keys, out);
  const auto by_sorting = [=](const auto& source, auto sorted_values, auto lift) -> contender {
    return [=] {
      const auto copy = views::zip(sorted_keys, sorted_values);
      weft::copy(weft::gpu, source, copy);
      weft::sort_by_key(weft::gpu, sorted_keys, sorted_values);
      return weft::copy(weft::gpu, copy | views::transform(lift) | views::reduce_by_key,
                        views::zip(out_keys, out))
          .size();
    };
  };
  const double bytes = 16.0 * rows + 32.0 * count;
  run({.name = name + ", peer is weft's sort of the pairs",
       .bytes = bytes,
       .output = out,
       .weft = ours,
       .cub = by_sorting(pairs, array<statistics>(rows), std::identity{})});
  run({.name = name + ", peer is weft's sort of the rows",
       .bytes = bytes,
       .output = out,
       .weft = ours,
       .cub = by_sorting(views::zip(keys, values), array<u64>(rows), with_statistics{})});
}

void joins(u64 count) {
  const std::string of = ", " + keys_named(count) + ", peer is a plain table";
  if (!wanted("hash_index" + of) && !wanted("left_join" + of) && !wanted("inner_join" + of)) return;
  const array<u64> indexed(count, 0, key_of_row{rows});
  const array<u64> keys(rows, 0, key_of_row{count});
  const array<std::ptrdiff_t> out(rows);
  const peer::plain_table table(indexed);
  const auto probe = [=] { return table.probe(keys, out), finished(rows); };
  const auto positions = [=](const auto& pairs) {
    return weft::copy(weft::gpu, pairs | views::values, out).size();
  };
  const auto row = [&](const std::string& name, const contender& ours, const contender& plain) {
    run({.name = name + of, .bytes = 16.0 * rows, .output = out, .weft = ours, .cub = plain});
  };
  row(
      "hash_index, then left_join",
      [=] {
        const weft::hash_index fresh(weft::gpu, indexed);
        return positions(keys | views::left_join(fresh));
      },
      [=] { return table.build(), probe(); });
  const weft::hash_index index(weft::gpu, indexed);
  row("left_join", [=] { return positions(keys | views::left_join(index)); }, probe);
  row("inner_join", [=] { return positions(keys | views::inner_join(index)); }, probe);
}

void index_of_a_million(const std::string& variant, key_of_row key) {
  const std::string name = "hash_index of a million keys" + variant;
  if (!wanted(name)) return;
  const array<u64> keys(1'000'000, 0, key);
  run({.name = name, .bytes = 40e6, .weft = [=] { return weft::hash_index(weft::gpu, keys).size(); }});
}

const suite keys([] {
  for (const u64 count : {1UL, 10UL, 1000UL, 10'000UL, 100'000UL, 1'000'000UL, 10'000'000UL, rows}) {
    sums(count);
    if (count != 1000 && count != 1'000'000 && count != rows) continue;
    sums(count, pattern::consecutive, ", consecutive");
    sums(count, pattern::strided, ", multiples of 2^32");
    sums(count, pattern::zipf, ", Zipf");
    sums(count, pattern::sorted, ", in runs");
  }
  for (const u64 count : {10UL, 1000UL, 10'000UL, 100'000UL, 1'000'000UL, 10'000'000UL, rows})
    wide_totals(count);
  for (const u64 count : {1000U, 10'000U, 1'000'000U, 10'000'000U}) joins(count);
  index_of_a_million("", {rows});
  index_of_a_million(", consecutive", {rows, pattern::consecutive});
  index_of_a_million(", multiples of 2^32", {rows, pattern::strided});
  index_of_a_million(", Zipf", {1'000'000, pattern::zipf});
  index_of_a_million(", all equal", {1});
});

}  // namespace
}  // namespace bench
