// Parts records into buckets on all threads: in place, or through the spare where ties must keep their order.
#pragma once

#include <weft/algorithm/sort/cpu_parts.hpp>
#include <weft/algorithm/sort/cpu_records.hpp>

namespace weft::inline WEFT_ABI::detail {

inline constexpr std::size_t most_buckets = 256;

using bucket_counts = std::array<std::size_t, most_buckets>;

/// Where the blocks of a partition go. A slot is a block's worth of the range, counted from its start.
class block_routes {
 public:
  block_routes(std::size_t size, std::size_t block)
      : block_(block), labels_(size / block, vacant), sources_(size / block, none) {}

  void label(std::size_t slot, std::size_t bucket) { labels_[slot] = static_cast<std::uint16_t>(bucket); }

  /// Gives each block a slot within its bucket, which lies between `starts`. At most one block of a bucket
  /// finds none, and is returned by its slot. `placed` is set to what the others will cover.
  std::vector<std::size_t> plan(const std::vector<std::size_t>& starts, std::vector<bounds>& placed) {
    std::vector<std::size_t> left_over(starts.size() - 1, none);
    bucket_counts next{};
    for (std::size_t b = 0; b < left_over.size(); ++b) next[b] = ceil_div(starts[b], block_);
    for (std::size_t slot = 0; slot < labels_.size(); ++slot) {
      const std::size_t b = labels_[slot];
      if (b == vacant) continue;
      if ((next[b] + 1) * block_ <= starts[b + 1]) {
        sources_[next[b]++] = slot;
      } else {
        left_over[b] = slot;
        labels_[slot] = vacant;
      }
    }
    for (std::size_t b = 0; b < left_over.size(); ++b) {
      placed.push_back(
          {lesser(round_up(starts[b], block_), starts[b + 1]), lesser(next[b] * block_, starts[b + 1])});
    }
    return left_over;
  }

  /// Calls `move(from, to)` along the chains that start at a vacant slot, and then `swap` round the cycles
  /// that are left. No two of either share a slot, so no thread waits for another.
  template <class Move, class Swap>
  void follow(const cpu_crew& crew, std::size_t workers, const Move& move, const Swap& swap) {
    std::vector<std::size_t> heads;
    const auto from_each_head = [&](const auto& walk) {
      crew.share({0, heads.size()}, workers == 1 ? 1 : lesser(heads.size(), 16 * workers),
                 [&](std::size_t /*p*/, bounds part) {
                   for (std::size_t i = part.first; i < part.last; ++i) walk(heads[i]);
                 });
      heads.clear();
    };
    for (std::size_t slot = 0; slot < labels_.size(); ++slot) {
      if (labels_[slot] == vacant && sources_[slot] != none) heads.push_back(slot);
    }
    from_each_head([&](std::size_t to) {
      for (; sources_[to] != none; to = std::exchange(sources_[to], none)) move(sources_[to], to);
    });
    for (std::size_t slot = 0; slot < labels_.size(); ++slot) {
      if (sources_[slot] == none || sources_[slot] == slot || labels_[slot] == vacant) continue;
      heads.push_back(slot);
      for (std::size_t s = sources_[slot]; s != slot; s = sources_[s]) labels_[s] = vacant;
    }
    from_each_head([&](std::size_t head) {
      for (std::size_t to = head; sources_[to] != head; to = sources_[to]) swap(sources_[to], to);
    });
  }

  static constexpr std::size_t none = SIZE_MAX;

 private:
  static constexpr std::uint16_t vacant = most_buckets;

  std::size_t block_;
  std::vector<std::uint16_t> labels_;  // the bucket of the block in each slot
  std::vector<std::size_t> sources_;   // the slot that each is filled from
};

/// In place, after IPS4o (Axtmann, Witt, Ferizovic and Sanders). Each thread deals its stripe into a small
/// buffer for each bucket, and writes full ones back over what it has read. The blocks then move to their
/// buckets, and what is left in the buffers fills the gaps. Each record is asked its bucket once.
template <class Records>
class block_partition {
  using value = typename Records::value;

 public:
  /// The range has at least (workers + 2) * buckets records. The first `buckets` of its spare are left alone.
  block_partition(const Records& data, const sort_job<value>& job, std::size_t buckets)
      : data_(data),
        range_(job.range),
        spare_(job.spare.renumbered(job.range.first, 0)),
        workers_(job.workers),
        buckets_(buckets),
        block_(std::bit_floor(lesser(range_.size() / ((workers_ + 2) * buckets),
                                     ceil_div(tuning::cpu_block_bytes, sizeof(value))))),
        routes_(range_.size(), block_),
        counts_(workers_) {}

  /// Returns the buckets' starts and the last one's end. The range's first `bucket_of.splitters()` records
  /// have been moved to the start of the spare, and the k-th of them belongs to bucket 2k + 1.
  template <class BucketOf>
  std::vector<std::size_t> run(const cpu_crew& crew, const BucketOf& bucket_of) {
    const std::size_t splitters = bucket_of.splitters();
    const auto has_splitter = [&](std::size_t b) { return b % 2 == 1 && b / 2 < splitters; };
    crew.each(workers_, [&](std::size_t w) { deal(w, range_.first + splitters, bucket_of); });

    std::vector<std::size_t> starts(buckets_ + 1);
    for (std::size_t b = 0; b < buckets_; ++b) {
      starts[b + 1] = starts[b] + (has_splitter(b) ? 1 : 0);
      for (const bucket_counts& counts : counts_) starts[b + 1] += counts[b];
    }
    std::vector<bounds> placed;
    const auto left_over = routes_.plan(starts, placed);
    for (std::size_t b = 0; b < buckets_; ++b) {
      if (left_over[b] != block_routes::none)
        detail::move_records(data_, slot(left_over[b]), spare_, buffer(workers_, b));
    }
    move_blocks(crew);

    crew.share({0, buckets_}, workers_, [&](std::size_t /*p*/, bounds some) {
      for (std::size_t b = some.first; b < some.last; ++b) {
        std::size_t to = starts[b];
        const auto fill_from = [&](std::size_t first, std::size_t count) {
          const std::size_t before = to <= placed[b].first ? lesser(count, placed[b].first - to) : 0;
          detail::move_records(spare_, {first, first + before}, data_, range_.first + to);
          to += before;
          if (to == placed[b].first) to = placed[b].last;
          detail::move_records(spare_, {first + before, first + count}, data_, range_.first + to);
          to += count - before;
        };
        for (std::size_t w = 0; w < workers_; ++w) fill_from(buffer(w, b), counts_[w][b] % block_);
        if (left_over[b] != block_routes::none) fill_from(buffer(workers_, b), block_);
        if (has_splitter(b)) fill_from(b / 2, 1);
      }
    });
    for (std::size_t& start : starts) start += range_.first;
    return starts;
  }

 private:
  [[nodiscard]] std::size_t buffer(std::size_t worker, std::size_t bucket) const {
    return ((worker + 1) * buckets_ + bucket) * block_;
  }
  [[nodiscard]] bounds slot(std::size_t s) const {
    return {range_.first + s * block_, range_.first + (s + 1) * block_};
  }

  template <class BucketOf>
  void deal(std::size_t worker, std::size_t first, const BucketOf& shared) {
    held_t<Records> data = data_;
    held_t<BucketOf> bucket_of = shared;
    const spare_records<value> spare{spare_.slots + spare_.offset};
    const std::size_t block = block_;
    const bounds stripe = cpu_crew::part_of(range_, workers_, worker, block);
    std::size_t written = (stripe.first - range_.first) / block;
    bucket_counts counts{};
    bucket_counts tails{};
    for (std::size_t b = 0; b < buckets_; ++b) tails[b] = buffer(worker, b);
    for (std::size_t i = greater(stripe.first, first); i < stripe.last; ++i) {
      value x = data.take(i);
      const std::size_t b = bucket_of(x);
      const std::size_t tail = ++tails[b];
      spare.put(tail - 1, std::move(x));
      if ((tail & (block - 1)) != 0) [[likely]]
        continue;
      tails[b] -= block;
      counts[b] += block;
      detail::move_records(spare_, {tail - block, tail}, data_, slot(written).first);
      routes_.label(written++, b);
    }
    for (std::size_t b = 0; b < buckets_; ++b) counts_[worker][b] = counts[b] + tails[b] % block;
  }

  void move_blocks(const cpu_crew& crew) {
    const auto move = [&](std::size_t from, std::size_t to) {
      detail::move_records(data_, slot(from), data_, slot(to).first);
    };
    const auto swap = [&](std::size_t a, std::size_t b) {
      const in_place_steps<Records, ignore> steps{data_, {}};
      const std::size_t other = slot(b).first;
      const bounds own = slot(a);
      for (std::size_t i = 0; i < own.size(); ++i) steps.swap(own.first + i, other + i);
    };
    routes_.follow(crew, workers_, move, swap);
  }

  const Records& data_;
  bounds range_;
  spare_records<value> spare_;
  std::size_t workers_, buckets_, block_;
  block_routes routes_;
  std::vector<bucket_counts> counts_;  // of each worker
};

/// Keeps the order within each bucket, and returns what block_partition does. Each record is asked twice.
template <class Records, class BucketOf>
std::vector<std::size_t> stable_buckets(const cpu_crew& crew, const Records& records,
                                        const sort_job<typename Records::value>& job, std::size_t buckets,
                                        const BucketOf& shared) {
  std::vector<bucket_counts> places(job.workers);
  crew.share(job.range, job.workers, [&](std::size_t w, bounds part) {
    held_t<Records> data = records;
    held_t<BucketOf> bucket_of = shared;
    bucket_counts counts{};
    for (std::size_t i = part.first; i < part.last; ++i) ++counts[bucket_of(data.take(i))];
    places[w] = counts;
  });
  std::vector<std::size_t> starts{job.range.first};
  for (std::size_t b = 0; b < buckets; ++b) {
    std::size_t next = starts.back();
    for (bucket_counts& of_worker : places) of_worker[b] = std::exchange(next, next + of_worker[b]);
    starts.push_back(next);
  }
  crew.share(job.range, job.workers, [&](std::size_t w, bounds part) {
    held_t<Records> data = records;
    held_t<BucketOf> bucket_of = shared;
    const auto spare = job.spare;
    bucket_counts next = places[w];
    for (std::size_t i = part.first; i < part.last; ++i) {
      const std::size_t to = next[bucket_of(data.take(i))]++;
      spare.put(to, data.take(i));
    }
  });
  crew.share(job.range, job.workers, [&](std::size_t /*w*/, bounds part) {
    detail::move_records(job.spare, part, records, part.first);
  });
  return starts;
}

}  // namespace weft::inline WEFT_ABI::detail
