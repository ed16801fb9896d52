// The GPU's radix sort, most significant digit first. docs/architecture.md tells how it adapts to the data.
#pragma once

#include <weft/sorting/radix/count.hpp>
#include <weft/sorting/radix/finish.hpp>
#include <weft/sorting/radix/sample.hpp>
#include <weft/sorting/radix/split.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The constructor allocates all the scratch, so running out of memory leaves the data unchanged.
template <class Data, class Coder, class Offsets>
class radix_sorter {
  using level_type = radix_level<Data, Coder, Offsets>;
  using shape = typename level_type::shape;
  static constexpr bool segmented = segmenting<Offsets>;
  static constexpr int count_blocks =
      shape::items * sizeof(typename Coder::code) <= 80 ? tuning::count_blocks : 2;
  // Each radix level resolves a digit of the code, except the first, whose sample may mislead, and the
  // partial ones. One more level copies back from the spare buffer.
  static constexpr unsigned most_levels =
      ceil_div(Coder::bits, level_type::digit_bits) + level_type::partial_levels + 2U;

 public:
  radix_sorter(workspace& work, const Data& data, const Coder& coder, const Offsets& offsets, bounds wanted,
               std::uintptr_t spare_address)
      : work_(work),
        size_(data.extent()),
        units_(static_cast<std::size_t>(work.properties().compute_units)),
        most_rows_(size_ / shape::size),
        level_{sort_buffers<Data>::of(work, data, spare_address, size_ > shape::size), coder, offsets,
               wanted} {
    // Small inputs make small tasks, so that all multiprocessors get one.
    level_.task_size = static_cast<unsigned>(min<std::size_t>(max(size_ / units_, 1024), shape::size));
    if (!segmented && size_ <= shape::size) return;
    // Two neighbouring tasks exceed the task size, unless the end of a bucket lies between them.
    most_tasks_ = 3 * (size_ / level_.task_size + 1) + 2 * most_rows_;
    lay_out(reinterpret_cast<std::uintptr_t>(work.scratch<std::byte>(lay_out(1))));
    if (work.waits()) host_lengths_ = work.result<std::uint64_t>();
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
  // Places the lists from the address `next` on, and returns their end.
  std::uintptr_t lay_out(std::uintptr_t next) {
    const auto take = [&]<class T>(T*& list, std::size_t count) { list = next_array<T>(next, count); };
    take(level_.own.lengths, most_levels + 1);
    take(level_.own.buckets, most_rows_);
    take(level_.next.buckets, most_rows_);
    take(level_.next.tasks, most_tasks_);
    take(level_.rows, most_rows_);
    take(level_.counts.low, most_rows_ * level_type::digits);
    if (size_ >> 32U != 0)
      take(level_.counts.high, std::size_t{digit_counts::most_groups} * level_type::digits);
    if constexpr (!Coder::stable)
      take(level_.counts.reserved, most_rows_ / digit_counts::reserving_rows * level_type::digits);
    if constexpr (!segmented) take(level_.cdf, 1);
    level_.counts.digits = level_type::digits;
    level_.counts.groups = min(static_cast<unsigned>(units_) * count_blocks, digit_counts::most_groups);
    level_.next.lengths = level_.own.lengths + 1;
    return next;
  }

  void sort(level_type& level) {
    const auto finish = [&](std::size_t blocks, bool reports, bool centres) {
      detail::launch_sorter<shape>(
          work_, blocks, radix_finish<level_type>{level, reports ? host_lengths_ : nullptr, centres});
    };
    if (level.own.lengths == nullptr) return finish(1, false, false);
    sample_or_list_segments(level);
    // Each row gets a block, since blocks start in order and so keep neighbouring rows' writes together. But
    // a radix level that is probably empty gets few blocks, so that it costs little.
    const std::size_t few = units_ * tuning::looping_blocks;
    std::size_t blocks = segmented ? min(most_rows_, few) : most_rows_ + 1;
    std::size_t piece = segmented ? 0 : size_;  // its expected size, if the digits divide evenly
    for (unsigned depth = 0; depth < most_levels; ++depth) {
      piece /= level_type::digits;
      const bool expected_last = piece <= shape::size;
      // Waiting to learn whether buckets remain costs more than an empty radix level, so the second level,
      // which skewed keys would need, is launched without waiting unless the input is small.
      const bool reads_back = host_lengths_ != nullptr && expected_last &&
                              (depth != 0 || size_ <= tuning::one_level_tiles * shape::size);
      if (most_rows_ != 0) {
        stream_state& stream = work_.stream();
        stream.launch<shape::threads, count_blocks>(
            {min<std::size_t>(level.counts.groups, most_rows_), shape::threads},
            radix_count<level_type>{level});
        stream.launch<256>({level_type::digits, 256}, radix_scan<>{level.own.lengths, level.counts});
        detail::launch_sorter<shape>(work_, blocks, radix_split<level_type>{level});
      }
      const bool centres = std::cmp_less(depth, level_type::partial_levels);
      finish(min(most_tasks_, units_ * shape::min_blocks * tuning::finish_waves), reads_back, centres);
      if (most_rows_ == 0) return;
      blocks = expected_last ? min(most_rows_ + 1, few) : blocks + level_type::digits;
      if (reads_back) {
        work_.wait();
        const list_lengths lengths{*host_lengths_, 0};
        if (lengths.buckets() == 0) return;
        blocks = std::size_t{lengths.rows()} + lengths.buckets();
      }
      std::swap(level.own.buckets, level.next.buckets);
      level.own.lengths = level.next.lengths++;
      level.cdf = nullptr;
    }
  }

  void sample_or_list_segments(const level_type& level) {
    stream_state& stream = work_.stream();
    if constexpr (segmented) {
      using kernel = segment_listing<level_type>;
      runtime::set_bytes(level.own.lengths, 0, (most_levels + 1) * sizeof(list_lengths), stream.stream);
      stream.launch<kernel::threads>({ceil_div(level.offsets.extent(), kernel::threads), kernel::threads},
                                     kernel{level, work_.faults().word});
    } else {
      using kernel = radix_sample<level_type>;
      code_histogram* histogram = nullptr;
      if constexpr (Coder::decodes) {
        if (size_ >= units_ * tuning::counting_sort_unit_records &&
            size_ * sizeof(typename Data::value_type) >= sizeof(code_histogram))
          histogram = reinterpret_cast<code_histogram*>(level.buffers.spare.data());
      }
      stream.launch<kernel::threads>({1, kernel::threads}, kernel{level, most_levels, histogram});
      if constexpr (Coder::decodes) {
        if (histogram != nullptr) detail::launch_counting_sort(work_, level, histogram);
      }
    }
  }

  workspace& work_;
  std::size_t size_, units_, most_rows_;
  std::size_t most_tasks_ = 0;
  level_type level_;
  std::uint64_t* host_lengths_ = nullptr;
};

}  // namespace weft::inline WEFT_ABI::detail
