// A merge or a set operation on the GPU: one kernel cuts the inputs into tiles, and one writes those.
#pragma once

#include <weft/sorting/merge/tile.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Each thread finds the cut at one boundary between tiles.
template <set_rule Rule, class Inputs>
struct merge_cuts {
  static constexpr unsigned threads = 128;
  static constexpr unsigned tile = merge_tile<Inputs>::shape::size;

  Inputs inputs;
  merge_cut<std::size_t>* cuts;
  std::size_t count;

  WEFT_DEVICE_INLINE void operator()() const {
    const std::size_t k = hardware::block_index() * threads + own_thread();
    if (k >= count) return;
    const merge_cut<std::size_t> sizes{live_extent(inputs.a), live_extent(inputs.b)};
    constexpr on_device site;
    cuts[k] = detail::cut_for<Rule>(
        sizes, min(k * tile, sizes.a + sizes.b),
        [&](std::size_t i, std::size_t j) {
          return inputs.order(site, inputs.a.at(site, i), inputs.b.at(site, j));
        },
        [&](std::size_t i, std::size_t j) {
          return inputs.order.after(site, inputs.a.at(site, i), inputs.b.at(site, j));
        });
  }
};

template <set_rule Rule, class Inputs, class Out, class Cell>
struct merge_pass {
  using tile_type = merge_tile<Inputs>;
  using shape = typename tile_type::shape;

  Inputs inputs;
  Out out;
  Cell length;
  const merge_cut<std::size_t>* cuts;  // null for a single tile
  std::size_t most;                    // the longest output that sorted inputs can give
  tile_states states;

  static void launch(workspace& work, const Inputs& inputs, const Out& out, const Cell& length,
                     std::size_t most) {
    const std::size_t tiles = max(ceil_div(inputs.a.extent() + inputs.b.extent(), shape::size), 1);
    auto* cuts = work.scratch<merge_cut<std::size_t>>(tiles == 1 ? 0 : tiles + 1);
    const tile_states states(work, tiles, Rule.matches ? tuning::look_back_state_words : 0);
    using cutter = merge_cuts<Rule, Inputs>;
    if (cuts != nullptr) {
      work.stream().launch<cutter::threads>({ceil_div(tiles + 1, cutter::threads), cutter::threads},
                                            cutter{inputs, cuts, tiles + 1});
    }
    work.stream().launch<shape::threads, shape::min_blocks>(
        {tiles, shape::threads}, merge_pass{inputs, out, length, cuts, most, states});
  }

  WEFT_DEVICE_INLINE void operator()() const {
    const block<shape::threads> b;
    const std::size_t id = states.take_tile(b);
    const merge_cut<std::size_t> sizes{live_extent(inputs.a), live_extent(inputs.b)};
    const std::size_t tiles = max(ceil_div(sizes.a + sizes.b, shape::size), 1);
    if (id >= tiles) return;
    const merge_cut<std::size_t> from = cuts != nullptr ? cuts[id] : merge_cut<std::size_t>{0, 0};
    const merge_cut<std::size_t> to = cuts != nullptr ? cuts[id + 1] : sizes;
    if (const std::size_t later = id + tuning::merge_prefetch_tiles; b.thread_id() == 0 && later < tiles) {
      states.prefetch(id);
      detail::prefetch_parts(inputs, {cuts[later].a, cuts[later + 1].a}, {cuts[later].b, cuts[later + 1].b});
    }
    // Inputs that are not sorted can give cuts that cross.
    const std::size_t size = bounds{from.a + from.b, to.a + to.b}.size();
    const std::size_t of_a = min(bounds{from.a, to.a}.size(), size);
    const tile_type tile(inputs, {from.a, from.a + of_a}, {from.b, from.b + size - of_a});

    if constexpr (Rule.matches) {
      auto& before = b.template shared<std::size_t, set_rule>();
      unsigned count = 0;
      tile.template combine<Rule>([&](unsigned own) {
        count = own;
        const auto window = b.template warp<tuning::look_back_window>();
        if (window.id() != 0) return;
        const std::size_t found = detail::look_back(window, states.with_tiles(tiles), 0, id, std::size_t{0},
                                                    std::size_t{own}, std::plus<std::size_t>{});
        if (b.thread_id() == 0) before = found;
      });
      tile.template write<Rule>(out, before, count);
      if (id + 1 == tiles && b.thread_id() == 0) length.put(min(before + count, most));
    } else {
      tile.template merge<false>();
      tile.template write<Rule>(out, id * shape::size, static_cast<unsigned>(size));
      if (id == 0 && b.thread_id() == 0) length.put(sizes.a + sizes.b);
    }
  }
};

}  // namespace weft::inline WEFT_ABI::detail
