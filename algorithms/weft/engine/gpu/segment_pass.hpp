// The GPU's segmented reduce and scan. A tile marks where its segments end, and totals its elements between
// those marks. A reduce writes the totals of the segments that end in it, and a scan all the running totals.
#pragma once

#include <weft/engine/gpu/block_scan.hpp>
#include <weft/engine/gpu/copy.hpp>
#include <weft/engine/gpu/look_back.hpp>
#include <weft/engine/gpu/segment_tiles.hpp>
#include <weft/views/detail/group_stage.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Stands in for a consumer, to tell tile_shape what segment_pass keeps in shared memory.
template <class A, class Op>
struct segment_layout : consumer_base {
  using columns = type_list<A>;
  static constexpr auto workload = tuning::workload::segmenting;
  static constexpr unsigned carry_words = state_words<open_group<A, Op>>;
  static constexpr std::size_t own_slot_bytes = 1;
};

/// Extra is the init of a reduce, or the cell for the length of a scan's output.
template <bool Scans, class Values, class Offsets, class Out, class A, class Op, class Extra>
struct segment_pass {
  using shape = tile_shape<Values, segment_layout<A, Op>>;
  using tile_type = device_tile<shape>;
  using carry = open_group<A, Op>;

  Values values;
  segment_tiles<Offsets> tiles;
  writer<Out, A> sink;
  Extra extra;
  accumulator<A, Op> sum;
  fault_reporter faults;
  tile_states states;
  std::size_t prefetch_slots;

  static void launch(workspace& work, const Values& values, const Offsets& offsets, const Out& out,
                     const Extra& extra, const accumulator<A, Op>& sum) {
    const segment_tiles<Offsets> tiles(work, offsets, values.extent(), shape::tile_slots);
    const tile_states states(work, tiles.count,
                             round_up(std::size_t{state_words<carry>}, tuning::look_back_state_words));
    work.stream().template launch<shape::threads, shape::min_blocks>(
        {tiles.count, shape::threads},
        segment_pass{values,
                     tiles,
                     {{}, out},
                     extra,
                     sum,
                     work.faults(),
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
    const std::array<tile_start, 2> starts = tiles.around(b, id);
    const tile_start first = starts[0];
    const tile_start last = starts[1];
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
    if (bad != SIZE_MAX)
      detail::segment_at(checker<on_device>{{}, faults}, tiles.offsets, bad, values.extent());
    hardware::await_copies();
    b.sync();

    const thread_totals mine = total_within(tile, cursor, own_ends);
    if constexpr (Scans) {
      write_scans(tile, mine);
    } else {
      const carry before = close_segments(tile, mine, range.size() != 0);
      each_segment(range, [&](std::size_t s, const bounds& own) {
        typename accumulator<A, Op>::carry total{};
        if (last_slot(own) < count)
          total.emplace(tile_type::template output_at<A>(static_cast<unsigned>(last_slot(own))));
        // Only the first segment can have begun earlier, and it is the first thread's.
        if (own.first < first.element) detail::overwrite(total, sum.join(on_device{}, before.total, total));
        sink.write_one(s,
                       static_cast<typename writer<Out, A>::element>(sum.after(on_device{}, extra, total)));
      });
    }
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
    const Offsets& offsets = tiles.offsets;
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

  struct thread_totals {
    carry open;          // after its last end
    unsigned first_end;  // a slot, or `items` if it has none
    A* running;          // for each slot, since the last end or the thread's start
  };

  template <class Cursor>
  WEFT_DEVICE_INLINE thread_totals total_within(const tile_type& tile, Cursor& cursor,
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
    return {own, first_end, totals};
  }

  // The carry of the tile's earlier threads, after what `earlier(window, the tile's aggregate)` gives.
  template <class Earlier>
  WEFT_DEVICE_INLINE carry before_thread(const carry& own, const Earlier& earlier) const {
    const auto b = tile_type::block();
    const join_groups join{&sum};
    const block_prefix<carry, std::remove_const_t<decltype(b)>, join_groups> threads(b, own, join);
    const auto window = b.template warp<tuning::look_back_window>();
    b.sync();
    if (window.id() == 0) threads.across_warps(window, join, earlier);
    b.sync();
    return threads.before(b, join);
  }

  // Leaves at each segment's last slot the total of its part in this tile. If any `ends_here`, the first
  // thread gets back the total so far of the segment that is open where the tile starts.
  WEFT_DEVICE_INLINE carry close_segments(const tile_type& tile, const thread_totals& mine,
                                          bool ends_here) const {
    carry aggregate;
    const carry before = before_thread(mine.open, [&](auto /*window*/, const carry& all) {
      return detail::overwrite(aggregate, all), carry{};
    });
    const auto window = tile.block().template warp<tuning::look_back_window>();
    if (ends_here) {
      if (A* total = mine.running + mine.first_end; mine.first_end < shape::items)
        detail::construct_at(total, *sum.join(on_device{}, before.total, sum.holding(*total)));
      tile.block().sync();
    }
    if (window.id() != 0) return {};
    // A tile inside a segment needs no prefix. Only a few find theirs, which keeps the look-backs short.
    if (ends_here || tile.id() % (2 * tuning::look_back_window) == 0)
      return look_back(window, states, 0, tile.id(), carry{}, aggregate, join_groups{&sum},
                       aggregate.flags != 0);
    if (window.thread_id() == 0) states.publish(tile.id(), 0, tile_status::aggregate, aggregate);
    return {};
  }

  WEFT_DEVICE_INLINE void write_scans(const tile_type& tile, const thread_totals& mine) const {
    const std::size_t origin = tiles.offset(0);
    if (tile.id() == 0 && tile.block().thread_id() == 0)
      extra.put(bounds{origin, tiles.offset(segment_count(tiles.offsets))}.size());
    const carry before = before_thread(mine.open, [&](auto window, const carry& all) {
      return look_back(window, states, 0, tile.id(), carry{}, all, join_groups{&sum}, all.flags != 0);
    });
    const unsigned continued = min(mine.first_end + 1, tile.valid());
    WEFT_UNROLL_BY(2)
    for (unsigned first = 0; first < continued; first += shape::group) {
      registers<A, shape::group> own;
      registers<A, shape::group> whole;
      own.load(mine.running + first);
      WEFT_UNROLL
      for (unsigned i = 0; i < shape::group; ++i)
        whole.set(i, first + i < continued ? *sum.join(on_device{}, before.total, sum.holding(own.get(i)))
                                           : own.get(i));
      whole.store(mine.running + first);
    }
    // Only bad offsets put a tile before the origin.
    const std::size_t room = sink.out.extent();
    const std::size_t position = min(tile.warp_first() - origin, room);
    const auto count = static_cast<unsigned>(min(room - position, tile.warp_valid()));
    const auto* run = reinterpret_cast<const A*>(tile.output_column());
    using element = typename writer<Out, A>::element;
    if constexpr (std::same_as<element, A>) {
      sink.write_run(tile, position, run, count);
    } else {
      tile.warp().sync();
      tile.stripe(count, [&](unsigned k) { sink.write_one(position + k, static_cast<element>(run[k])); });
    }
  }
};

}  // namespace weft::inline WEFT_ABI::detail
