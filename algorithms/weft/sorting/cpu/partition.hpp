// Partitions records into buckets on all threads: in place, or through the spare buffer in a stable sort.
#pragma once

#include <weft/sorting/cpu/parts.hpp>
#include <weft/sorting/cpu/records.hpp>

namespace weft::inline WEFT_ABI::detail {

inline constexpr std::size_t most_buckets = 256;

using bucket_counts = std::array<std::size_t, most_buckets>;

/// Where the blocks of a partition go. A slot is a block's worth of the range, counted from its start.
class block_routes {
 public:
  static constexpr std::size_t none = SIZE_MAX;

  struct of_bucket {
    bounds placed{};               // the positions that its blocks will cover
    std::size_t left_over = none;  // the slot of the one block that may not fit
  };

  block_routes(std::size_t size, std::size_t block, std::size_t buckets)
      : block_(block), labels_(size / block, vacant), sources_(size / block, none), buckets_(buckets) {
    heads_.reserve(labels_.size() / 2);
  }

  void label(std::size_t slot, std::size_t bucket) { labels_[slot] = static_cast<std::uint16_t>(bucket); }

  /// Gives each block a slot within its bucket, which lies between `starts`.
  void assign_slots(const std::vector<std::size_t>& starts) {
    bucket_counts next{};
    for (std::size_t b = 0; b < buckets_.size(); ++b) next[b] = ceil_div(starts[b], block_);
    for (std::size_t slot = 0; slot < labels_.size(); ++slot) {
      const std::size_t b = labels_[slot];
      if (b == vacant) continue;
      if ((next[b] + 1) * block_ <= starts[b + 1]) {
        sources_[next[b]++] = slot;
      } else {
        buckets_[b].left_over = slot;
        labels_[slot] = vacant;
      }
    }
    for (std::size_t b = 0; b < buckets_.size(); ++b) {
      buckets_[b].placed = {min(round_up(starts[b], block_), starts[b + 1]),
                            min(next[b] * block_, starts[b + 1])};
    }
  }

  const of_bucket& operator[](std::size_t bucket) const { return buckets_[bucket]; }

  /// Permutes the blocks: `move(from, to)` along the chains that start at a vacant slot, and then `swap`
  /// round the remaining cycles. No two chains or cycles share a slot, so no thread waits for another.
  template <class Move, class Swap>
  void follow(const cpu_executor& executor, std::size_t workers, const Move& move, const Swap& swap) {
    const auto from_each_head = [&](const auto& walk) {
      executor.share({0, heads_.size()}, workers == 1 ? 1 : min(heads_.size(), 16 * workers),
                     [&](std::size_t /*p*/, bounds part) {
                       for (std::size_t i = part.first; i < part.last; ++i) walk(heads_[i]);
                     });
      heads_.clear();
    };
    for (std::size_t slot = 0; slot < labels_.size(); ++slot) {
      if (labels_[slot] == vacant && sources_[slot] != none) heads_.push_back(slot);
    }
    from_each_head([&](std::size_t to) {
      for (; sources_[to] != none; to = std::exchange(sources_[to], none)) move(sources_[to], to);
    });
    for (std::size_t slot = 0; slot < labels_.size(); ++slot) {
      if (sources_[slot] == none || sources_[slot] == slot || labels_[slot] == vacant) continue;
      heads_.push_back(slot);
      for (std::size_t s = sources_[slot]; s != slot; s = sources_[s]) labels_[s] = vacant;
    }
    from_each_head([&](std::size_t head) {
      for (std::size_t to = head; sources_[to] != head; to = sources_[to]) swap(sources_[to], to);
    });
  }

 private:
  static constexpr std::uint16_t vacant = most_buckets;

  std::size_t block_;
  std::vector<std::uint16_t> labels_;  // the bucket of the block in each slot
  std::vector<std::size_t> sources_;   // the slot that each is filled from
  std::vector<std::size_t> heads_;     // the first slot of each chain, or of each cycle
  std::vector<of_bucket> buckets_;
};

/// In place, after IPS4o (Axtmann, Witt, Ferizovic and Sanders). Each thread classifies its stripe into a
/// small buffer for each bucket, and writes full ones back over what it has read. The blocks then move to
/// their buckets, and what is left in the buffers fills the gaps. Each record is classified once. Only the
/// constructor allocates, so that no record is lost if memory runs out.
template <class Records>
class block_partition {
  using value = typename Records::value;

 public:
  /// The range needs at least (workers + 2) * buckets records. The spare's first `buckets` are left alone.
  block_partition(const Records& data, const sort_job<value>& job, std::size_t buckets)
      : data_(data),
        range_(job.range),
        spare_(job.spare.renumbered(job.range.first, 0)),
        workers_(job.workers),
        buckets_(buckets),
        block_(std::bit_floor(min(range_.size() / ((workers_ + 2) * buckets),
                                  ceil_div(tuning::cpu_block_bytes, sizeof(value))))),
        routes_(range_.size(), block_, buckets),
        starts_(buckets + 1),
        counts_(workers_) {}

  /// Returns the buckets' starts and the last one's end. The range's first `bucket_of.splitters()` records
  /// have been moved to the start of the spare, and the k-th of them belongs to bucket 2k + 1.
  template <class BucketOf>
  std::vector<std::size_t> run(const cpu_executor& executor, const BucketOf& bucket_of) {
    const std::size_t splitters = bucket_of.splitters();
    const auto has_splitter = [&](std::size_t b) { return b % 2 == 1 && b / 2 < splitters; };
    executor.each(workers_, [&](std::size_t w) { classify(w, range_.first + splitters, bucket_of); });

    std::vector<std::size_t> starts = std::move(starts_);
    for (std::size_t b = 0; b < buckets_; ++b) {
      starts[b + 1] = starts[b] + (has_splitter(b) ? 1 : 0);
      for (const bucket_counts& counts : counts_) starts[b + 1] += counts[b];
    }
    routes_.assign_slots(starts);
    for (std::size_t b = 0; b < buckets_; ++b) {
      if (routes_[b].left_over != block_routes::none)
        detail::move_records(data_, slot(routes_[b].left_over), spare_, buffer(workers_, b));
    }
    const auto move = [&](std::size_t from, std::size_t to) {
      detail::move_records(data_, slot(from), data_, slot(to).first);
    };
    routes_.follow(executor, workers_, move, [&](std::size_t a, std::size_t b) {
      const in_place_steps<Records, ignore> steps{data_, {}};
      const std::size_t other = slot(b).first;
      const bounds own = slot(a);
      for (std::size_t i = 0; i < own.size(); ++i) steps.swap(own.first + i, other + i);
    });

    executor.share({0, buckets_}, workers_, [&](std::size_t /*p*/, bounds some) {
      for (std::size_t b = some.first; b < some.last; ++b) fill_gaps(b, starts[b], has_splitter(b));
    });
    for (std::size_t& start : starts) start += range_.first;
    return starts;
  }

 private:
  // Moves the records of bucket b that are still in the spare to the places around its whole blocks, from
  // `to` on.
  void fill_gaps(std::size_t b, std::size_t to, bool has_splitter) {
    const bounds placed = routes_[b].placed;
    const auto fill_from = [&](std::size_t first, std::size_t count) {
      const std::size_t before = to <= placed.first ? min(count, placed.first - to) : 0;
      detail::move_records(spare_, {first, first + before}, data_, range_.first + to);
      to += before;
      if (to == placed.first) to = placed.last;
      detail::move_records(spare_, {first + before, first + count}, data_, range_.first + to);
      to += count - before;
    };
    for (std::size_t w = 0; w < workers_; ++w) fill_from(buffer(w, b), counts_[w][b] % block_);
    if (routes_[b].left_over != block_routes::none) fill_from(buffer(workers_, b), block_);
    if (has_splitter) fill_from(b / 2, 1);
  }

  [[nodiscard]] std::size_t buffer(std::size_t worker, std::size_t bucket) const {
    return ((worker + 1) * buckets_ + bucket) * block_;
  }
  [[nodiscard]] bounds slot(std::size_t s) const {
    return {range_.first + s * block_, range_.first + (s + 1) * block_};
  }

  template <class BucketOf>
  void classify(std::size_t worker, std::size_t first, const BucketOf& shared) {
    held_t<Records> data = data_;
    held_t<BucketOf> bucket_of = shared;
    const spare_records<value> spare{spare_.slots + spare_.offset};
    const std::size_t block = block_;
    const bounds stripe = cpu_executor::part_of(range_, workers_, worker, block);
    std::size_t written = (stripe.first - range_.first) / block;
    bucket_counts counts{};
    bucket_counts tails{};
    for (std::size_t b = 0; b < buckets_; ++b) tails[b] = buffer(worker, b);
    for (std::size_t i = max(stripe.first, first); i < stripe.last; ++i) {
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

  const Records& data_;
  bounds range_;
  spare_records<value> spare_;
  std::size_t workers_, buckets_, block_;
  block_routes routes_;
  std::vector<std::size_t> starts_;
  std::vector<bucket_counts> counts_;  // of each worker
};

/// A stable partition, which classifies each record twice. Returns what block_partition::run does.
template <class Records, class BucketOf>
std::vector<std::size_t> stable_buckets(const cpu_executor& executor, const Records& records,
                                        const sort_job<typename Records::value>& job, std::size_t buckets,
                                        const BucketOf& shared) {
  std::vector<bucket_counts> places(job.workers);
  executor.share(job.range, job.workers, [&](std::size_t w, bounds part) {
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
  executor.share(job.range, job.workers, [&](std::size_t w, bounds part) {
    held_t<Records> data = records;
    held_t<BucketOf> bucket_of = shared;
    const auto spare = job.spare;
    bucket_counts next = places[w];
    for (std::size_t i = part.first; i < part.last; ++i) {
      const std::size_t to = next[bucket_of(data.take(i))]++;
      spare.put(to, data.take(i));
    }
  });
  executor.share(job.range, job.workers, [&](std::size_t /*w*/, bounds part) {
    detail::move_records(job.spare, part, records, part.first);
  });
  return starts;
}

}  // namespace weft::inline WEFT_ABI::detail
