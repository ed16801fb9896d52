// An aggregate on the CPU. Each thread totals its elements in a table that fits its cache. A full table is
// emptied into buckets by hash, and in the end each bucket of all threads is totalled by one, again in cache.
#pragma once

#include <span>

#include <weft/hashing/cpu_table.hpp>

namespace weft::inline WEFT_ABI::detail {

/// All that one thread has been given. A key may have several records.
template <class Rule>
class alignas(simd::line_bytes) cpu_totals {
 public:
  using record = typename Rule::record;
  static constexpr std::size_t table_keys = max(tuning::cpu_table_bytes / max(sizeof(record), 16), 64);

  explicit cpu_totals(const Rule& rule) : table(rule) {}

  WEFT_INLINE_HOST void add(record&& r) {
    if (bypassing_ != 0) {
      --bypassing_;
      cpu_bucket<record>& bucket = put(std::move(r));
      if (bucket.size() >= bucket_limit_) merge(bucket);
    } else {
      ++added_;
      if (table.add(std::move(r)) && table.size() == table_keys) overflow();
    }
  }

  /// Empties the table into the buckets.
  void spill() {
    buckets.resize(tuning::cpu_hash_buckets);
    table.drain([&](std::vector<record>& records) {
      for (record& r : records) put(std::move(r));
    });
  }

  cpu_table<Rule> table;
  std::vector<cpu_bucket<record>> buckets;

 private:
  WEFT_INLINE_HOST cpu_bucket<record>& put(record&& r) {
    cpu_bucket<record>& bucket = buckets[table.hash(r) % tuning::cpu_hash_buckets];
    bucket.push(std::move(r));
    return bucket;
  }

  [[gnu::noinline]] void overflow() {
    spill();
    for (cpu_bucket<record>& bucket : buckets) {
      if (bucket.size() >= bucket_limit_) merge(bucket);
    }
    if (std::exchange(added_, 0) < 2 * table_keys) bypassing_ = tuning::cpu_table_rest * table_keys;
  }

  // Merging a bucket early saves only memory. So the limit of all the buckets doubles unless it saves much,
  // which keeps the work linear. The table is empty whenever this is called.
  [[gnu::noinline]] void merge(cpu_bucket<record>& bucket) {
    bucket.drain([&](record& r) { table.add(std::move(r)); });
    table.drain([&](std::vector<record>& records) {
      for (record& r : records) bucket.push(std::move(r));
    });
    if (4 * bucket.size() > bucket_limit_) bucket_limit_ *= 2;
  }

  std::size_t added_ = 0, bypassing_ = 0;
  std::size_t bucket_limit_ = max(4 * table_keys / tuning::cpu_hash_buckets, 16);
};

/// A list that several threads append to, with room for all that they may.
template <class Record>
class shared_list {
 public:
  explicit shared_list(std::size_t room) : data_(std::allocator<Record>().allocate(room)), room_(room) {
    call_trace::add(&call_costs::scratch, room * sizeof(Record));
  }
  shared_list(const shared_list&) = delete;
  ~shared_list() {
    std::destroy_n(data_, size_.load());
    std::allocator<Record>().deallocate(data_, room_);
  }

  void append(std::vector<Record>& records) {
    if constexpr (std::is_nothrow_move_constructible_v<Record>) {
      std::uninitialized_move(records.begin(), records.end(), data_ + size_.fetch_add(records.size()));
    } else {  // an exception must leave no gap
      const std::scoped_lock lock(appending_);
      std::uninitialized_move(records.begin(), records.end(), data_ + size_);
      size_ += records.size();
    }
  }

  static auto view_of(const std::shared_ptr<shared_list>& list) {
    return foreign_view(list->data_, list->size_.load(), list);
  }

 private:
  Record* data_;
  std::size_t room_;
  std::atomic<std::size_t> size_{0};
  std::mutex appending_;
};

/// Totals bucket b of all the threads, and calls `take(records)` with its records. A bucket that may be too
/// large for the cache is first divided into `parts`, by the next bits of the hash.
template <class Rule, class Take>
void merge_bucket(std::span<cpu_totals<Rule>> all, std::size_t b, cpu_table<Rule>& table,
                  std::vector<std::vector<typename Rule::record>>& parts, const Take& take) {
  std::size_t size = 0;
  for (const cpu_totals<Rule>& own : all) size += own.buckets[b].size();
  const std::size_t count =
      min(std::bit_ceil(size / (cpu_totals<Rule>::table_keys / 8) + 1), tuning::cpu_hash_buckets);
  parts.resize(max(parts.size(), count));
  for (cpu_totals<Rule>& own : all) {
    own.buckets[b].drain([&](auto& r) {
      parts[table.hash(r) / tuning::cpu_hash_buckets & (count - 1)].push_back(std::move(r));
    });
  }
  for (auto& part : std::span(parts).first(count)) {
    for (auto& r : part) table.add(std::move(r));
    part.clear();
    table.drain(take);
  }
}

/// One record for each key that the threads' totals have.
template <class Rule>
auto merge_totals(const cpu_executor& executor, std::span<cpu_totals<Rule>> all) {
  using list_type = shared_list<typename Rule::record>;
  std::size_t most = 0;
  bool spilled = false;
  for (const cpu_totals<Rule>& own : all) {
    most += own.table.size();
    for (const auto& bucket : own.buckets) most += bucket.size();
    spilled = spilled || !own.buckets.empty();
  }
  const auto list = std::make_shared<list_type>(most);
  const auto append = [&](auto& records) { list->append(records); };
  if (!spilled && most <= 2 * cpu_totals<Rule>::table_keys) {
    for (cpu_totals<Rule>& own : all.subspan(1)) {
      own.table.drain([&](auto& records) {
        for (auto& r : records) all[0].table.add(std::move(r));
      });
    }
    all[0].table.drain(append);
    return list_type::view_of(list);
  }
  executor.each(all.size(), [&](std::size_t t) { all[t].spill(); });
  std::atomic<std::size_t> next{0};
  executor.each(all.size(), [&](std::size_t t) {
    std::vector<std::vector<typename Rule::record>> parts;
    for (std::size_t b = next++; b < tuning::cpu_hash_buckets; b = next++)
      detail::merge_bucket(all, b, all[t].table, parts, append);
  });
  return list_type::view_of(list);
}

template <class Rule>
struct aggregate_sink : sink_base {
  using function_type = typename Rule::function_type;
  using carry = cpu_totals<Rule>;

  Rule rule;

  [[nodiscard]] carry seed() const { return carry(rule); }
  WEFT_INLINE_HOST static void absorb(on_host /*site*/, carry& totals, typename Rule::record r) {
    totals.add(std::move(r));
  }
  static auto result(on_host /*site*/, carry totals) {
    const cpu_engine<false> alone("aggregate");
    return detail::merge_totals(cpu_executor(&alone), std::span<carry>(&totals, 1));
  }
};

template <class Rule, class View, bool Tree>
class cpu_loop<aggregate_sink<Rule>, View, Tree> : public cpu_loop_base {
 public:
  static constexpr bool has_trials = false;

  static cpu_team team(const View& view, const aggregate_sink<Rule>& /*sink*/) {
    return {view.extent(), tiling_of<Tree, View>()};
  }

  cpu_loop(cpu_team& team, const View& /*view*/, const aggregate_sink<Rule>& sink) {
    totals_.reserve(static_cast<std::size_t>(team.threads()));
    for (int thread = 0; thread < team.threads(); ++thread) totals_.emplace_back(sink.rule);
  }

  WEFT_INLINE_HOST auto worker() {
    return [&own = totals_[taken_++]](const auto& tile) WEFT_INLINE_HOST {
      tile.push_all([&](typename Rule::record r) WEFT_INLINE_HOST { own.add(std::move(r)); });
    };
  }

  template <class Engine>
  auto result(const Engine& engine) {
    return detail::merge_totals(cpu_executor(&engine), std::span(totals_));
  }

 private:
  std::vector<cpu_totals<Rule>> totals_;
  std::atomic<std::size_t> taken_{0};
};

}  // namespace weft::inline WEFT_ABI::detail
