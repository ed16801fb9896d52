// The GPU's kernel for the first k of each row, in the order of a stable sort.
//
// A team reads its row once, and appends to a buffer in shared memory what beats its k-th best so far. When
// the buffer is full, a bitonic sort in registers keeps the best k. Few elements pass once the first thousand
// have been seen.
#pragma once

#include <numeric>

#include <weft/sorting/select/ranking.hpp>
#include <weft/sorting/tuning.hpp>
#include <weft/warp/peers.hpp>

namespace weft::inline WEFT_ABI::detail {

/// How teams divide rows of one width. A long row is cut into parts, whose winners compete again.
struct select_shape {
  /// `batch`: the elements that a thread loads at once, and its share of the team's buffer.
  static constexpr unsigned threads = tuning::select_threads, batch = 8;

  unsigned kept, lanes;
  std::size_t parts, part_width;
  unsigned batches, jump;  // a part's batches are taken `jump` apart, so a sorted row is no worse than any

  select_shape(std::size_t rows, std::size_t width, std::size_t k, const device_properties& device)
      : kept(static_cast<unsigned>(min(k, width))) {
    const auto warp = static_cast<unsigned>(device.warp_size);
    // Few lanes sort with the fewest shuffles. Many read a long row better, and their buffer fills less
    // often.
    const std::size_t room = min(max(2 * std::size_t{kept}, width / tuning::select_rooms), width);
    lanes = static_cast<unsigned>(min(std::bit_ceil(ceil_div(room, batch)), warp));
    const std::size_t busy = static_cast<std::size_t>(device.compute_units) * tuning::select_busy_warps;
    parts = max(min(busy / rows, width / tuning::select_least_part), (width >> 30U) + 1);
    part_width = parts == 1 ? width : width / parts / 64 * 64;
    parts = width / part_width;
    batches = static_cast<unsigned>(ceil_div(width - (parts - 1) * part_width, lanes * batch));
    for (jump = batches * 5 / 8; std::gcd(jump, batches) != 1;) ++jump;
  }

  /// The most that a team can keep, and still have room for an entry from each lane.
  static std::size_t most_kept(const device_properties& device) {
    return static_cast<std::size_t>(device.warp_size) * (batch - 2);
  }
};

template <class Leaf, class Row, class Ranking, class Out>
struct row_select {
  using T = typename Row::value_type;
  using entry = typename Ranking::entry;

  Leaf source;
  Row row;
  Ranking before;
  row_grid grid;
  std::size_t first_row;
  select_shape shape;
  T* winners;  // of all the parts; null if there is one to a row, whose winners go to the sink
  writer<Out, T> sink;

  WEFT_DEVICE_INLINE void operator()() const {
    const block<select_shape::threads> b;
    const auto thread = static_cast<unsigned>(b.thread_id());
    const int lane_bits = count_bits(shape.lanes - 1);
    const std::size_t number = (b.id() * select_shape::threads + thread) >> lane_bits;
    const std::size_t r = shape.parts == 1 ? number : number / shape.parts;
    const std::size_t part = number - r * shape.parts;
    const std::size_t first = part * shape.part_width;
    const std::size_t length = r >= grid.count          ? 0
                               : part + 1 < shape.parts ? shape.part_width
                                                        : grid.width - first;
    const unsigned lane = thread & (shape.lanes - 1);
    auto& buffers = b.shared<uninitialized_slot<entry>[select_shape::threads * (batch + 1)]>();
    team own{&buffers[(thread - lane) * (batch + 1)].value, lane, first,
             (first_row + r) * grid.pitch + first * grid.step};

    const unsigned batch_size = shape.lanes * batch;
    for (unsigned i = 0, at = 0; i < shape.batches; ++i) {
      const unsigned next = at + shape.jump - (at + shape.jump < shape.batches ? 0 : shape.batches);
      if constexpr (is_span<Leaf>) {
        const unsigned ahead = next * batch_size + lane * batch;
        if (ahead < length) hardware::prefetch_line(source.data() + own.origin + ahead * grid.step);
      }
      take_batch(own, std::exchange(at, next) * batch_size, static_cast<unsigned>(length));
    }
    keep_best(own);
    for (unsigned i = own.lane; i < own.count; i += shape.lanes) {
      const T x = element(own, own[i].position, own.origin + own[i].position * grid.step);
      if (winners != nullptr) {
        detail::construct_at(winners + number * shape.kept + i, x);
      } else {
        sink.write_one(number * shape.kept + i, static_cast<typename writer<Out, T>::element>(x));
      }
    }
  }

 private:
  static constexpr unsigned batch = select_shape::batch;

  struct team {
    entry* buffer;
    unsigned lane;
    std::size_t first, origin;  // of its part: in the row, and in the source
    unsigned count = 0;         // of the entries in the buffer
    entry threshold = Ranking::empty();

    // A gap after each lane's share keeps the banks apart.
    WEFT_DEVICE_INLINE entry& operator[](unsigned i) const { return buffer[i + i / batch]; }
  };

  WEFT_DEVICE_INLINE static auto warp() { return block<select_shape::threads>().warp(); }

  WEFT_DEVICE_INLINE T element(const team& own, unsigned position, std::size_t in_source) const {
    return detail::row_element(source, row, own.first + position, in_source);
  }

  // The teams of a warp go through this and keep_best() together.
  WEFT_DEVICE_INLINE void take_batch(team& own, unsigned first, unsigned length) const {
    entry loaded[batch];
    unsigned passing = 0;
    const std::size_t origin = own.origin + (first + own.lane) * grid.step;
    const std::size_t stride = shape.lanes * grid.step;
    const auto load = [&](auto is_valid) {
      WEFT_UNROLL
      for (unsigned i = 0; i < batch; ++i) {
        const unsigned position = first + own.lane + i * shape.lanes;
        detail::overwrite(
            loaded[i],
            is_valid(position)
                ? before.entry_of(on_device{}, element(own, position, origin + i * stride), position)
                : Ranking::empty());
        passing |= is_valid(position) && before.may_precede(loaded[i], own.threshold) ? 1U << i : 0;
      }
    };
    if (first + batch * shape.lanes <= length) {
      load([](unsigned /*position*/) { return true; });
    } else {
      load([&](unsigned position) { return position < length; });
    }

    const auto w = warp();
    const lane_mask team_lanes = (~lane_mask{0} >> (config::warp_size - shape.lanes))
                                 << (static_cast<unsigned>(w.thread_id()) - own.lane);
    for (; weft::warp_ballot(w, passing != 0) != 0; passing &= passing - 1) {
      const auto lowest = static_cast<unsigned>(highest_bit(passing ^ (passing - 1)));
      entry next = loaded[0];
      WEFT_UNROLL
      for (unsigned i = 1; i < batch; ++i) {
        if (lowest == i) detail::overwrite(next, loaded[i]);
      }
      next.position = first + own.lane + lowest * shape.lanes;
      const bool passes = passing != 0 && before(next, own.threshold);
      const lane_mask passed = weft::warp_ballot(w, passes) & team_lanes;
      const unsigned added = count_lanes(passed);
      if (weft::warp_ballot(w, own.count + added > batch * shape.lanes) != 0) keep_best(own);
      if (passes) detail::construct_at(&own[own.count + count_lanes(passed & lanes_below(w))], next);
      own.count += added;
    }
  }

  // The first step of each merge compares mirror images, so that every step puts the better entry first.
  WEFT_DEVICE_INLINE void keep_best(team& own) const {
    const auto w = warp();
    entry* mine = &own[own.lane * batch];
    entry held[batch];
    w.sync();
    WEFT_UNROLL
    for (unsigned i = 0; i < batch; ++i)
      detail::overwrite(held[i], own.lane * batch + i < own.count ? mine[i] : Ranking::empty());
    sort_pairs<1>(held), sort_pairs<3>(held), sort_pairs<1>(held), sort_pairs<7>(held);
    WEFT_UNROLL_BY(1)
    for (unsigned half = 1;; half *= 2) {
      sort_pairs<2>(held), sort_pairs<1>(held);
      if (half == shape.lanes) break;
      exchange<true>(held, 2 * half - 1, (own.lane & half) == 0);
      WEFT_UNROLL_BY(1)
      for (unsigned stride = half / 2; stride != 0; stride /= 2)
        exchange<false>(held, stride, (own.lane & stride) == 0);
      sort_pairs<4>(held);
    }
    WEFT_UNROLL
    for (unsigned i = 0; i < batch; ++i) detail::construct_at(mine + i, held[i]);
    w.sync();
    own.count = min(own.count, shape.kept);
    detail::overwrite(own.threshold, own[shape.kept - 1]);
    w.sync();
  }

  // Orders each two of a lane's entries whose numbers differ in the bits of Partner.
  template <unsigned Partner>
  WEFT_DEVICE_INLINE void sort_pairs(entry (&held)[batch]) const {
    WEFT_UNROLL
    for (unsigned i = 0; i < batch; ++i) {
      if ((i ^ Partner) < i) continue;
      const entry a = held[i];
      const entry b = held[i ^ Partner];
      const bool swaps = before(b, a);
      detail::overwrite(held[i], swaps ? b : a);
      detail::overwrite(held[i ^ Partner], swaps ? a : b);
    }
  }

  // The same between two lanes. They agree whatever the comparator says, since `before` asks it the same
  // question of two entries in either order.
  template <bool Mirrored>
  WEFT_DEVICE_INLINE void exchange(entry (&held)[batch], unsigned partner, bool is_lower) const {
    entry other[batch];
    WEFT_UNROLL
    for (unsigned i = 0; i < batch; ++i)
      detail::overwrite(other[i], weft::warp_shuffle_xor(warp(), held[Mirrored ? batch - 1 - i : i],
                                                         static_cast<int>(partner)));
    WEFT_UNROLL
    for (unsigned i = 0; i < batch; ++i) {
      if (before(other[i], held[i]) == is_lower) detail::overwrite(held[i], other[i]);
    }
  }
};

/// Writes the first k of each of the grid's rows from `first_row` on, which all have its width.
template <class Leaf, class Row, class Ranking, class Out>
void select_in_rows(workspace& work, const Leaf& source, const Row& row, const Ranking& ranking,
                    const row_grid& grid, std::size_t first_row, std::size_t k, const Out& out) {
  using T = typename Row::value_type;
  const select_shape shape(grid.count, grid.width, k, work.properties());
  const std::size_t teams = grid.count * shape.parts;
  const std::size_t size = shape.parts == 1 ? 0 : teams * shape.kept;
  const device_span<T> winners(work.scratch<T>(size), size);
  work.stream().template launch<select_shape::threads, tuning::select_min_blocks>(
      {ceil_div(teams * shape.lanes, select_shape::threads), select_shape::threads},
      row_select<Leaf, Row, Ranking, Out>{
          source, row, ranking, grid, first_row, shape, winners.data(), {{}, out}});
  if (shape.parts == 1) return;
  const std::size_t width = shape.parts * shape.kept;
  detail::select_in_rows(work, winners, group_members<T, T, true>(width), ranking, {grid.count, width, width},
                         0, k, out);
}

/// The same for all the rows. Returns false, having done nothing, where a segmented sort is quicker.
template <class Leaf, class Row, class Comp, class Proj, class Out>
bool select_rows(workspace& work, const Leaf& source, const Row& row, const ordering<Comp, Proj>& order,
                 const row_grid& grid, std::size_t k, const Out& out) {
  using ranking = row_ranking<typename Row::value_type, Comp, Proj>;
  if constexpr (ranking::fits) {
    k = min(k, grid.width);
    if (k > select_shape::most_kept(work.properties())) return false;
    const std::size_t whole = grid.last_width == grid.width ? grid.count : grid.count - 1;
    if (whole != 0)
      detail::select_in_rows(work, source, row, ranking{order}, {whole, grid.width, grid.pitch, grid.step}, 0,
                             k, out);
    if (whole != grid.count) {
      detail::select_in_rows(work, source, row, ranking{order}, {1, grid.last_width, grid.pitch, grid.step},
                             whole, k, out.slice(whole * k, out.extent() - whole * k));
    }
  }
  return ranking::fits;
}

}  // namespace weft::inline WEFT_ABI::detail
