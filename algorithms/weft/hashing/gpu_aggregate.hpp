// The host's loop of an aggregate on the GPU: it launches the pass again until no warp has had to stop.
#pragma once

#include <weft/hashing/aggregate_pass.hpp>
#include <weft/hashing/cpu_aggregate.hpp>
#include <weft/hashing/device_totals.hpp>

namespace weft::inline WEFT_ABI::detail {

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
    // A chunk of host data gets room for all its records, so that the next is uploaded without a wait. The
    // engine waits between chunks.
    if (left_ != 0) take_counts(engine);
    const bool is_chunk = part.last != unknown_extent;
    if (is_chunk) totals_->reserve(engine, last - part.first);

    left_ = last - part.first;
    for (bool resumes = false; left_ != 0; resumes = true) {
      const std::size_t limit = is_chunk ? SIZE_MAX : totals_->limit_for(left_);
      runtime::set_bytes(counts_, 0, sizeof *counts_, work.stream().stream);
      work.stream().template launch<pass::threads>(
          {blocks_, pass::threads, near_->bytes(), near_->bytes() > 32 * 1024 ? shared_room_ : 0},
          pass{view, rule_, *near_, totals_->table(), totals_->buckets(), part.first, last, totals_->end(),
               limit, counts_, progress_, resumes});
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
    blocks_ = std::clamp<std::size_t>(part_slots / (12 * pass::tile_slots), 1,
                                      static_cast<std::size_t>(max(device.compute_units, 2)));
    shared_room_ = min(device.shared_bytes - 1024, tuning::block_table_bytes);
    near_.emplace(shared_room_, tuning::pass_table);
    totals_.emplace(engine, rule_, slots, blocks_ * (pass::tile_slots + 2 * near_->most_keys()));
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
