// What an aggregate holds in the device's memory, and how that grows. It starts with a small table and a
// short overflow list. When the list fills, merging it tells about how many keys there are. The pass then
// goes on with a table for that many, or if there can be none, with buckets.
#pragma once

#include <weft/hashing/device_buckets.hpp>
#include <weft/hashing/device_table.hpp>

namespace weft::inline WEFT_ABI::detail {

struct size_of_bucket {
  std::uint32_t capacity;
  WEFT_ANYWHERE std::size_t operator()(std::uint32_t offered) const { return min(offered, capacity); }
};

template <class Rule>
class device_totals {
  using record = typename Rule::record;
  using table_type = device_table<Rule>;

 public:
  /// The pass has `slots`, of which one launch may append `slack` after the list has reached its limit.
  template <class Engine>
  device_totals(const Engine& engine, Rule rule, std::size_t slots, std::size_t slack)
      : rule_(std::move(rule)),
        slots_(slots),
        slack_(slack),
        table_(table_type::make(engine, min(tuning::first_table_slots, max(slots / 16, 1024)))) {
    allow(engine, min(tuning::overflow_least, slots / 16));
  }

  [[nodiscard]] const table_type& table() const { return table_; }
  [[nodiscard]] const device_buckets<Rule>& buckets() const { return buckets_; }
  [[nodiscard]] record* end() const { return list_ + listed_; }
  [[nodiscard]] bool is_full() const { return listed_ > limit_ && slots_done_ < slots_; }
  /// The records that the next launch may append before it must stop, if it has so many slots to do.
  [[nodiscard]] std::size_t limit_for(std::size_t slots) const {
    const bool fits = room_ == slots_ || listed_ + slots <= room_;
    return fits && buckets_.count == 0 ? SIZE_MAX : limit_ - min(listed_, limit_);
  }

  void note_launch(std::size_t listed, std::size_t slots_done) {
    listed_ += listed;
    recent_listed_ += listed;
    recent_slots_ += slots_done;
    slots_done_ += slots_done;
  }

  /// Makes room in a full list. It may then at least double before it is merged again, which keeps the work
  /// linear.
  template <class Engine>
  void adapt(const Engine& engine) {
    const double scale = real(slots_ - slots_done_) / real(max(std::exchange(recent_slots_, 0), 1));
    const std::size_t held = in_buckets(engine);
    const std::size_t arrived =
        std::exchange(recent_listed_, 0) + held - min(std::exchange(held_, held), held);
    const std::size_t coming = whole(scale * real(arrived));
    if (coming <= max(listed_, held / 16)) return allow(engine, max(coming + coming / 8, listed_ / 2));

    const std::size_t draws = held + listed_;
    if (held != 0 && 4 * held >= 3 * bucket_records_) {
      const auto merged = empty_buckets(engine);
      return start_buckets(engine, estimate(draws, merged.extent()), coming, merged);
    }
    listed_ = detail::merge_list(engine, rule_, listed()).extent();
    // Frequent keys may have filled their buckets, while most still have room.
    if (buckets_.count != 0)
      return allow(engine, max(listed_, allowance_ = min(8 * allowance_ + 1, bucket_records_ / 4)));
    const std::size_t keys = estimate(draws, listed_) + table_.size;
    const std::size_t without_table = whole(scale * real(arrived + table_.size));
    empty_table(engine);
    if (!start_table(engine, keys)) start_buckets(engine, keys, without_table, listed());
  }

  /// Makes sure of room for so many more records in the list.
  template <class Engine>
  void reserve(const Engine& engine, std::size_t more) {
    if (listed_ + more <= room_ || room_ == slots_) return;
    // The shorter lists are freed only when the call ends, so each is at most half as long as the next.
    room_ = max(listed_ + more, 2 * room_);
    if (room_ > slots_ / 3) room_ = slots_;
    const record* shorter = std::exchange(list_, engine.work().template scratch<record>(room_));
    if (listed_ != 0) runtime::copy(list_, shorter, listed_ * sizeof(record), engine.work().stream().stream);
  }

  /// One record for each key.
  template <class Engine>
  device_span<record> finish(const Engine& engine) {
    const bool is_merged = (listed_ == 0 || buckets_.count != 0) && !Engine::deterministic;
    empty_table(engine);
    const auto all = buckets_.count != 0 ? empty_buckets(engine) : listed();
    return is_merged ? all : detail::merge_list(engine, rule_, all);
  }

 private:
  static double real(std::size_t n) { return static_cast<double>(n); }
  [[nodiscard]] std::size_t whole(double n) const { return static_cast<std::size_t>(min(n, real(slots_))); }
  [[nodiscard]] device_span<record> listed() const { return {list_, listed_}; }

  // At least two blocks that total buckets share a multiprocessor, since each mostly waits.
  static std::size_t bucket_table_room(const workspace& work) {
    return min(work.properties().shared_bytes, work.properties().shared_bytes_per_unit / 2) - 2048;
  }
  static block_table<Rule> bucket_table(const workspace& work, tuning::block_table_shape most) {
    return {bucket_table_room(work), most};
  }

  template <class Engine>
  void allow(const Engine& engine, std::size_t more) {
    limit_ = listed_ + more;
    reserve(engine, more + slack_);
  }

  // Among n draws from k keys, about n^2 / 2k repeat an earlier one. Skew makes the estimate too low, and the
  // list then fills again.
  [[nodiscard]] std::size_t estimate(std::size_t draws, std::size_t distinct) const {
    return max(distinct, whole(real(distinct) * real(draws) / real(2 * (draws - distinct) + 1)));
  }

  template <class Engine>
  bool start_table(const Engine& engine, std::size_t keys) {
    const std::size_t cached = min(engine.work().properties().l2_bytes / sizeof(record), slots_ / 4);
    if (!table_type::exists || 2 * keys > cached) return false;
    table_ = table_type::make(engine, max(2 * keys, min(4 * keys, cached / 4)));
    allow(engine, listed_);
    return true;
  }

  // Moves the table's records to the list, and leaves no table.
  template <class Engine>
  void empty_table([[maybe_unused]] const Engine& engine) {
    if constexpr (table_type::exists) {
      if (table_.size == 0) return;
      const auto write = [&] {
        return engine.write_and_count(table_.records(), device_span<record>(end(), room_ - listed_));
      };
      const std::size_t count = write();
      if (listed_ + count > room_) reserve(engine, count), write();
      listed_ += count;
      table_ = {};
    }
  }

  // Makes empty buckets for some of the records that are `coming`, and moves the `earlier` ones there, which
  // are all that the list has. It then has only records whose buckets are full.
  template <class Engine>
  void start_buckets(const Engine& engine, std::size_t keys, std::size_t coming,
                     const device_span<record>& earlier) {
    workspace& work = engine.work();
    const std::size_t worthwhile =
        max(tuning::bucket_records_for_each_key * keys, min(tuning::bucket_records, slots_ / 8));
    const std::size_t most =
        max(min(worthwhile, work.properties().memory_bytes / 16 / sizeof(record)), 2 * earlier.extent());
    bucket_records_ = min(earlier.extent() + min(coming, most), slots_);
    const std::size_t table_keys = bucket_table(work, tuning::short_bucket_table).most_keys();
    const std::size_t count = min(max(keys * tuning::bucket_table_share / table_keys,
                                      2 * static_cast<std::size_t>(work.properties().compute_units)),
                                  ceil_div(4 * bucket_records_, 3 * table_keys));
    const std::size_t capacity = round_up(bucket_records_ / count * 5 / 4 + 1, tuning::bucket_turn);
    const std::size_t spacing =
        std::clamp<std::size_t>(min(tuning::bucket_counter_words, bucket_records_ / 64) / count, 1, 64);
    workspace& own = bucket_memory_.emplace(work.stream());
    buckets_ = {own.scratch<record>(count * capacity), own.scratch<std::uint32_t>(count * spacing, 0),
                static_cast<std::uint32_t>(count), static_cast<std::uint32_t>(capacity),
                static_cast<std::uint32_t>(spacing)};
    held_ = earlier.extent();
    listed_ = engine.write_and_count(views::filter(earlier, refused_by_buckets<Rule>{{}, rule_, buckets_}),
                                     device_span<record>(list_, room_));
    allowance_ = bucket_records_ / 256;
    allow(engine, max(listed_, allowance_));
  }

  template <class Engine>
  std::size_t in_buckets(const Engine& engine) const {
    if (buckets_.count == 0) return 0;
    const auto sizes =
        views::transform(device_span<std::uint32_t>(buckets_.counters, buckets_.count * buckets_.spacing),
                         size_of_bucket{buckets_.capacity});
    return engine.collect(engine.run(sizes, fold_sink<std::size_t, std::plus<>>(0, {})), no_target);
  }

  // Merges the buckets and the list, and returns the records, which are at the end of the list's room.
  template <class Engine>
  device_span<record> empty_buckets(const Engine& outer) {
    using pass = bucket_pass<Rule>;
    reserve(outer, in_buckets(outer));
    const auto engine = outer.nested();
    const auto counts = engine.template zeroed<std::array<std::uint64_t, 2>>(1);
    auto* const listed_count = reinterpret_cast<std::uint64_t*>(counts.data());
    const bool is_short = buckets_.capacity < 2 * tuning::short_bucket_table.keys;
    const block_table<Rule> table =
        bucket_table(engine.work(), is_short ? tuning::short_bucket_table : tuning::long_bucket_table);
    const std::size_t bytes = table.bytes();
    engine.work().stream().template launch<pass::threads, sizeof(record) <= 16 ? 3 : 2>(
        {buckets_.count, pass::threads, bytes, bytes > 32 * 1024 ? bucket_table_room(engine.work()) : 0},
        pass{rule_, table, buckets_, {end(), listed_count}, list_ + room_, listed_count + 1});
    const auto [unfinished, finished] = engine.work().read(counts.data());
    listed_ += unfinished;
    bucket_memory_.reset();
    const auto rest = engine.stored(detail::merge_list(engine, rule_, listed()));
    const device_span<record> all(list_ + room_ - finished - rest.extent(), finished + rest.extent());
    engine.write(rest, all);
    engine.wait();
    return all;
  }

  Rule rule_;
  std::size_t slots_, slack_;
  table_type table_;
  device_buckets<Rule> buckets_;
  std::optional<workspace> bucket_memory_;
  std::size_t bucket_records_ = 0, held_ = 0;  // what the buckets were made for, and what they last had
  std::size_t allowance_ = 0;  // the records that may overflow them before the host looks again
  record* list_ = nullptr;
  std::size_t listed_ = 0, limit_ = 0, room_ = 0;
  std::size_t slots_done_ = 0, recent_slots_ = 0, recent_listed_ = 0;
};

}  // namespace weft::inline WEFT_ABI::detail
