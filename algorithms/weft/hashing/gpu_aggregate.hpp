// The host's part in an aggregate on the GPU. It starts with a small table and a short overflow list. Each
// time that the list fills, merging it tells about how many keys there are. The pass then goes on with a table
// for that many, or if they are too many for the L2 cache, with a longer list and no table.
#pragma once

#include <weft/hashing/aggregate_pass.hpp>
#include <weft/hashing/cpu_aggregate.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The records that an aggregate holds in the device's memory: its table and its overflow list.
template <class Rule>
class device_totals {
  using record = typename Rule::record;
  using table_type = device_table<Rule>;

 public:
  /// The pass has `slots`, of which one launch may append `slack` after the list has reached its limit.
  template <class Engine>
  device_totals(const Engine& engine, const Rule& rule, std::size_t slots, std::size_t slack)
      : rule_(rule), slots_(slots), slack_(slack) {
    new_table(engine, min(tuning::first_table_slots, max(slots / 8, 1024)));
    allow(engine, min(tuning::overflow_least, slots / 16));
  }

  [[nodiscard]] const table_type& table() const { return table_; }
  [[nodiscard]] record* end() const { return list_ + listed_; }
  [[nodiscard]] bool is_full() const { return listed_ > limit_ && slots_done_ < slots_; }
  /// The records that the next launch may append before it must stop, if it has so many slots to do.
  [[nodiscard]] std::size_t limit_for(std::size_t slots) const {
    return room_ == slots_ || listed_ + slots <= room_ ? SIZE_MAX : limit_ - listed_;
  }

  void note_launch(std::size_t listed, std::size_t slots_done) {
    listed_ += listed;
    recent_listed_ += listed;
    recent_slots_ += slots_done;
    slots_done_ += slots_done;
  }

  /// Makes room in a full list.
  template <class Engine>
  void adapt(const Engine& engine) {
    const double rate = real(std::exchange(recent_listed_, 0)) / real(max(std::exchange(recent_slots_, 0), 1));
    const std::size_t coming = whole(1.125 * rate * real(slots_ - slots_done_));
    if (coming <= listed_) return allow(engine, max(coming, listed_ / 2));

    const std::size_t keys = merge_and_estimate(engine) + table_.size;
    const device_properties& device = engine.work().properties();
    const std::size_t size = 2 * keys;
    const bool fits = table_type::exists && size * sizeof(record) <= tuning::table_l2_caches * device.l2_bytes &&
                      size <= slots_ / 4;
    empty_table(engine);
    if (fits) new_table(engine, size);
    const std::size_t piece = max(tuning::overflow_for_each_key * keys, min(tuning::overflow_piece, slots_ / 8));
    const std::size_t more = fits ? 0 : std::min({coming, piece, device.memory_bytes / 16 / sizeof(record)});
    allow(engine, max(more, listed_));  // the list may double, which keeps the work linear
  }

  template <class Engine>
  void reserve(const Engine& engine, std::size_t more) {
    if (listed_ + more <= room_ || room_ == slots_) return;
    // The shorter lists are freed only when the call ends, so they are kept to half the size of the next.
    room_ = max(listed_ + more, 2 * room_);
    if (room_ > slots_ / 2) room_ = slots_;
    const record* shorter = std::exchange(list_, engine.work().template scratch<record>(room_));
    if (listed_ != 0) runtime::copy(list_, shorter, listed_ * sizeof(record), engine.work().stream().stream);
  }

  /// One record for each key.
  template <class Engine>
  device_span<record> finish(const Engine& engine) {
    const bool merged = listed_ == 0 && !Engine::deterministic;
    empty_table(engine);
    return merged ? listed() : detail::merge_list(engine, rule_, listed());
  }

 private:
  static double real(std::size_t n) { return static_cast<double>(n); }
  [[nodiscard]] std::size_t whole(double n) const { return static_cast<std::size_t>(min(n, real(slots_))); }
  [[nodiscard]] device_span<record> listed() const { return {list_, listed_}; }

  template <class Engine>
  void allow(const Engine& engine, std::size_t more) {
    limit_ = listed_ + more;
    reserve(engine, more + slack_);
  }

  // Among n draws from k keys, about n^2 / 2k repeat an earlier one. Skew makes the estimate too low, and the
  // list then fills again.
  template <class Engine>
  std::size_t merge_and_estimate(const Engine& engine) {
    const std::size_t draws = std::exchange(listed_, detail::merge_list(engine, rule_, listed()).extent());
    return max(listed_, whole(real(listed_) * real(draws) / real(2 * (draws - listed_) + 1)));
  }

  template <class Engine>
  void new_table([[maybe_unused]] const Engine& engine, [[maybe_unused]] std::size_t size) {
    if constexpr (table_type::exists) {
      const auto slots = engine.room_for(size + tuning::device_table_probes, table_type::vacant_slot());
      engine.write(repeat_view<record>(table_type::vacant_slot(), slots.extent()), slots);
      table_ = {slots.data(), slots.extent()};
    }
  }

  // Moves the table's records to the list, and leaves no table.
  template <class Engine>
  void empty_table([[maybe_unused]] const Engine& engine) {
    if constexpr (table_type::exists) {
      if (table_.size == 0) return;
      const auto taken = views::filter(device_span<record>(table_.slots, table_.size), typename table_type::is_taken{});
      const auto write = [&] { return engine.write_and_count(taken, device_span<record>(end(), room_ - listed_)); };
      const std::size_t count = write();
      if (listed_ + count > room_) reserve(engine, count), write();
      listed_ += count;
      table_ = {};
    }
  }

  Rule rule_;
  std::size_t slots_, slack_;
  table_type table_;
  record* list_ = nullptr;
  std::size_t listed_ = 0, limit_ = 0, room_ = 0;
  std::size_t slots_done_ = 0, recent_slots_ = 0, recent_listed_ = 0;
};

template <class Rule, class View, class Into>
class gpu_loop<aggregate_sink<Rule>, View, Into> : public gpu_loop_base {
  using pass = aggregate_pass<View, Rule>;

 public:
  static constexpr bool own_kernel = true;

  template <class Engine>
  gpu_loop(const Engine& /*engine*/, const aggregate_sink<Rule>& sink, Into* /*into*/) : rule_(sink.rule) {}

  template <class Engine>
  void launch(const Engine& engine, const View& view, const pass_part& part) {
    if (view.extent() == 0) return;
    workspace& work = engine.work();
    const std::size_t last = min(part.last, view.extent());
    if (!totals_) start(engine, view.extent(), last - part.first);
    // A chunk of host data gets room for all its records, so that the next is uploaded without a wait. The engine
    // waits between chunks.
    if (left_ != 0) take_counts(engine);
    if (part.last != unknown_extent) totals_->reserve(engine, last - part.first);

    left_ = last - part.first;
    for (bool resumes = false; left_ != 0; resumes = true) {
      const std::size_t limit = totals_->limit_for(left_);
      runtime::set_bytes(counts_, 0, sizeof *counts_, work.stream().stream);
      work.stream().template launch<pass::threads>(
          {blocks_, pass::threads, near_->bytes(), near_->bytes() > 32 * 1024 ? shared_room_ : 0},
          pass{view, rule_, *near_, totals_->table(), part.first, last, totals_->end(), limit, counts_, progress_,
               resumes});
      runtime::copy(seen_, counts_, sizeof *counts_, work.stream().stream);
      if (limit == SIZE_MAX) return;
      work.wait();
      take_counts(engine);
    }
  }

  template <class Engine>
  device_span<typename Rule::record> result(const Engine& engine) {
    if (!totals_) return {nullptr, 0};
    engine.wait();
    if (left_ != 0) totals_->note_launch(seen_->listed, left_);
    return totals_->finish(engine);
  }

 private:
  template <class Engine>
  void start(const Engine& engine, std::size_t slots, std::size_t part_slots) {
    workspace& work = engine.work();
    const device_properties& device = work.properties();
    // Each block needs room in the list, which should stay short beside the input.
    blocks_ = std::clamp<std::size_t>(part_slots / (8 * pass::tile_slots), 1,
                                      static_cast<std::size_t>(max(device.compute_units, 2)));
    shared_room_ = min(device.shared_bytes, tuning::block_table_bytes);
    near_.emplace(shared_room_, part_slots / blocks_);
    totals_.emplace(engine, rule_, slots, blocks_ * (pass::tile_slots + near_->most_keys()));
    counts_ = work.scratch<aggregate_counts>(1);
    seen_ = work.result<aggregate_counts>();
    progress_ = work.scratch<std::size_t>(blocks_ * pass::threads / 32);
  }

  template <class Engine>
  void take_counts(const Engine& engine) {
    const std::size_t left = min(seen_->left, left_);
    totals_->note_launch(seen_->listed, std::exchange(left_, left) - left);
    if (totals_->is_full()) totals_->adapt(engine);
  }

  const Rule& rule_;
  std::optional<block_table<Rule>> near_;
  std::optional<device_totals<Rule>> totals_;
  std::size_t blocks_ = 0, shared_room_ = 0;
  std::size_t left_ = 0;  // the slots of this part that no launch is known to have done
  aggregate_counts *counts_ = nullptr, *seen_ = nullptr;
  std::size_t* progress_ = nullptr;
};

}  // namespace weft::inline WEFT_ABI::detail
