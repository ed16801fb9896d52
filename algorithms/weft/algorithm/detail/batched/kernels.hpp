// A batched copy on a GPU, in two passes that share the work out evenly whatever the sizes. The first copies
// the small buffers and lists the large ones; the second copies those, chunk by chunk.
#pragma once

#include <weft/algorithm/detail/batched/movers.hpp>
#include <weft/memory/workspace.hpp>
#include <weft/thread/atomic_ref.hpp>
#include <weft/warp/collectives.hpp>
#include <weft/warp/search.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A buffer that the second pass copies.
struct large_buffer {
  std::size_t index;
  std::uint64_t first_chunk;
};

struct large_list {
  // One counter holds the numbers of buffers and of chunks, so that one atomic addition extends both in the
  // same order.
  static constexpr unsigned chunk_bits = 38;
  static constexpr std::size_t max_buffers = (std::size_t{1} << (64 - chunk_bits)) - 1;

  std::uint64_t* counter;
  large_buffer* entries;

  WEFT_DEVICE_INLINE static std::uint64_t buffers_in(std::uint64_t count) { return count >> chunk_bits; }
  WEFT_DEVICE_INLINE static std::uint64_t chunks_in(std::uint64_t count) {
    return count % (std::uint64_t{1} << chunk_bits);
  }
};

using tuning::batch_threads;

/// The first pass. `batch.mover(site, i)` is buffer i's mover. A size above PTRDIFF_MAX was negative.
template <class Batch>
struct small_buffers_pass {
  static constexpr unsigned in_flight = tuning::batch_loads_in_flight;

  Batch batch;
  std::size_t first, end;
  large_list large;
  fault_reporter faults;

  WEFT_DEVICE_INLINE void operator()() const {
    const block<batch_threads> b;
    const auto w = b.warp();
    const std::size_t index = first + b.id() * batch_threads + static_cast<std::size_t>(b.thread_id());
    auto own = batch.mover(on_device{}, min(index, end - 1));
    if (index < end && own.size > PTRDIFF_MAX) faults.report(on_device{}, fault::size_negative, index);
    if (index >= end || own.size > PTRDIFF_MAX) own.size = 0;

    const bool is_large = own.size > own.small;
    if (weft::warp_ballot(w, is_large) != 0) list(w, index, is_large ? ceil_div(own.size, own.chunk) : 0);
    if (is_large) own.size = 0;
    copy_pieces(w, own);
  }

 private:
  template <class Warp>
  WEFT_DEVICE_INLINE void list(Warp w, std::size_t index, std::uint64_t chunks) const {
    const std::uint64_t added = chunks != 0 ? (std::uint64_t{1} << large_list::chunk_bits) + chunks : 0;
    const std::uint64_t through = weft::warp_inclusive_scan(w, added, std::plus<>{});
    const std::uint64_t start =
        w.thread_id() == Warp::size - 1 ? atomic_ref(*large.counter).fetch_add(through) : 0;
    const std::uint64_t before = weft::warp_broadcast(w, start, Warp::size - 1) + through - added;
    if (chunks != 0) large.entries[large_list::buffers_in(before)] = {index, large_list::chunks_in(before)};
  }

  // The pieces of all the warp's buffers are dealt out to its lanes. Each lane finds the buffer of its piece
  // by a binary search of the scanned piece counts, which is a load-balancing search.
  template <class Warp, class Mover>
  WEFT_DEVICE_INLINE static void copy_pieces(Warp w, const Mover& own) {
    const unsigned through = weft::warp_inclusive_scan(w, own.pieces(), std::plus<>{});
    const unsigned start = through - own.pieces();
    const unsigned total = weft::warp_broadcast(w, through, Warp::size - 1);
    for (unsigned round = 0; round < total; round += in_flight * Warp::size) {
      const auto number = [&](std::size_t i) {
        return round + static_cast<unsigned>(i) * Warp::size + static_cast<unsigned>(w.thread_id());
      };
      const auto taken = make_items<in_flight>([&](std::size_t i) {
        const unsigned piece = min(number(i), total - 1);
        int owner = 0;
        WEFT_UNROLL
        for (int step = Warp::size / 2; step != 0; step /= 2)
          owner += weft::warp_shuffle(w, start, owner + step) <= piece ? step : 0;
        const Mover mover = weft::warp_shuffle(w, own, owner);
        const unsigned k = piece - weft::warp_shuffle(w, start, owner);
        return tuple(mover, k, mover.load_piece(k));
      });
      each_item(taken, [&](int i, const auto& one) {
        if (number(static_cast<std::size_t>(i)) < total)
          weft::get<0>(one).store_piece(weft::get<1>(one), weft::get<2>(one));
      });
    }
  }
};

template <class Batch>
struct large_buffers_pass {
  Batch batch;
  large_list large;
  std::size_t blocks;

  WEFT_DEVICE_INLINE void operator()() const {
    const block<batch_threads> b;
    const auto w = b.warp();
    const auto lane = static_cast<unsigned>(w.thread_id());
    constexpr std::size_t warps = batch_threads / config::warp_size;
    const std::uint64_t count = *large.counter;
    for (std::uint64_t chunk = b.id() * warps + static_cast<std::size_t>(w.id());
         chunk < large_list::chunks_in(count); chunk += blocks * warps) {
      const large_buffer found =
          large.entries[warp_search(w, static_cast<unsigned>(large_list::buffers_in(count)),
                                    [&](unsigned k) { return large.entries[k].first_chunk <= chunk; })];
      const auto mover = batch.mover(on_device{}, found.index);
      const std::size_t offset = (chunk - found.first_chunk) * mover.chunk;
      mover.copy_chunk(lane, offset, static_cast<unsigned>(min(mover.size - offset, mover.chunk)));
    }
  }
};

/// Copies all the buffers whose sizes are not negative, and reports one that is.
template <class Batch>
void copy_batch(workspace& work, const Batch& batch, std::size_t count) {
  const large_list large{work.scratch<std::uint64_t>(1),
                         work.scratch<large_buffer>(min(count, large_list::max_buffers))};
  stream_state& stream = work.stream();
  const std::size_t blocks = static_cast<std::size_t>(work.properties().compute_units) * tuning::batch_blocks;
  for (std::size_t first = 0; first < count; first += large_list::max_buffers) {
    const std::size_t end = min(first + large_list::max_buffers, count);
    runtime::set_bytes(large.counter, 0, sizeof(std::uint64_t), stream.stream);
    stream.launch<batch_threads>({ceil_div(end - first, batch_threads), batch_threads},
                                 small_buffers_pass<Batch>{batch, first, end, large, work.faults()});
    stream.launch<batch_threads>({blocks, batch_threads}, large_buffers_pass<Batch>{batch, large, blocks});
  }
}

}  // namespace weft::inline WEFT_ABI::detail
