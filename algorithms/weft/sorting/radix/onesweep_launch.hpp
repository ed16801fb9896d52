// Fits the sort from the lowest digit to a device and to its share of the scratch, and launches it.
#pragma once

#include <weft/sorting/radix/onesweep.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Records>
class onesweep_launcher {
  using kernel = onesweep_pass<Records>;
  using worker = typename kernel::worker;
  using states = digit_look_back;
  static constexpr std::size_t record_bytes =
      worker::splits ? split_record_bytes<typename Records::data_view> : 0;
  static constexpr std::size_t static_bytes =
      sizeof(split_tables) + sizeof(typename worker::block_census) + 512;
  static constexpr std::size_t row_bytes =
      worker::splits ? sizeof(states::row_state) + sizeof(states::group_state) / states::group_rows : 1;
  static constexpr std::size_t bucket_bytes = sizeof(typename kernel::census) + row_bytes;

 public:
  /// For `size` records. If they are `listed`, the buckets are longer than `shortest`.
  onesweep_launcher(const device_properties& device, std::size_t size, bool listed, std::size_t shortest) {
    // Two blocks share a multiprocessor if each can still have a tile beside which its states are small.
    const auto fitting = [](std::size_t bytes) {
      const std::size_t room = bytes - min(static_bytes, bytes);
      return min(room / max(record_bytes, 1) / 128 * 128, std::size_t{worker::items} * tuning::sort_threads);
    };
    capacity_ = fitting(min(device.shared_bytes_per_unit / 2 - 1024, device.shared_bytes));
    if (budget_for(capacity_) < row_bytes) capacity_ = fitting(device.shared_bytes);
    blocks_ = 2 * static_cast<std::size_t>(device.compute_units);

    // Each multiprocessor gets a tile, unless their states would take too much memory. More fill whole waves.
    const std::size_t budget = max(budget_for(size), std::size_t{44} << 10U);
    const std::size_t tiles = ceil_div(size, capacity_);
    const std::size_t rows =
        min(round_up(tiles, tiles <= blocks_ / 2 ? blocks_ / 2 : blocks_),
            (budget - bucket_bytes) / row_bytes / (listed && tiles > blocks_ / 2 ? 3 : 1));
    const std::size_t tile = min(
        round_up(max(ceil_div(size, rows), tuning::onesweep_least_tile), tuning::sort_threads), capacity_);
    lists_.tile = static_cast<unsigned>(tile);

    // A bucket is shared if it would delay the other blocks, as far as there is room for the censuses.
    const std::size_t affordable = max((budget - min(size / tile * row_bytes, budget)) / bucket_bytes, 1);
    lists_.shared_least =
        min(max(size / min(affordable, 2 * blocks_), max(tile, shortest)) + 1, std::size_t{1} << 31U);
    buckets_ = listed ? max(size / lists_.shared_least, 1) : 1;
    tasks_ = listed ? size / (shortest + 1) : 0;
    rows_ = size / tile + buckets_;
  }

  /// Places the lists from the address `next` on. Their lengths are the caller's to place and to clear.
  const onesweep_lists& place_lists(std::uintptr_t& next, list_lengths* lengths) {
    lists_.lengths = lengths;
    lists_.buckets = next_array<onesweep_bucket>(next, buckets_);
    lists_.tasks = next_array<onesweep_bucket>(next, tasks_);
    return lists_;
  }

  /// Places the states from `next` on. They are cleared at each launch, and unused until then.
  void place_states(std::uintptr_t& next) {
    progress_ = next_array<typename kernel::counters>(next, 1);
    censuses_ = next_array<typename kernel::census>(next, buckets_);
    row_states_ = next_array<states::row_state>(next, worker::splits ? rows_ : 0);
    group_states_ =
        next_array<states::group_state>(next, worker::splits ? (rows_ - 1) / states::group_rows : 0);
    state_bytes_ = next - reinterpret_cast<std::uintptr_t>(progress_);
  }

  void launch(workspace& work, const Records& records) const {
    runtime::set_bytes(progress_, 0, state_bytes_, work.stream().stream);
    const std::size_t bytes = lists_.tile * record_bytes;
    work.stream().template launch<tuning::sort_threads, tuning::sort_blocks>(
        {min(blocks_, max(rows_, tasks_)), tuning::sort_threads, bytes,
         static_bytes + bytes > 48 * 1024 ? capacity_ * record_bytes : 0},
        kernel{records, lists_, progress_, censuses_, row_states_, group_states_});
  }

 private:
  // The bytes that the states may take, of the 5% that the manual allows beside the spare buffer.
  static std::size_t budget_for(std::size_t size) {
    return size * stored_bytes<typename Records::data_view> / 23;
  }

  onesweep_lists lists_{};
  std::size_t capacity_, blocks_, buckets_, tasks_, rows_;
  std::size_t state_bytes_ = 0;
  typename kernel::counters* progress_ = nullptr;
  typename kernel::census* censuses_ = nullptr;
  states::row_state* row_states_ = nullptr;
  states::group_state* group_states_ = nullptr;
};

}  // namespace weft::inline WEFT_ABI::detail
