// How the GPU partitions. It writes the elements that satisfy a predicate to one output and the rest to
// another; a warp lines both runs up in shared memory, so that its stores are coalesced.
#pragma once

#include <weft/engine/gpu/copy.hpp>
#include <weft/views/detail/mark.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Pairs each element of a dense view with the predicate's answer. Its mask is that of a filter, so an
/// offset_stage counts only the elements that are kept.
template <class V, class Pred>
struct sides_view : mark_view<V, Pred> {
  using predicate_view<V, Pred, false>::predicate_view;
  static constexpr view_traits traits = filter_view<V, Pred>::traits;

  template <class Tile>
  struct cursor : mark_view<V, Pred>::template cursor<Tile> {
    WEFT_ANYWHERE cursor(const sides_view& view, Tile& tile)
        : mark_view<V, Pred>::template cursor<Tile>(view, tile) {}

    [[nodiscard]] WEFT_ANYWHERE const typename Tile::mask& mask() const { return this->answers(); }
  };
};

/// Writes one side of a partition. Elements past the end of the output are dropped.
template <class Out, class Value>
struct side_writer : writer<Out, Value> {
  using typename writer<Out, Value>::element;

  WEFT_DEVICE_INLINE void one(std::size_t position, const Value& x) const {
    if (position < this->out.extent()) this->write_one(position, static_cast<element>(x));
  }

  template <class Tile>
  WEFT_DEVICE_INLINE void many(const Tile& tile, std::size_t first, const Value* run, unsigned count) const {
    const std::size_t position = min(first, this->out.extent());
    const auto fitting = static_cast<unsigned>(min(this->out.extent() - position, count));
    if constexpr (std::same_as<element, Value>) {
      this->write_run(tile, position, run, fitting);
    } else {
      tile.warp().sync();
      tile.stripe(fitting, [&](unsigned k) { one(position + k, run[k]); });
    }
  }
};

/// For an offset_stage over a sides_view. Either output may start where the input does.
template <class Kept, class Rest, class Value, class Cell>
struct partition_consumer : consumer_base {
  using columns = type_list<Value>;
  static constexpr auto workload = tuning::workload::compacting;
  static constexpr purpose needs = purpose::compact;

  side_writer<Kept, Value> kept;
  side_writer<Rest, Value> rest;
  Cell kept_length;
  length_cell<> rest_length;

  [[nodiscard]] bool reports() const { return kept_length.reports; }

  WEFT_DEVICE_INLINE std::size_t start(std::size_t extent, bool leads) const {
    if (leads && extent == 0) kept_length.put(0), rest_length.put(0);
    return extent;
  }

  template <class Tile, class Cursor, class States, class Sweep>
  WEFT_DEVICE_INLINE void consume(const Tile& tile, Cursor& cursor, const States& /*states*/,
                                  unsigned /*offset*/, const Sweep& sweep) const {
    const std::size_t end = cursor.before() + cursor.total();
    if (tile.holds_last_slot()) kept_length.put(end), rest_length.put(tile.first() + tile.valid() - end);

    if constexpr (Tile::shape::in_shared_memory) {
      tile.warp().sync();  // the output reuses the input's shared memory, which all lanes must have read
      const std::size_t warp_start = weft::warp_broadcast(tile.warp(), cursor.before());
      const unsigned warp_kept =
          weft::warp_broadcast(tile.warp(), static_cast<unsigned>(end - warp_start), config::warp_size - 1);
      constexpr bool same_type = std::same_as<typename Kept::value_type, Value>;
      auto* run = reinterpret_cast<Value*>(tile.output_column() +
                                           (same_type ? kept.skew(min(warp_start, kept.out.extent())) : 0));
      // The rejected follow the kept. A rejected slot's rank is its index less the number kept before it.
      auto next_kept = static_cast<unsigned>(cursor.before() - warp_start);
      const unsigned rest_start = warp_kept + tile.lane_offset();
      sweep([&](unsigned slot, const auto& x) {
        const bool keeps = weft::get<0>(x);
        detail::construct_at(run + (keeps ? next_kept : rest_start + slot - next_kept), weft::get<1>(x));
        next_kept += keeps ? 1 : 0;
      });
      kept.many(tile, warp_start, run, warp_kept);
      rest.many(tile, tile.warp_first() - warp_start, run + warp_kept, tile.warp_valid() - warp_kept);
    } else {
      sweep([&](unsigned /*slot*/, const auto& x) {
        weft::get<0>(x) ? kept.one(cursor.before(), weft::get<1>(x))
                        : rest.one(tile.first() - cursor.before(), weft::get<1>(x));
      });
    }
  }
};

/// Writes the first `*count` elements of a view to the end of `out`. Only the device knows that count.
template <class Out, class Value>
struct tail_consumer : consumer_base {
  using columns = typename writer<Out, Value>::columns;
  static constexpr auto workload = tuning::workload::visiting;  // large tiles, since many find nothing to do

  Out out;
  const std::size_t* count;

  WEFT_DEVICE_INLINE std::size_t start(std::size_t /*extent*/, bool /*leads*/) const { return *count; }

  template <class... Argument>
  WEFT_DEVICE_INLINE void consume(Argument&&... tile) const {
    dense_consumer<Out, Value>{{{}, out.slice(out.extent() - *count, *count)}}.consume(tile...);
  }
};

/// The views must be resolved, and the source must be dense.
template <class Engine, class View, class Pred, class Kept, class Rest, class Cell>
void partition_on_gpu(const Engine& engine, const View& source, const Pred& pred, const Kept& kept,
                      const Rest& rest, const Cell& kept_length, const length_cell<>& rest_length) {
  Engine::template require_callable<Pred>();
  engine.launch(offset_stage::over(sides_view<View, Pred>(source, pred), {}),
                partition_consumer<Kept, Rest, typename View::value_type, Cell>{
                    {}, {{{}, kept}}, {{{}, rest}}, kept_length, rest_length});
}

}  // namespace weft::inline WEFT_ABI::detail
