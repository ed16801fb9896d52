// The GPU's stable sort by a comparator: blocks sort tiles, and each pass then merges pairs of runs.
//
// A comparator that contradicts itself can give cuts that cross. The pass that meets them records its number,
// later passes do nothing, and that pass's input, which still has every record, is the result.
#pragma once

#include <weft/sorting/keys/codes.hpp>
#include <weft/sorting/merge/tile.hpp>
#include <weft/warp/search.hpp>

namespace weft::inline WEFT_ABI::detail {

struct run_pair {
  std::size_t first, middle, last;
  std::size_t a;  // where a tile starts in the first run
};

/// A tile's share of a pass.
struct pair_part {
  bounds out, a, b;
  bool crosses;

  WEFT_DEVICE_INLINE pair_part(const run_pair* pairs, std::size_t tile, unsigned size) {
    const run_pair p = pairs[tile];
    out = {min(max(tile * size, p.first), p.last), min(max(tile * size + size, p.first), p.last)};
    a = {p.a, out.last == p.last ? p.middle : out.size() == 0 ? p.a : pairs[tile + 1].a};
    b = {p.middle + out.first - a.first, p.middle + out.last - a.last};
    crosses = a.last < a.first || b.last < b.first;
  }
};

/// The runs that a pass merges: neighbours of `length` records, clipped to the segment that spans both.
template <class Offsets>
struct doubling_runs {
  std::size_t length;
  Offsets offsets;

  WEFT_DEVICE_INLINE run_pair around(std::size_t position, std::size_t size) const {
    const std::size_t first = min(position - position % (2 * length), size);
    const run_pair whole{first, min(first + length, size), min(first + 2 * length, size), 0};
    if constexpr (segmenting<Offsets>) {
      const std::size_t ends = live_extent(offsets);
      const std::size_t s = detail::bisect(
          std::size_t{0}, ends, [&](std::size_t k) { return offset_at(offsets, k) < whole.middle; });
      if (s == 0 || s == ends || offset_at(offsets, s) == whole.middle) return {};
      return {max(first, offset_at(offsets, s - 1)), whole.middle, min(whole.last, offset_at(offsets, s)), 0};
    } else {
      return whole;
    }
  }
};

/// Passed in place of a sort's offsets, it asks for a merge of the two sorted runs that meet at `middle`.
struct adjacent_runs {
  std::size_t middle;
  WEFT_DEVICE_INLINE run_pair around(std::size_t /*position*/, std::size_t size) const {
    return {0, middle, size, 0};
  }
};

/// What the kernels of one merge sort share.
template <class Data, class Order>
struct merge_state {
  using record = typename Data::value_type;
  using shape = merge_shape<uninitialized_slot<record>>;

  sort_buffers<Data> buffers;
  Order order;
  run_pair* pairs;             // for each tile
  unsigned* failed;            // the pass that met crossing cuts, or 0
  const std::uint64_t* fault;  // null unless there are offsets, which may be bad
  unsigned pass = 0;           // counted from 1
  bool in_spare = false;       // whether this pass reads the spare buffer

  WEFT_DEVICE_INLINE std::size_t size() const {
    return fault != nullptr && *fault != fault_word::none ? 0 : live_extent(buffers.data);
  }
};

template <class State, class Offsets>
struct tile_sorts {
  using record = typename State::record;
  using shape = sort_shape<record, 2>;

  struct storage {
    uninitialized_slot<record> tile[shape::size + 1];
    merge_check<shape::threads> check;
    heads_for<shape, Offsets> heads;
  };

  State state;
  Offsets offsets;

  WEFT_DEVICE_INLINE void operator()() const {
    auto& r = sorter_storage<storage>();
    const std::size_t first = hardware::block_index() * shape::size;
    if (first >= state.size()) return;
    const auto size = static_cast<unsigned>(min<std::size_t>(state.size() - first, shape::size));
    const auto each = [&](const auto& f) {
      detail::each_slot<shape::items, shape::threads>(own_thread(), size, f);
    };
    each([&](unsigned /*i*/, unsigned k) {
      detail::construct_at(&r.tile[k].value, detail::record_at(state.buffers.data, first + k));
    });
    if constexpr (segmenting<Offsets>) find_heads(r.heads, first, size);
    hardware::sync_block();
    const auto less = [&](record& x, record& y) { return state.order(on_device{}, x, y); };
    tile_merge_sort<shape, decltype(r.heads), decltype(less)>::run(r.tile, size, r.heads, less, r.check);
    state.buffers.from(state.in_spare, [&](const auto& to, const auto& /*other*/) {
      each([&](unsigned /*i*/, unsigned k) { detail::put_record(to, first + k, r.tile[k].value); });
    });
  }

 private:
  WEFT_DEVICE_INLINE void find_heads(segment_heads<shape>& heads, std::size_t first, unsigned size) const {
    const std::size_t ends = live_extent(offsets);
    const auto below = [&](std::size_t position) {
      return warp_search(block<shape::threads>{}.warp(), ends + 1,
                         [&](std::size_t k) { return k == 0 || offset_at(offsets, k - 1) < position; });
    };
    const bounds covered =
        ends == 0 ? bounds{0, 0} : bounds{offset_at(offsets, 0), offset_at(offsets, ends - 1)};
    heads.find(offsets, {below(first), below(first + size)}, first, size, [&](std::size_t start) {
      const auto up_to = [&](std::size_t end) {
        return low_bits<std::uint32_t>(static_cast<int>(min(bounds{start, end}.size(), 32)));
      };
      return up_to(covered.first) | ~up_to(covered.last);
    });
  }
};

/// Each thread finds where one tile of a pass starts on its merge path. If there are few tiles, each warp
/// does, which takes more probes but fewer steps.
template <class State, class Runs>
struct run_cuts {
  static constexpr unsigned threads = 128;
  static constexpr unsigned tile = State::shape::size;

  State state;
  Runs runs;
  unsigned lanes;  // for each tile: 1, or those of a warp

  WEFT_DEVICE_INLINE void operator()() const {
    const std::size_t thread = hardware::block_index() * threads + own_thread();
    const std::size_t k = lanes == 1 ? thread : thread / config::warp_size;
    if (k == 0 && state.pass == 1) *state.failed = 0;
    if (k * tile >= state.size()) return;
    run_pair p = runs.around(k * tile, state.size());
    state.buffers.from(state.in_spare, [&](const auto& from, const auto& /*to*/) {
      constexpr on_device site;
      const auto b_first = [&](std::size_t i, std::size_t j) {
        return state.order(site, from.at(site, p.middle + j), from.at(site, p.first + i));
      };
      const std::size_t count = min(max(k * tile, p.first), p.last) - p.first;
      const merge_cut<std::size_t> sizes{p.middle - p.first, p.last - p.middle};
      const std::size_t low = count - min(count, sizes.b);
      const auto takes = [&](std::size_t more) {
        return more == 0 || !b_first(low + more - 1, count - low - more);
      };
      p.a = p.first +
            (lanes == 1 ? detail::merge_path(sizes, count, b_first).a
                        : low + warp_search(block<threads>{}.warp(), min(count, sizes.a) - low + 1, takes));
    });
    state.pairs[k] = p;
  }
};

template <class State>
struct run_merges {
  using shape = typename State::shape;

  State state;

  WEFT_DEVICE_INLINE void operator()() const {
    const std::size_t id = hardware::block_index();
    if (id * shape::size >= state.size()) return;
    const pair_part part(state.pairs, id, shape::size);
    if (part.out.size() == 0) return;
    if (const unsigned failed = atomics::load(state.failed); failed != 0 && failed < state.pass) return;
    if (part.crosses) return atomics::store(state.failed, state.pass);
    state.buffers.from(state.in_spare, [&]<class From>(const From& from, const auto& to) {
      const merge_inputs<From, From, typename State::record, decltype(state.order)> inputs{from, from,
                                                                                           state.order};
      if (const std::size_t later = id + tuning::merge_prefetch_tiles;
          own_thread() == 0 && later * shape::size < state.size()) {
        const pair_part next(state.pairs, later, shape::size);
        if (!next.crosses) detail::prefetch_parts(inputs, next.a, next.b);
      }
      const merge_tile tile(inputs, part.a, part.b);
      tile.template merge<true>();
      tile.template write<merge_rule>(to, part.out.first, static_cast<unsigned>(part.out.size()));
    });
  }
};

/// Copies from the spare buffer to the data. With `of_pass` it copies what the last pass merged, unless a
/// pass has failed. Otherwise it copies the whole input of a failed pass, if that lies in the spare buffer.
template <class State>
struct merge_copy_back {
  using shape = typename State::shape;

  State state;
  bool of_pass;

  WEFT_DEVICE_INLINE void operator()() const {
    const unsigned failed = *state.failed;
    if (of_pass ? failed != 0 : failed == 0 || (state.pass - failed) % 2 != 0) return;
    for (std::size_t id = hardware::block_index(); id * shape::size < state.size();
         id += hardware::block_count()) {
      const bounds part = of_pass ? pair_part(state.pairs, id, shape::size).out
                                  : bounds{id * shape::size, min((id + 1) * shape::size, state.size())};
      WEFT_UNROLL_BY(4)
      for (std::size_t i = part.first + own_thread(); i < part.last; i += shape::threads)
        detail::put_record(state.buffers.data, i, detail::record_at(state.buffers.spare, i));
    }
  }
};

/// All the scratch is allocated first, so running out of memory leaves the data unchanged.
template <class Data, class Order, class Parts>
void sort_by_merging(workspace& work, const Data& data, const Order& order, const Parts& parts,
                     std::uintptr_t spare_address) {
  using state_type = merge_state<Data, Order>;
  using shape = typename state_type::shape;
  const std::size_t tiles = ceil_div(data.extent(), shape::size);
  const bool merges = std::same_as<Parts, adjacent_runs> || tiles > 2;
  state_type state{sort_buffers<Data>::of(work, data, spare_address, merges), order,
                   work.scratch<run_pair>(merges ? tiles : 0), work.scratch<unsigned>(merges ? 1 : 0),
                   nullptr};
  stream_state& stream = work.stream();
  const auto units = static_cast<std::size_t>(work.properties().compute_units);
  const unsigned lanes =
      tiles <= units * tuning::warp_cut_tiles ? static_cast<unsigned>(work.properties().warp_size) : 1;
  const auto merge = [&]<class Runs>(const Runs& runs) {
    using cutter = run_cuts<state_type, Runs>;
    ++state.pass;
    stream.launch<cutter::threads>({ceil_div(tiles * lanes, cutter::threads), cutter::threads},
                                   cutter{state, runs, lanes});
    stream.launch<shape::threads, shape::min_blocks>({tiles, shape::threads}, run_merges<state_type>{state});
  };
  const auto copy_back = [&](bool of_pass) {
    stream.launch<shape::threads>({min(tiles, units * tuning::looping_blocks), shape::threads},
                                  merge_copy_back<state_type>{state, of_pass});
  };

  if constexpr (std::same_as<Parts, adjacent_runs>) {
    merge(parts);
    copy_back(true);
  } else {
    if constexpr (segmenting<Parts>) state.fault = work.faults().word;
    const std::size_t runs = ceil_div(tiles, 2);
    state.in_spare =
        !segmenting<Parts> && std::bit_width(runs - 1) % 2 != 0;  // so the passes end in the data
    using first_kernel = tile_sorts<state_type, Parts>;
    detail::launch_sorter<typename first_kernel::shape>(work, runs, first_kernel{state, parts});
    for (std::size_t length = 2 * shape::size; length < data.extent(); length *= 2) {
      merge(doubling_runs<Parts>{length, parts});
      // Short segments leave most tiles alone, so the data has to stay in one buffer.
      if constexpr (segmenting<Parts>) copy_back(true);
      if constexpr (!segmenting<Parts>) state.in_spare = !state.in_spare;
    }
    if (!segmenting<Parts> && merges) copy_back(false);
  }
}

}  // namespace weft::inline WEFT_ABI::detail
