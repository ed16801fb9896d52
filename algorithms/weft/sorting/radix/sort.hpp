// The GPU's radix sort: which kernels it launches. They are the same for any keys, so that it can be captured
// in a graph. docs/architecture.md tells when each has work.
#pragma once

#include <weft/sorting/radix/count.hpp>
#include <weft/sorting/radix/finish.hpp>
#include <weft/sorting/radix/onesweep_launch.hpp>
#include <weft/sorting/radix/sample.hpp>
#include <weft/sorting/radix/segment_listing.hpp>
#include <weft/sorting/radix/split.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The constructor allocates all the scratch, so running out of memory leaves the data unchanged.
template <class Data, class Coder, class Offsets>
class radix_sorter {
  using level_type = radix_level<Data, Coder, Offsets>;
  using shape = typename level_type::shape;
  static constexpr bool segmented = segmenting<Offsets>;
  static constexpr bool may_count = !segmented && Coder::decodes && Coder::bits >= 16;
  static constexpr int count_blocks =
      shape::items * sizeof(typename Coder::code) <= 80 ? tuning::count_blocks : 2;

 public:
  radix_sorter(workspace& work, const Data& data, const Coder& coder, const Offsets& offsets, bounds wanted,
               std::uintptr_t spare_address)
      : work_(work),
        size_(data.extent()),
        units_(static_cast<std::size_t>(work.properties().compute_units)),
        is_large_(size_ >= units_ * tuning::large_sort_unit_records),
        levels_(planned_levels()),
        counts_(may_count && is_large_ &&
                size_ * sizeof(typename Data::value_type) >= sizeof(code_histogram)),
        most_rows_(levels_ != 0 ? size_ / shape::size : 0),
        level_{
            {sort_buffers<Data>::of(work, data, spare_address, size_ > shape::size), coder}, offsets, wanted},
        rest_(work.properties(), size_, segmented || levels_ != 0, shape::size) {
    // Small inputs make small tasks, so that all multiprocessors get one.
    level_.task_size = static_cast<unsigned>(min<std::size_t>(max(size_ / units_, 1024), shape::size));
    if (!segmented && size_ <= shape::size) return;
    // Two neighbouring tasks exceed the task size, unless the end of a bucket lies between them.
    if (segmented || levels_ != 0)
      most_tasks_ = 3 * (size_ / level_.task_size + 1) + 2 * (size_ / shape::size);
    lay_out(reinterpret_cast<std::uintptr_t>(work.scratch<std::byte>(lay_out(1))));
    if (work.waits() && most_tasks_ != 0) left_ = work.result<work_left>();
  }

  void run() {
    for (int word = 0; word < Coder::words; ++word) {
      level_type level = level_;
      level.coder.word = word;
      if (word + 1 < Coder::words) level.wanted = {0, size_};
      sort(level);
    }
  }

 private:
  // The levels from the top digit that even keys need, with room to spare; or 0 where the passes from the
  // lowest digit cost less. Codes of 32 bits take only four of those, and two levels of a middling input are
  // mostly launches.
  [[nodiscard]] unsigned planned_levels() const {
    if (!level_type::splits || size_ <= shape::size) return 0;
    constexpr unsigned digits = level_type::digits;
    if (Coder::bits <= 32 && (!is_large_ || size_ / digits / digits > shape::size)) return 0;
    if (size_ <= tuning::one_level_tiles * shape::size && !is_large_) return 1;
    if (size_ < units_ * tuning::two_level_unit_records) return 0;
    unsigned levels = 2;
    for (std::size_t piece = size_ / digits / digits; 3 * piece > 2 * shape::size; piece /= digits) ++levels;
    return levels;
  }

  // Frequent keys take a few more, which a call that does not wait launches only for a large input.
  [[nodiscard]] unsigned most_levels() const {
    return levels_ == 0 ? 0 : levels_ + (work_.waits() || is_large_ ? tuning::spare_levels : 0);
  }

  // Places the lists from the address `next` on, and returns their end.
  std::uintptr_t lay_out(std::uintptr_t next) {
    const auto take = [&]<class T>(T*& list, std::size_t count) { list = next_array<T>(next, count); };
    if (most_tasks_ != 0 || counts_) {
      auto* lengths = next_array<list_lengths>(next, most_levels() + 3);
      level_.rest = rest_.place_lists(next, lengths);
      level_.own.lengths = lengths + 1;
      level_.next.lengths = lengths + 2;
      take(level_.next.tasks, most_tasks_);
    }
    // The sort from the lowest digit runs last, so its states can lie over the levels' tables.
    std::uintptr_t states_end = next;
    rest_.place_states(states_end);
    if (levels_ == 0) return states_end;
    take(level_.own.buckets, most_rows_);
    take(level_.next.buckets, most_rows_);
    take(level_.rows, most_rows_);
    take(level_.counts.low, most_rows_ * level_type::digits);
    if (size_ >> 32U != 0)
      take(level_.counts.high, std::size_t{digit_counts::most_groups} * level_type::digits);
    if constexpr (!Coder::stable)
      take(level_.counts.reserved, most_rows_ / digit_counts::reserving_rows * level_type::digits);
    take(level_.cdf, 1);
    level_.counts.digits = level_type::digits;
    level_.counts.groups = min(static_cast<unsigned>(units_) * count_blocks, digit_counts::most_groups);
    return max(next, states_end);
  }

  void sort(level_type& level) {
    if (!segmented && size_ <= shape::size) return finish(level, false);
    if constexpr (segmented) {
      using kernel = segment_listing<level_type>;
      runtime::set_bytes(level.rest.lengths, 0, 3 * sizeof(list_lengths), work_.stream().stream);
      work_.stream().template launch<kernel::threads>(
          {ceil_div(level.offsets.extent(), kernel::threads), kernel::threads},
          kernel{level, work_.faults().word});
      finish(level, true);
      if (size_ <= shape::size) return;
    } else if constexpr (level_type::splits || may_count) {
      if (levels_ != 0 || counts_) sample(level);
      if constexpr (level_type::splits) run_levels(level);
    }
    // A call that has to wait anyway finds out first whether anything is left.
    if (left_ != nullptr && !skips_levels() && (work_.wait(), !left_->for_onesweep)) return;
    rest_.launch(work_, level);
  }

  // The host does not wait for the sample, but stops launching levels if it sees that they are needless.
  [[nodiscard]] bool skips_levels() const {
    return !segmented && left_ != nullptr && atomics::load(&left_->skips_levels);
  }

  void sample(const level_type& level) {
    using kernel = radix_sample<level_type>;
    if (left_ != nullptr) left_->skips_levels = false;
    code_histogram* histogram = nullptr;
    if constexpr (may_count)
      histogram = counts_ ? reinterpret_cast<code_histogram*>(level.buffers.spare.data()) : nullptr;
    work_.stream().template launch<kernel::threads>(
        {1, kernel::threads}, kernel{level, most_levels(), levels_ > 1,
                                     left_ != nullptr ? &left_->skips_levels : nullptr, histogram});
    if constexpr (may_count) {
      if (counts_) detail::launch_counting_sort(work_, level, histogram);
    }
  }

  void run_levels(level_type& level) {
    std::size_t piece = size_;  // of a bucket, if the digits divide evenly
    for (unsigned depth = 0; depth < most_levels(); ++depth, piece /= level_type::digits) {
      // Each row gets a block, since blocks start in order and so keep neighbouring rows' writes together.
      // But a radix level that is probably empty gets few blocks, so that it costs little.
      std::size_t blocks = piece > shape::size ? most_rows_ + 1 + depth * level_type::digits
                                               : min(most_rows_ + 1, units_ * tuning::looping_blocks);
      if (skips_levels()) return;
      if (depth >= levels_ && left_ != nullptr) blocks = (work_.wait(), left_->next_level_jobs);
      if (blocks == 0) return;
      level.is_last = depth + 1 == most_levels();
      stream_state& stream = work_.stream();
      stream.launch<shape::threads, count_blocks>(
          {min<std::size_t>(level.counts.groups, most_rows_), shape::threads},
          radix_count<level_type>{level});
      stream.launch<256>({level_type::digits, 256}, radix_scan<>{level.own.lengths, level.counts});
      if (skips_levels()) return;
      detail::launch_sorter<shape>(work_, blocks, radix_split<level_type>{level});
      if (skips_levels()) return;
      finish(level, depth + 1 >= levels_);
      std::swap(level.own.buckets, level.next.buckets);
      level.own.lengths = level.next.lengths++;
      level.cdf = nullptr;
    }
  }

  void finish(const level_type& level, bool reports) {
    const std::size_t blocks =
        std::clamp<std::size_t>(most_tasks_, 1, units_ * shape::min_blocks * tuning::finish_waves);
    detail::launch_sorter<shape>(work_, blocks, radix_finish<level_type>{level, reports ? left_ : nullptr});
  }

  workspace& work_;
  std::size_t size_, units_;
  bool is_large_;
  unsigned levels_;
  bool counts_;  // whether the counting sort is tried
  std::size_t most_rows_;
  std::size_t most_tasks_ = 0;
  level_type level_;
  onesweep_launcher<typename level_type::records> rest_;
  work_left* left_ = nullptr;  // null unless the call waits
};

}  // namespace weft::inline WEFT_ABI::detail
