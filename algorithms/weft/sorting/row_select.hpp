// The GPU's kernel for the first k of each row, in the order of a stable sort.
//
// A team reads its row once, and appends to a buffer in shared memory what beats its k-th best so far. When
// the buffer is full, a bitonic sort keeps the best k. Few elements pass once the first thousand have been
// seen.
#pragma once

#include <numeric>

#include <weft/engine/gpu/row_pass.hpp>
#include <weft/sorting/keys/ordering.hpp>
#include <weft/sorting/tuning.hpp>
#include <weft/warp/peers.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Orders the elements of a row by their keys, and then by their positions.
template <class T, class Comp, class Proj>
struct row_ranking {
  using coder = radix_coder<T, Comp, Proj, true>;
  static constexpr bool coded = coder::exists && coder::words == 1;
  using key = std::conditional_t<coded, typename coder::code, typename coder::key>;

  static constexpr std::uint32_t nowhere = UINT32_MAX;  // the position of an entry that is empty
  struct alignas(8) alignas(key) entry {
    std::uint32_t position;
    uninitialized_slot<key> held;
  };

  ordering<Comp, Proj> order;

  WEFT_DEVICE_INLINE entry entry_of(T x, std::uint32_t position) const {
    entry e{position, {}};
    if constexpr (coded) {
      e.held.value = coder{order}(on_device{}, x);
    } else {
      std::construct_at(&e.held.value, detail::invoke(on_device{}, order.projection(), x));
    }
    return e;
  }
  WEFT_DEVICE_INLINE static entry empty() {
    entry e{nowhere, {}};
    if constexpr (coded) e.held.value = ~key{0};
    return e;
  }

  WEFT_DEVICE_INLINE bool operator()(entry a, entry b) const {
    if constexpr (!coded) {
      if (a.position == nowhere || b.position == nowhere) return a.position < b.position;
      const auto less = [&](key& x, key& y) {
        return detail::invoke_r<bool>(on_device{}, order.comparator(), x, y);
      };
      return a.position < b.position ? !less(b.held.value, a.held.value) : less(a.held.value, b.held.value);
    } else if constexpr (sizeof(key) == 4) {
      return (std::uint64_t{a.held.value} << 32U | a.position) <
             (std::uint64_t{b.held.value} << 32U | b.position);
    } else {
      return a.held.value < b.held.value || (a.held.value == b.held.value && a.position < b.position);
    }
  }
};

/// How teams divide rows of one width. A long row is cut into parts, whose winners compete again.
struct select_shape {
  static constexpr unsigned threads = tuning::select_threads, batch = tuning::select_batch;

  unsigned kept, room, lanes;  // room: the entries of a team's buffer, a power of two
  std::size_t parts, part_width;
  unsigned batches, jump;  // a part's batches are taken `jump` apart, so a sorted row is no worse than any

  select_shape(std::size_t rows, std::size_t width, std::size_t k, const device_properties& device)
      : kept(static_cast<unsigned>(min(k, width))) {
    const auto warp = static_cast<unsigned>(device.warp_size);
    const std::size_t ample = std::bit_ceil(kept + max(kept / 2, warp));
    room = static_cast<unsigned>(min(ample, std::bit_ceil(width)));
    lanes = width > room ? warp : std::clamp(room / 4, 1U, warp);
    const std::size_t busy = static_cast<std::size_t>(device.compute_units) * tuning::select_busy_warps;
    parts = max(min(busy / rows, width / (tuning::select_least_rooms * max(room, 128))), (width >> 30U) + 1);
    part_width = parts == 1 ? width : width / parts / 64 * 64;
    parts = width / part_width;
    batches = static_cast<unsigned>(ceil_div(width - (parts - 1) * part_width, lanes * batch));
    for (jump = batches * 5 / 8; std::gcd(jump, batches) != 1;) ++jump;
  }

  [[nodiscard]] WEFT_FN unsigned buffer_pitch() const { return room + (lanes < 16 ? lanes : 0); }
  [[nodiscard]] std::size_t entries() const { return std::size_t{threads / lanes} * buffer_pitch(); }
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
    team own{
        reinterpret_cast<entry*>(hardware::dynamic_shared()) + (thread >> lane_bits) * shape.buffer_pitch(),
        thread & (shape.lanes - 1), first, (first_row + r) * grid.pitch + first * grid.step};

    for (unsigned i = 0, at = 0; i < shape.batches;
         ++i, at += shape.jump, at -= at < shape.batches ? 0 : shape.batches)
      take_batch(own, at * shape.lanes * select_shape::batch, static_cast<unsigned>(length));
    keep_best(own);
    for (unsigned i = own.lane; i < own.count; i += shape.lanes) {
      const T x = element(own, own.buffer[i].position);
      if (winners != nullptr) {
        std::construct_at(winners + number * shape.kept + i, x);
      } else {
        sink.write_one(number * shape.kept + i, static_cast<typename writer<Out, T>::element>(x));
      }
    }
  }

 private:
  struct team {
    entry* buffer;
    unsigned lane;
    std::size_t first, origin;  // of its part: in the row, and in the source
    unsigned count = 0;         // of the entries in the buffer
    entry threshold = Ranking::empty();
  };

  WEFT_DEVICE_INLINE static auto warp() { return block<select_shape::threads>().warp(); }

  WEFT_DEVICE_INLINE T element(const team& own, unsigned position) const {
    row_element_tile<Leaf> tile{source, own.first + position, own.origin + position * grid.step};
    uninitialized_slot<T> found;
    cursor_t<Row, row_element_tile<Leaf>>(row, tile).push(
        sweep<on_device, 0, purpose::read>{}, 0U,
        [&](auto&& x) { std::construct_at(&found.value, std::forward<decltype(x)>(x)); });
    return found.value;
  }

  // The teams of a warp go through this and keep_best() together.
  WEFT_DEVICE_INLINE void take_batch(team& own, unsigned first, unsigned length) const {
    entry loaded[select_shape::batch];
    const auto load = [&](auto is_valid) {
      WEFT_UNROLL
      for (unsigned i = 0; i < select_shape::batch; ++i) {
        const unsigned position = first + i * shape.lanes + own.lane;
        detail::overwrite(loaded[i], is_valid(position) ? before.entry_of(element(own, position), position)
                                                        : Ranking::empty());
      }
    };
    if (first + select_shape::batch * shape.lanes <= length) {
      load([](unsigned /*position*/) { return true; });
    } else {
      load([&](unsigned position) { return position < length; });
    }
    unsigned passing = 0;
    WEFT_UNROLL
    for (unsigned i = 0; i < select_shape::batch; ++i)
      passing |= before(loaded[i], own.threshold) ? 1U << i : 0;

    const auto w = warp();
    const lane_mask team_lanes = (~lane_mask{0} >> (config::warp_size - shape.lanes))
                                 << (static_cast<unsigned>(w.thread_id()) - own.lane);
    for (; weft::warp_ballot(w, passing != 0) != 0; passing &= passing - 1) {
      entry next = Ranking::empty();
      WEFT_UNROLL
      for (unsigned i = select_shape::batch; i-- != 0;) {
        if ((passing >> i & 1U) != 0) detail::overwrite(next, loaded[i]);
      }
      const bool passes = before(next, own.threshold);
      const lane_mask passed = weft::warp_ballot(w, passes) & team_lanes;
      const auto added = static_cast<unsigned>(count_bits(passed));
      if (weft::warp_ballot(w, own.count + added > shape.room) != 0) keep_best(own);
      if (passes) std::construct_at(own.buffer + own.count + count_bits(passed & lanes_below(w)), next);
      own.count += added;
    }
  }

  WEFT_DEVICE_INLINE void keep_best(team& own) const {
    for (unsigned i = own.count + own.lane; i < shape.room; i += shape.lanes)
      std::construct_at(own.buffer + i, Ranking::empty());
    warp().sync();
    for (unsigned half = 1; half < shape.room; half *= 2) {
      // The first step of a merge compares mirror images, so that every step puts the better entry first.
      for (unsigned stride = half, partner = 2 * half - 1; stride != 0; partner = stride /= 2) {
        WEFT_UNROLL_BY(2)
        for (unsigned pair = own.lane; pair < shape.room / 2; pair += shape.lanes) {
          const unsigned low = pair + (pair & ~(stride - 1));
          const entry a = own.buffer[low];
          const entry b = own.buffer[low ^ partner];
          if (!before(b, a)) continue;
          std::construct_at(own.buffer + low, b);
          std::construct_at(own.buffer + (low ^ partner), a);
        }
        warp().sync();
      }
    }
    own.count = min(own.count, shape.kept);
    detail::overwrite(own.threshold, own.buffer[shape.kept - 1]);
    warp().sync();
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
      {ceil_div(teams * shape.lanes, select_shape::threads), select_shape::threads,
       shape.entries() * sizeof(typename Ranking::entry)},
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
  if constexpr (device_element<typename ranking::key>) {
    k = min(k, grid.width);
    if (k > (4 * k > grid.width ? tuning::select_most / 4 : tuning::select_most)) return false;
    if (select_shape(1, grid.width, k, work.properties()).entries() * sizeof(typename ranking::entry) >
        tuning::row_tile_bytes)
      return false;
    const std::size_t whole = grid.last_width == grid.width ? grid.count : grid.count - 1;
    if (whole != 0)
      detail::select_in_rows(work, source, row, ranking{order}, {whole, grid.width, grid.pitch, grid.step}, 0,
                             k, out);
    if (whole != grid.count) {
      detail::select_in_rows(work, source, row, ranking{order}, {1, grid.last_width, grid.pitch, grid.step},
                             whole, k, out.slice(whole * k, out.extent() - whole * k));
    }
  }
  return device_element<typename ranking::key>;
}

}  // namespace weft::inline WEFT_ABI::detail
