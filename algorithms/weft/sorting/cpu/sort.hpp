// The CPU's sorts. All threads partition the records into buckets, and each then takes whole buckets and
// sorts them in its cache: by radix or Highway where keys have codes, and else by quicksort or merge sort.
#pragma once

#include <span>

#include <weft/sorting/cpu/buckets.hpp>
#include <weft/sorting/cpu/merge_sort.hpp>
#include <weft/sorting/cpu/partition.hpp>
#include <weft/sorting/cpu/radix.hpp>
#include <weft/sorting/cpu/select.hpp>

namespace weft::inline WEFT_ABI::detail {

template <bool Stable, class Records, class Order>
class cpu_sorter {
  using value = typename Records::value;
  using job = sort_job<value>;
  static constexpr bool coded = instance_of<Order, code_order>;

 public:
  cpu_sorter(const cpu_executor& executor, const in_place_steps<Records, Order>& steps)
      : executor_(executor), steps_(steps) {}

  void sort(const job& j) const {
    const std::size_t count = overlap(j.range, j.wanted).last - j.range.first;
    const bool selects = !Stable || light_record<value>;
    const std::size_t rarity = count <= steps_.short_run || !selects ? 8 : 512;
    if (count > j.range.size() / j.workers / rarity) return sort_within(j, most_depth);
    // Few records are wanted, so each worker finds the least `count` of its part, and only those are sorted.
    const auto sort_some = [&](bounds some) { sort_within({some, some, j.spare, 1}, most_depth); };
    executor_.share(j.range, j.workers, [&](std::size_t /*w*/, bounds part) {
      detail::gather_least(steps_, part, count, sort_some);
    });
    if (j.workers == 1) return;
    std::size_t end = j.range.first;
    for (std::size_t w = 0; w < j.workers; ++w) {
      const bounds part = cpu_executor::part_of(j.range, j.workers, w);
      for (std::size_t i = 0; i < min(count, part.size()); ++i) steps_.swap(end++, part.first + i);
    }
    sort_within({{j.range.first, end}, j.wanted, j.spare, j.workers}, most_depth);
  }

 private:
  // The limit on nested partitions. Only samples that mislead again and again reach it.
  static constexpr int most_depth = 8;

  void sort_within(job j, int depth_left) const {
    if (j.range.size() <= steps_.short_run) return detail::insertion_sort(steps_, j.range);
    if (j.workers > 1) j.workers = min(j.workers, cpu_workers(j.range.size()));
    if (is_sorted(j)) return;
    if constexpr (coded || !Stable) {
      const std::size_t leaf = max(tuning::cpu_leaf_bytes / sizeof(value), 2 * tuning::cpu_sort_share);
      if (depth_left != 0 && (j.workers > 1 || j.range.size() > leaf)) {
        if (const auto starts = partition(j)) return sort_buckets(j, *starts, depth_left - 1);
      }
    }
    const bounds asked = overlap(j.range, j.wanted);
    if constexpr (Stable && light_record<value>) {
      if (j.workers == 1 && asked.last - j.range.first < j.range.size() * 2 / 3)
        j.range = detail::pull_least(steps_, j.range, asked.last - j.range.first, j.spare);
    } else if constexpr (!Stable) {
      const auto sort_part = [&](bounds part) { sort_whole({part, part, j.spare, 1}); };
      if (j.workers == 1) return detail::quicksort<coded>(steps_, j.range, asked, sort_part);
    }
    sort_whole(j);
  }

  void sort_whole(const job& j) const {
    if constexpr (coded) {
      if (!detail::sorted_by_vectors(steps_.records, j.range, steps_.order.coder))
        radix_steps<Records, decltype(Order::coder)>{steps_, j.spare}.sort(j.range);
    } else {
      merge_steps<Records, Order>{executor_, steps_, j.spare}.sort(j.range, j.workers);
    }
  }

  [[nodiscard]] bool is_sorted(const job& j) const {
    const auto rises = [&](bounds part) {
      held_t<in_place_steps<Records, Order>> own = steps_;
      for (std::size_t i = part.first; i < part.last; ++i) {
        if (own.less(i, i - 1)) return false;
      }
      return true;
    };
    const std::size_t prefix_end = j.range.first + steps_.short_run;
    if (!rises({j.range.first + 1, prefix_end})) return false;
    std::atomic<bool> sorted = true;
    executor_.share({prefix_end, j.range.last}, j.workers, [&](std::size_t /*w*/, bounds part) {
      if (!rises(part)) sorted = false;
    });
    return sorted;
  }

  [[nodiscard]] std::optional<std::vector<std::size_t>> partition(const job& j) const {
    const std::size_t for_cache = j.range.size() / ceil_div(tuning::cpu_bucket_bytes, sizeof(value));
    const std::size_t buckets = min(std::bit_ceil(max(for_cache, max(8 * j.workers, 32))), most_buckets);
    if constexpr (coded) {
      const auto& coder = steps_.order.coder;
      using coder_type = std::remove_cvref_t<decltype(coder)>;
      const auto cells = detail::unless_out_of_memory(
          [&] { return code_cells<typename coder_type::code>(steps_.records, j.range, coder, buckets); });
      if (!cells) return std::nullopt;
      const bucket_by_code<coder_type> bucket_of{
          coder, cells->low, cells->span, cells->shift, cells->buckets.data(), buckets - 1};
      if constexpr (Stable) {
        return detail::unless_out_of_memory(
            [&] { return detail::stable_buckets(executor_, steps_.records, j, buckets, bucket_of); });
      } else {
        auto blocks = blocks_for(j, buckets);
        if (!blocks) return std::nullopt;
        return blocks->run(executor_, bucket_of);
      }
    } else {
      // Doubling the splitters costs one more comparison per record, which a selection would waste.
      const bool selects = overlap(j.range, j.wanted).size() < j.range.size() / 8;
      const std::size_t splitters = selects ? 7 : min(buckets, most_buckets / 2) - 1;
      auto blocks = blocks_for(j, 2 * splitters + 1);
      if (!blocks) return std::nullopt;
      return blocks->run(executor_, detail::take_splitters(steps_, j, splitters, [&](bounds sample) {
                           sort_within({sample, sample, j.spare, 1}, 0);
                         }));
    }
  }

  [[nodiscard]] std::optional<block_partition<Records>> blocks_for(const job& j, std::size_t buckets) const {
    return detail::unless_out_of_memory([&] { return block_partition<Records>(steps_.records, j, buckets); });
  }

  // A bucket that would keep the other workers waiting is shared among them instead.
  void sort_buckets(const job& j, const std::vector<std::size_t>& starts, int depth_left) const {
    std::array<bounds, most_buckets> wanted;
    std::size_t count = 0;
    std::size_t total = 0;
    for (std::size_t b = 0; b + 1 < starts.size(); b += coded ? 1 : 2) {
      const bounds bucket{starts[b], starts[b + 1]};
      if (overlap(bucket, j.wanted).size() == 0) continue;
      wanted[count++] = bucket;
      total += bucket.size();
    }
    const std::span buckets(wanted.data(), count);
    const auto is_shared = [&](bounds bucket) {
      return j.workers > 1 && bucket.size() > total / (2 * j.workers);
    };
    std::atomic<std::size_t> next = 0;
    executor_.each(j.workers, [&](std::size_t w) {
      // Each bucket uses the same piece of the spare, which is then in cache.
      const std::size_t room = j.range.first + w * (j.range.size() / j.workers);
      for (std::size_t b = next++; b < buckets.size(); b = next++) {
        if (!is_shared(buckets[b]))
          sort_within({buckets[b], j.wanted, j.spare.renumbered(room, buckets[b].first), 1}, depth_left);
      }
    });
    for (const bounds bucket : buckets) {
      if (is_shared(bucket))
        sort_within({bucket, j.wanted, j.spare.renumbered(j.range.first, bucket.first), j.workers},
                    depth_left);
    }
  }

  const cpu_executor& executor_;
  const in_place_steps<Records, Order>& steps_;
};

/// `job.spare` must be allocated if the range has more than short_run records.
template <bool Stable, class Records, class Comp, class Proj>
void sort_records(const cpu_executor& executor, const in_place_steps<Records, ordering<Comp, Proj>>& steps,
                  const sort_job<typename Records::value>& job) {
  using coder = radix_coder<typename Records::value, Comp, Proj, Stable>;
  if (overlap(job.range, job.wanted).size() == 0) return;
  if constexpr (coder::exists && light_record<typename Records::value>) {
    in_place_steps<Records, code_order<coder>> by_word{steps.records, {{steps.order}}};
    for (int& word = by_word.order.coder.word; word < coder::words; ++word) {
      const bounds wanted = word + 1 == coder::words ? job.wanted : job.range;
      cpu_sorter<coder::stable, Records, code_order<coder>>(executor, by_word)
          .sort({job.range, wanted, job.spare, job.workers});
    }
  } else {
    cpu_sorter<Stable, Records, ordering<Comp, Proj>>(executor, steps).sort(job);
  }
}

}  // namespace weft::inline WEFT_ABI::detail
