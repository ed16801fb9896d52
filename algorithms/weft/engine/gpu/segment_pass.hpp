// The GPU's segmented reduce. Tiles are chosen so that none has too many elements or too many segments, and
// each writes the totals of the segments that end in it.
#pragma once

#include <weft/engine/gpu/block_scan.hpp>
#include <weft/engine/gpu/copy.hpp>
#include <weft/engine/gpu/look_back.hpp>
#include <weft/support/bisect.hpp>
#include <weft/views/detail/group_stage.hpp>
#include <weft/views/detail/offsets.hpp>

namespace weft::inline WEFT_ABI::detail {

struct tile_start {
  std::size_t element, segment;
};

/// Finds where each tile starts, by a merge-path search over the elements and the segments' ends, in which
/// `tile_segments` segments weigh as much as a tile. Even for bad offsets each segment is in exactly one
/// tile, since a bisection between fixed ends never moves back as its goal grows.
template <class Offsets>
struct tile_starts_pass {
  Offsets offsets;
  std::size_t size, tile_slots, tiles;
  tile_start* starts;

  WEFT_DEVICE_INLINE void operator()() const {
    const block<tuning::visit_threads> b;
    const std::size_t tile = b.id() * tuning::visit_threads + static_cast<std::size_t>(b.thread_id());
    if (tile > tiles) return;
    const std::size_t goal = tile * tile_slots;
    const std::size_t low =
        detail::bisect(tile == tiles ? segment_count(offsets) : 0, tile == 0 ? 0 : segment_count(offsets),
                       [&](std::size_t s) { return offset(s + 1) + weight_of(s) <= goal; });
    const std::size_t reached = low == segment_count(offsets) ? 0 : goal - min(weight_of(low), goal);
    starts[tile] = {max(offset(low), min(reached, size)), low};
  }

 private:
  WEFT_DEVICE_INLINE std::size_t offset(std::size_t i) const {
    return min(detail::as_size(offsets.at(on_device{}, i)), size);
  }
  WEFT_DEVICE_INLINE std::size_t weight_of(std::size_t segments) const {
    return segments / tuning::tile_segments * tile_slots;
  }
};

/// Stands in for a consumer, to tell tile_shape what segment_pass keeps in shared memory.
template <class A, class Op>
struct segment_layout : consumer_base {
  using columns = type_list<A>;
  static constexpr auto workload = tuning::workload::segmenting;
  static constexpr unsigned carry_words = state_words<open_group<A, Op>>;
  static constexpr std::size_t own_slot_bytes = 1;
};

template <class Values, class Offsets, class Out, class A, class Op>
struct segment_pass {
  using shape = tile_shape<Values, segment_layout<A, Op>>;
  using tile_type = device_tile<shape>;
  using carry = open_group<A, Op>;

  Values values;
  Offsets offsets;
  writer<Out, A> sink;
  A init;
  accumulator<A, Op> sum;
  fault_reporter faults;
  const tile_start* starts;
  tile_states states;
  std::size_t prefetch_slots;

  static void launch(workspace& work, const Values& values, const Offsets& offsets, const Out& out,
                     const A& init, const accumulator<A, Op>& sum) {
    const std::size_t tiles = max(ceil_div(values.extent(), shape::tile_slots), 1) +
                              (segment_count(offsets) - 1) / tuning::tile_segments;
    auto* starts = work.scratch<tile_start>(tiles + 1);
    work.stream().template launch<tuning::visit_threads>(
        {ceil_div(tiles + 1, tuning::visit_threads), tuning::visit_threads},
        tile_starts_pass<Offsets>{offsets, values.extent(), shape::tile_slots, tiles, starts});
    const tile_states states(work, tiles,
                             round_up(std::size_t{state_words<carry>}, tuning::look_back_state_words));
    work.stream().template launch<shape::threads, shape::min_blocks>(
        {tiles, shape::threads}, segment_pass{values,
                                              offsets,
                                              {{}, out},
                                              init,
                                              sum,
                                              work.faults(),
                                              starts,
                                              states,
                                              shape::prefetch_slots(shape::tile_slots, work.properties())});
  }

  struct join_groups {
    const accumulator<A, Op>* sum;
    WEFT_DEVICE_INLINE carry operator()(const carry& a, const carry& b) const {
      return a.then(on_device{}, *sum, b);
    }
  };

  WEFT_DEVICE_INLINE void operator()() const {
    const auto b = tile_type::block();
    const std::size_t id = states.take_tile(b);
    const tile_start first = starts[id];
    const tile_start last = starts[id + 1];
    const std::size_t count = min(bounds{first.element, last.element}.size(), shape::tile_slots);
    tile_type tile(id, first.element, first.element + count, {prefetch_slots, SIZE_MAX});
    if (b.thread_id() == 0) states.prefetch(id);
    cursor_t<Values, tile_type> cursor(values, tile);

    std::uint8_t* own_ends = ends() + b.thread_id() * static_cast<int>(shape::items);
    WEFT_UNROLL
    for (unsigned g = 0; g < shape::groups; ++g)
      registers<std::uint8_t, shape::group>().store(own_ends + g * shape::group);
    b.sync();
    const bounds range{first.segment, last.segment};
    const auto last_slot = [&](const bounds& own) {
      return own.last > own.first ? own.last - 1 - first.element : count;
    };
    std::size_t bad = SIZE_MAX;
    each_segment(range, [&](std::size_t s, const bounds& own) {
      if (own.first > own.last || own.last > values.extent()) bad = min(bad, s);
      if (last_slot(own) < count) ends()[last_slot(own)] = 1;
    });
    if (bad != SIZE_MAX) detail::segment_at(checker<on_device>{{}, faults}, offsets, bad, values.extent());
    hardware::await_copies();
    b.sync();

    const carry before = total_within(tile, cursor, own_ends);
    each_segment(range, [&](std::size_t s, const bounds& own) {
      typename accumulator<A, Op>::carry total{};
      if (last_slot(own) < count)
        total.emplace(tile_type::template output_at<A>(static_cast<unsigned>(last_slot(own))));
      // Only the first segment can have begun earlier, and it is the first thread's.
      if (own.first < first.element) detail::overwrite(total, sum.join(on_device{}, before.total, total));
      sink.write_one(s, static_cast<typename writer<Out, A>::element>(sum.after(on_device{}, init, total)));
    });
  }

 private:
  struct end_marks {
    alignas(16) std::uint8_t of_slot[shape::tile_slots];
  };
  WEFT_DEVICE_INLINE static std::uint8_t* ends() {
    return tile_type::block().template shared<end_marks>().of_slot;
  }

  // Calls `f(segment, its unchecked offsets)` for this thread's segments. Loads are batched to hide latency.
  template <class F>
  WEFT_DEVICE_INLINE void each_segment(const bounds& range, const F& f) const {
    constexpr unsigned batch = tuning::segment_batch;
    std::size_t s = range.first + static_cast<std::size_t>(tile_type::block().thread_id());
    const auto widened = [](auto offset) { return detail::as_size(offset); };
    for (; s + (batch - 1) * shape::threads < range.last; s += batch * shape::threads) {
      typename Offsets::value_type loaded[batch][2];
      WEFT_UNROLL
      for (unsigned i = 0; i < 2 * batch; ++i)
        loaded[i / 2][i % 2] = offsets.at(on_device{}, s + (i / 2 * shape::threads + i % 2));
      WEFT_UNROLL
      for (unsigned i = 0; i < batch; ++i)
        f(s + i * shape::threads, bounds{widened(loaded[i][0]), widened(loaded[i][1])});
    }
    WEFT_UNROLL_BY(1)
    for (; s < range.last; s += shape::threads)
      f(s, bounds{widened(offsets.at(on_device{}, s)), widened(offsets.at(on_device{}, s + 1))});
  }

  // Leaves at each segment's last slot the total of its part in this tile. The first thread gets back the
  // total so far of the segment that is open where the tile starts.
  template <class Cursor>
  WEFT_DEVICE_INLINE carry total_within(const tile_type& tile, Cursor& cursor,
                                        const std::uint8_t* own_ends) const {
    constexpr sweep<on_device, 0, purpose::read> only;
    A* totals = reinterpret_cast<A*>(tile.output_column()) + tile.lane_offset();
    registers<std::uint8_t, shape::group> marks;
    registers<A, shape::group> group;
    carry own;
    unsigned first_end = shape::items;
    tile.walk(
        [&](unsigned slot) {
          if (slot % shape::group == 0) marks.load(own_ends + slot);
          cursor.push(only, slot,
                      [&](auto&& x) { sum.absorb(on_device{}, own.total, std::forward<decltype(x)>(x)); });
          group.set(slot % shape::group, *own.total);
          if (marks.get(slot % shape::group) == 0) return;
          detail::overwrite(own.total, {});
          first_end = min(first_end, slot);
        },
        [&](unsigned g) {
          group.store(totals + g * shape::group);
          detail::overwrite(group, {});
        });
    own.flags = first_end < shape::items ? carry::broke : 0;

    const auto b = tile.block();
    const join_groups join{&sum};
    const block_prefix<carry, std::remove_const_t<decltype(b)>, join_groups> threads(b, own, join);
    const auto window = b.template warp<tuning::look_back_window>();
    carry aggregate;
    b.sync();
    if (window.id() == 0) {
      threads.across_warps(window, join, [&](auto /*window*/, const carry& all) {
        return detail::overwrite(aggregate, all), carry{};
      });
    }
    b.sync();
    if (first_end < shape::items) {
      const auto whole = sum.join(on_device{}, threads.before(b, join).total, sum.holding(totals[first_end]));
      std::construct_at(totals + first_end, *whole);
    }
    b.sync();
    if (window.id() != 0) return {};
    return look_back(window, states, 0, tile.id(), carry{}, aggregate, join, aggregate.flags != 0);
  }
};

}  // namespace weft::inline WEFT_ABI::detail
