// Totals of (bin, value) pairs on the GPU, combined in order, for few bins and any operator. Each warp adds a
// part of the pairs to a private table, and a second kernel combines the tables.
#pragma once

#include <weft/engine/gpu/block_scan.hpp>
#include <weft/engine/gpu/device_tile.hpp>
#include <weft/sinks/bins.hpp>
#include <weft/views/detail/offsets.hpp>
#include <weft/warp/peers.hpp>

namespace weft::inline WEFT_ABI::detail {

struct table_tiling : consumer_base {
  static constexpr auto workload = tuning::workload::tabling;
  static constexpr bool striped = true;
};

/// The first kernel, over a view without carries. InLanes is for a commutative operator: each lane then
/// accumulates in a private table in shared memory, and the warp reduces those at the end.
template <class View, class A, class Op, bool InLanes>
struct table_pass {
  using shape = tile_shape<View, table_tiling>;
  using tile_type = device_tile<shape>;
  using carry = typename accumulator<A, Op>::carry;

  View view;
  accumulator<A, Op> sum;
  carry* tables;
  std::size_t parts;
  unsigned bins;
  bounds chunk;

  WEFT_DEVICE_INLINE void operator()() const {
    const auto w = tile_type::warp();
    // The host counts warps of 32, so a wider warp takes several parts.
    constexpr std::size_t parts_each = config::warp_size / 32;
    const std::size_t part =
        tile_type::block().id() * (shape::threads / 32) + static_cast<std::size_t>(w.id()) * parts_each;
    if (part >= parts) return;
    carry* table = tables + part * bins;
    const std::size_t own = min(parts_each, parts - part);
    for (std::size_t k = tile_type::lane(); k < own * bins; k += config::warp_size)
      detail::construct_at(table + k);
    w.sync();

    const std::size_t end = min(live_extent(view), chunk.last);
    const std::size_t size = round_up(ceil_div(end - chunk.first, parts), shape::warp_slots);
    const bounds slots{chunk.first + part * size, min(chunk.first + (part + own) * size, end)};
    if constexpr (InLanes) {
      total_in_lanes(w, table, slots);
    } else {
      total_in_order(w, table, slots);
    }
  }

 private:
  // Calls `f(push)` on all lanes for each row of slots. `push(next)` calls `next` on this lane's pair, if it
  // has one.
  template <class F>
  WEFT_DEVICE_INLINE void each_row(const bounds& slots, const F& f) const {
    for (std::size_t first = slots.first; first < slots.last; first += shape::warp_slots) {
      tile_type::warp().sync();
      tile_type tile(0, first, slots.last);
      cursor_t<View, tile_type> cursor(view, tile);
      tile.await_columns();
      WEFT_UNROLL_BY(InLanes ? 4 : 1)
      for (unsigned row = 0; row < shape::warp_slots; row += config::warp_size) {
        f([&](const auto& next) {
          if (row + tile.lane() < tile.warp_valid())
            cursor.push(sweep<on_device, only_level, purpose::read>{}, row, next);
        });
      }
    }
  }

  template <class Warp>
  WEFT_DEVICE_INLINE void total_in_lanes(Warp w, carry* table, const bounds& slots) const {
    carry* own = reinterpret_cast<carry*>(hardware::dynamic_shared()) + tile_type::block().thread_id();
    for (unsigned bin = 0; bin < bins; ++bin) detail::construct_at(own + bin * shape::threads);
    each_row(slots, [&](const auto& push) {
      push([&](const auto& x) {
        sum.absorb(on_device{}, own[static_cast<unsigned>(weft::get<0>(x)) * shape::threads],
                   weft::get<1>(x));
      });
    });
    for (unsigned bin = 0; bin < bins; ++bin) {
      const joiner<accumulator<A, Op>> join{&sum};
      const carry total = reduce_lanes(w, own[bin * shape::threads], join, Warp::size);
      if (w.thread_id() == 0) detail::overwrite(table[bin], total);
    }
  }

  template <class Warp>
  WEFT_DEVICE_INLINE void total_in_order(Warp w, carry* table, const bounds& slots) const {
    const int bits = bins == 1 ? 0 : highest_bit(bins - 1) + 1;
    // Each row waits for the table, so a small one stays in shared memory, where the input cannot evict it.
    const bool is_small = bins * sizeof(carry) <= tuning::lane_table_bytes;
    carry* own =
        is_small ? reinterpret_cast<carry*>(hardware::dynamic_shared()) + static_cast<unsigned>(w.id()) * bins
                 : table;
    const auto each_bin = [&](const auto& f) {
      for (unsigned bin = tile_type::lane(); is_small && bin < bins; bin += Warp::size) f(bin);
    };
    each_bin([&](unsigned bin) { detail::construct_at(own + bin); });
    each_row(slots, [&](const auto& push) {
      unsigned bin = bins;
      words<A> value{};
      push([&](const auto& x) {
        bin = static_cast<unsigned>(weft::get<0>(x));
        value = words<A>::of(detail::convert<A>(weft::get<1>(x)));
      });
      add_row(w, own, bin, bits, value);
    });
    each_bin([&](unsigned bin) { detail::construct_at(table + bin, own[bin]); });
  }

  // Adds one pair from each lane to the table. The lanes that have the same bin form a linked list, which is
  // reduced in lane order by pointer jumping, so that its first lane ends with the total.
  template <class Warp>
  WEFT_DEVICE_INLINE void add_row(Warp w, carry* table, unsigned bin, int bits, words<A> value) const {
    const bool live = bin != bins;
    const lane_mask peers = peers_of(w, live, bin, bits);
    const lane_mask later = live ? peers & ~lanes_below(w) << 1U : 0;
    for (int next = later != 0 ? highest_bit(later & (0 - later)) : -1;
         weft::warp_ballot(w, next >= 0) != 0;) {
      const words<A> rest = weft::warp_shuffle(w, value, next);
      const int after_next = weft::warp_shuffle(w, next, next);
      if (next < 0) continue;
      value = words<A>::of(sum.after(on_device{}, value.value(), sum.holding(rest.value())));
      next = after_next;
    }
    if (live && (peers & lanes_below(w)) == 0) sum.absorb(on_device{}, table[bin], value.value());
    w.sync();
  }
};

/// The second kernel: each block combines one bin of all the tables.
template <class Sink>
struct table_merge {
  using A = typename Sink::total_type;
  using carry = typename Sink::cell;
  static constexpr int threads = sizeof(A) > 1024 ? 64 : 256;

  Sink sink;
  const carry* tables;
  std::size_t parts, bins;
  A* so_far;       // the totals of earlier chunks, or null if the pairs come in one
  bool continues;  // whether there was an earlier chunk

  WEFT_DEVICE_INLINE void operator()() const {
    const block<threads> b;
    const std::size_t each = ceil_div(parts, threads);
    const std::size_t first = static_cast<std::size_t>(b.thread_id()) * each;
    const joiner<decltype(sink.sum)> join{&sink.sum};
    carry mine{};
    WEFT_UNROLL_BY(4)
    for (std::size_t part = first; part < min(first + each, parts); ++part)
      detail::overwrite(mine, join(mine, tables[part * bins + b.id()]));
    const carry total = reduce_block(b, mine, join);
    if (b.thread_id() != 0) return;
    const A all = sink.sum.after(on_device{}, continues ? so_far[b.id()] : sink.init, total);
    if (so_far != nullptr) detail::construct_at(so_far + b.id(), all);
    sink.put(on_device{}, b.id(), all);
  }
};

/// An atomic operator uses tables only if each lane can have one, since atomics are quicker than a warp's.
template <class A, class Op>
bool fits_tables(std::size_t bins) {
  const std::size_t room = atomic_operator<A, Op> ? tuning::lane_table_bytes : tuning::table_bytes;
  return bins <= room / sizeof(typename accumulator<A, Op>::carry);
}

/// A bins_sink of pairs that goes by tables. Its view has no carries.
template <class Sink>
struct in_tables : Sink {};

template <class Sink, class View, class Into>
class gpu_loop<in_tables<Sink>, View, Into> : public gpu_loop_base {
  using A = typename Sink::total_type;
  using Op = typename Sink::function_type;
  using carry = typename Sink::cell;
  using shape = tile_shape<View, table_tiling>;
  using merge = table_merge<Sink>;

 public:
  static constexpr bool own_kernel = true;

  template <class Engine>
  gpu_loop(const Engine& /*engine*/, const Sink& sink, Into* /*into*/)
      : sink_(sink), bins_(sink.out.extent()) {}

  template <class Engine>
  void launch(const Engine& engine, const View& view, const pass_part& part) {
    workspace& work = engine.work();
    if (part.first == 0) {
      parts_ = std::min({ceil_div(max(min(view.extent(), part.last), 1), tuning::table_least_slots),
                         static_cast<std::size_t>(work.properties().compute_units) * tuning::tables_per_unit,
                         tuning::all_tables_bytes / (bins_ * sizeof(carry))});
      tables_ = work.scratch<carry>(parts_ * bins_);
      if (part.last < view.extent()) so_far_ = work.scratch<A>(bins_);
    }
    const auto fill = [&](auto in_lanes, std::size_t shared_bytes) {
      work.stream().template launch<shape::threads, shape::min_blocks>(
          {ceil_div(parts_, shape::threads / 32), shape::threads, shared_bytes},
          table_pass<View, A, Op, in_lanes.value>{
              view, sink_.sum, tables_, parts_, static_cast<unsigned>(bins_), {part.first, part.last}});
    };
    const bool in_lanes = commutes<Op, A> && bins_ * sizeof(carry) <= tuning::lane_table_bytes;
    if constexpr (commutes<Op, A>) {
      if (in_lanes) fill(std::true_type{}, bins_ * sizeof(carry) * shape::threads);
    }
    if constexpr (!atomic_operator<A, Op>) {
      if (!in_lanes) fill(std::false_type{}, tuning::lane_table_bytes * shape::threads / 32);
    }
    work.stream().template launch<merge::threads>(
        {bins_, merge::threads}, merge{sink_, tables_, parts_, bins_, so_far_, part.first != 0});
  }

  template <class Engine>
  [[nodiscard]] written result(const Engine& /*engine*/) const {
    return sink_.outcome;
  }

 private:
  const Sink& sink_;
  std::size_t bins_, parts_ = 0;
  carry* tables_ = nullptr;
  A* so_far_ = nullptr;
};

}  // namespace weft::inline WEFT_ABI::detail
