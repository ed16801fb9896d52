// How the GPU totals bins by atomic operations, in any order. Each block first accumulates in shared memory:
// all the bins if they fit, and otherwise a cache of the frequent ones.
#pragma once

#include <weft/engine/gpu/consumer.hpp>
#include <weft/sinks/bins.hpp>
#include <weft/views/zip.hpp>
#include <weft/warp/lanes.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A block's table in dynamic shared memory. A row has 2^copy_bits copies, which the lanes share out, so that
/// they meet less often in a bank or at a frequent bin. One more row, which nothing reads, counts the values
/// that are in no bin, since a branch around each atomic would cost more.
struct bin_table_layout {
  static constexpr unsigned ways = 4;  // the rows of a cache that a bin may take

  unsigned start, rows, copy_bits;
  bool cached;

  /// For `bins` totals of `total_bytes`, in at most `room` bytes, of which copies may take `copy_room`. Each
  /// multiprocessor has `share` elements, beside which clearing and flushing the table must stay cheap.
  bin_table_layout(std::size_t bins, std::size_t total_bytes, std::size_t share, std::size_t room,
                   std::size_t copy_room)
      : start(0), copy_bits(0), cached(bins > max(min(room / total_bytes, max(share / 2, 1024)), 256)) {
    rows = static_cast<unsigned>(
        cached ? std::bit_floor(min(tuning::bin_cache_rows, (room - 32) / (total_bytes + 5))) : bins);
    if (cached) copy_room = min(8 * rows * total_bytes, room - tag_bytes());
    const std::size_t copies = min(min(copy_room, room) / total_bytes, share / 8) / max(rows, 1);
    copy_bits = static_cast<unsigned>(highest_bit(std::clamp<std::size_t>(copies, 1, 32)));
  }

  /// A cache has a tag for each row, a candidate for each set of rows, and a flag for input that is unsorted.
  [[nodiscard]] WEFT_ANYWHERE unsigned tag_bytes() const { return cached ? round_up(rows * 5 + 4, 16) : 0; }
};

/// The totals in global memory. Counts have 4 or 8 bytes, which is not worth a second kernel.
template <class A, class Op>
struct global_totals {
  void* data;
  bool narrow;

  template <class Local>
  WEFT_DEVICE_INLINE void add(std::size_t bin, Local value) const {
    if (std::same_as<Local, A> || narrow) {
      atomics::fetch(static_cast<Local*>(data) + bin, Op{}, value, memory_scope::device);
    } else {
      atomics::fetch(static_cast<A*>(data) + bin, Op{}, static_cast<A>(value), memory_scope::device);
    }
  }
};

template <class A, class Op, class Place, class Element>
struct atomic_consumer : consumer_base {
  static constexpr auto workload = tuning::workload::binning;
  static constexpr bool loops = true;
  static constexpr bool counts = instance_of<Place, by_count>;
  /// Bytes are counted by their own values, which are put in their bins only at the end.
  static constexpr bool by_value = counts && std::is_scalar_v<Element> && sizeof(Element) == 1;
  using local = std::conditional_t<counts, std::uint32_t, A>;
  using bin_type = typename Place::bin_type;

  Place place;
  global_totals<A, Op> totals;
  bin_table_layout table;

  [[nodiscard]] std::size_t dynamic_bytes() const {
    return table.start +
           round_up(table.tag_bytes() + ((table.rows + 1) << table.copy_bits) * sizeof(local), 16);
  }

  WEFT_DEVICE_INLINE void open() const {
    each_of_block(table.rows << table.copy_bits, [&](unsigned k) { cells()[k] = identity_of<Op, local>(); });
    each_of_block(table.tag_bytes() / 4, [&](unsigned k) { tags()[k] = 0; });
    hardware::sync_block();
  }

  template <class Tile, class Cursor, class States, class Sweep>
  WEFT_DEVICE_INLINE void consume(const Tile& tile, Cursor& /*cursor*/, const States& /*states*/,
                                  unsigned /*offset*/, const Sweep& sweep) const {
    const auto add_to_row = [&, mine = cells() + (tile.lane() & ((1U << table.copy_bits) - 1))](
                                auto row, const auto& value) {
      atomics::fetch(mine + (static_cast<unsigned>(row) << table.copy_bits), Op{},
                     detail::convert<local>(value), memory_scope::device);
    };
    if constexpr (by_value) {
      sweep([&](auto /*slot*/, Element x) { add_to_row(std::bit_cast<std::uint8_t>(x), 1U); });
    } else if (table.cached) {
      add_through_cache(tile.warp(), sweep, add_to_row);
    } else if constexpr (counts) {
      sweep([&](auto /*slot*/, const auto& x) {
        add_to_row(min<bin_type>(detail::invoke(on_device{}, place.bin_of, x), table.rows), 1U);
      });
    } else {
      sweep([&](auto /*slot*/, const auto& x) { place(on_device{}, x, add_to_row); });
    }
  }

  WEFT_DEVICE_INLINE void close() const {
    hardware::sync_block();
    each_of_block(table.rows, [&](unsigned row) {
      const unsigned copies = 1U << table.copy_bits;
      local total = identity_of<Op, local>();
      for (unsigned k = 0; k < copies; ++k)  // from another copy in each row, against bank conflicts
        total = static_cast<local>(Op{}(total, cells()[row * copies + ((row + k) & (copies - 1))]));
      if (bits_of(total) == bits_of(identity_of<Op, local>())) return;
      if constexpr (by_value) {
        place(on_device{}, std::bit_cast<Element>(static_cast<std::uint8_t>(row)),
              [&](auto bin, one /*value*/) { totals.add(bin, total); });
      } else {
        totals.add(table.cached ? tags()[row] - 1 : row, total);
      }
    });
  }

 private:
  WEFT_DEVICE_INLINE std::uint32_t* tags() const {
    return reinterpret_cast<std::uint32_t*>(hardware::dynamic_shared() + table.start);
  }
  WEFT_DEVICE_INLINE local* cells() const { return reinterpret_cast<local*>(tags() + table.tag_bytes() / 4); }
  WEFT_DEVICE_INLINE static auto bits_of(local x) {
    return std::bit_cast<std::conditional_t<sizeof(local) == 4, std::uint32_t, std::uint64_t>>(x);
  }

  template <class F>
  WEFT_DEVICE_INLINE static void each_of_block(unsigned count, const F& f) {
    const auto step = static_cast<unsigned>(hardware::block_threads());
    for (auto k = static_cast<unsigned>(hardware::thread_index()); k < count; k += step) f(k);
  }

  // Consecutive values of one bin, which sorted input has, are combined first and added once. No bin comes
  // back in such input, so it passes the cache by until the block sees bins fall.
  template <class Warp, class Sweep, class AddToRow>
  WEFT_DEVICE_INLINE void add_through_cache(Warp w, const Sweep& sweep, const AddToRow& add_to_row) const {
    std::uint32_t* const flag = tags() + table.rows + table.rows / bin_table_layout::ways;
    std::uint32_t unsorted = atomics::load(flag);
    constexpr bin_type none = ~bin_type{0};
    bin_type open_bin = none;
    local open_total{};
    const auto close_run = [&](bool may_be_frequent) {
      const unsigned row = may_be_frequent ? row_for(open_bin) : table.rows;
      row != table.rows ? add_to_row(row, open_total) : totals.add(open_bin, open_total);
    };
    sweep([&](auto /*slot*/, const auto& x) {
      place(on_device{}, x, [&](auto bin, const auto& value) {
        if (const auto own = static_cast<bin_type>(bin); own != open_bin) {
          if (open_bin != none) close_run((unsorted |= own < open_bin ? 1U : 0U) != 0);
          open_bin = own;
          open_total = identity_of<Op, local>();
        }
        open_total = static_cast<local>(Op{}(open_total, detail::convert<local>(value)));
      });
    });
    if (unsorted != 0) atomics::store(flag, 1U);
    // A bin that fills a whole warp's slots may be long, and may find the cache full.
    const bool is_shared = weft::warp_ballot(w, open_bin != weft::warp_broadcast(w, open_bin)) == 0;
    const auto join = [](local a, local b) { return static_cast<local>(Op{}(a, b)); };
    if (is_shared) open_total = reduce_lanes(w, open_total, join, Warp::size);
    if (open_bin != none && (!is_shared || w.thread_id() == 0)) close_run(true);
  }

  // The row of the cache that holds the bin, or `rows`. A row's tag is its bin plus one, or 0 while it is
  // free, and it is never evicted. So a bin gets one only when its set meets it twice in a row, which rare
  // bins seldom do.
  WEFT_DEVICE_INLINE unsigned row_for(bin_type bin) const {
    constexpr unsigned ways = bin_table_layout::ways;
    if (bin >= UINT32_MAX) return table.rows;
    const auto tag = static_cast<std::uint32_t>(bin + 1);
    const auto set = static_cast<unsigned>(std::uint64_t{tag * 0x9E3779B1U} * (table.rows / ways) >> 32U);
    // After a loop with an atomic in it, the compiler would not bring the warp's lanes together again.
    unsigned own = table.rows;
    unsigned vacant = table.rows;
    WEFT_UNROLL
    for (unsigned k = 1; k <= ways; ++k) {
      const unsigned row = (set + 1) * ways - k;
      const std::uint32_t held = atomics::load(tags() + row);
      own = held == tag ? row : own;
      vacant = held == 0 ? row : vacant;
    }
    if (own != table.rows || vacant == table.rows) return own;
    std::uint32_t* candidate = tags() + table.rows + set;
    const bool again = atomics::load(candidate) == tag;
    atomics::store(candidate, tag);
    if (!again) return own;
    const std::uint32_t held = atomics::compare_and_swap(tags() + vacant, 0U, tag, memory_scope::device);
    return held == 0 || held == tag ? vacant : own;
  }
};

template <class Out, class A, class Op, class Place, class View, class Into>
class gpu_loop<bins_sink<Out, A, Op, Place>, View, Into> : public gpu_loop_base {
  using sink_type = bins_sink<Out, A, Op, Place>;
  using consumer_type = atomic_consumer<A, Op, Place, typename View::value_type>;
  using element = typename Out::value_type;
  // The atomics can go straight to the output, unless a count may overflow it.
  static constexpr bool direct =
      is_span<Out> &&
      (sink_type::counts ? atomic_value<element> && integer<element> : std::same_as<element, A>);
  static constexpr bool through_scratch = !direct || (sink_type::counts && is_narrow<element>);

 public:
  template <class Engine>
  gpu_loop(const Engine& engine, const sink_type& sink, Into* /*into*/) : sink_(sink), scratch_(nullptr, 0) {
    const std::size_t bins = sink.out.extent();
    if constexpr (direct) totals_ = {sink.out.data(), sizeof(element) < sizeof(A)};
    if (!direct || sink.faults.word != nullptr)
      totals_ = {(scratch_ = engine.room_for(bins, sink.init)).data(), false};
    if (std::is_integral_v<A> && sink.init == 0) {
      if (bins != 0)
        runtime::set_bytes(totals_.data, 0, bins * (totals_.narrow ? 4 : sizeof(A)),
                           engine.work().stream().stream);
    } else if constexpr (!sink_type::counts) {
      engine.write(repeat_view<A>(sink.init, bins), device_span<A>(static_cast<A*>(totals_.data), bins));
    }
  }

  /// The table may take `1 / sharers` of the shared memory that a tile leaves.
  template <class Engine, class Part>
  [[nodiscard]] consumer_type consumer(const Engine& engine, std::size_t most, Part& part,
                                       std::size_t sharers = 1) const {
    const device_properties& device = engine.work().properties();
    constexpr std::size_t element_bytes = sizeof(typename View::value_type);
    return {{},
            sink_.place,
            totals_,
            {consumer_type::by_value ? 256 : sink_.out.extent(), sizeof(typename consumer_type::local),
             min(most, part.last - part.first) / static_cast<std::size_t>(device.compute_units),
             (device.shared_bytes - hardware::tile_shared_bytes) / sharers -
                 32 * sizeof(typename consumer_type::local),
             tuning::bin_copies_bytes * 4 / min(element_bytes, 4) / sharers}};
  }

  template <class Engine>
  [[nodiscard]] written result([[maybe_unused]] const Engine& engine) const {
    if constexpr (through_scratch)
      engine.visit(views::zip(iota_view<std::size_t>(0, scratch_.extent()), scratch_),
                   put_total<sink_type>{{}, sink_});
    return sink_.outcome;
  }

 private:
  const sink_type& sink_;
  device_span<A> scratch_;
  global_totals<A, Op> totals_{};
};

}  // namespace weft::inline WEFT_ABI::detail
