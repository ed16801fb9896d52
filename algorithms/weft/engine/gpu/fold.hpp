// How the GPU runs a reduction. It is one launch, which keeps the operands' order, with no atomic operation.
#pragma once

#include <weft/engine/gpu/block_scan.hpp>
#include <weft/engine/gpu/consumer.hpp>
#include <weft/engine/gpu/look_back.hpp>
#include <weft/sinks/total.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Sink, class Cell>
struct fold_consumer : consumer_base {
  using carry = typename Sink::carry;
  static constexpr auto workload = tuning::workload::reducing;
  static constexpr bool last_tile_only = instance_of<Sink, total_sink>;
  static constexpr unsigned carry_words = last_tile_only ? 0 : state_words<carry>;

  Sink sink;
  Cell result;

  [[nodiscard]] bool reports() const { return result.reports; }

  WEFT_DEVICE_INLINE std::size_t start(std::size_t extent, bool leads) const {
    if (leads && extent == 0) put(sink.seed());
    return extent;
  }

  template <class Tile, class Cursor, class States, class Sweep>
  WEFT_DEVICE_INLINE void consume(const Tile& tile, Cursor& /*cursor*/, [[maybe_unused]] const States& states,
                                  [[maybe_unused]] unsigned offset, const Sweep& sweep) const {
    carry own{};
    sweep([&](auto /*slot*/, auto&& x) { sink.absorb(on_device{}, own, std::forward<decltype(x)>(x)); });
    if constexpr (last_tile_only) {
      if (tile.holds_last_slot()) put(own);
    } else {
      const joiner<Sink> join{&sink};
      carry total = reduce_block(tile.block(), own, join);
      if (tile.warp().id() != 0) return;
      if (combine_tiles(tile.warp(), states, offset, tile.id(), total, join) && tile.lane() == 0)
        put(join(sink.seed(), total));
    }
  }

 private:
  WEFT_DEVICE_INLINE void put(const carry& total) const { result.put(sink.result(on_device{}, total)); }
};

template <reducing Sink, class View, class Into>
class gpu_loop<Sink, View, Into> : public gpu_loop_base {
  using result_type = decltype(std::declval<Sink>().result(on_host{}, std::declval<Sink>().seed()));

 public:
  template <class Engine>
  gpu_loop(const Engine& engine, const Sink& sink, Into* into)
      : consumer_{{}, sink, engine.template result<result_type>(into)} {
    Engine::template require_element<typename Sink::carry>();
    if (Engine::waits) detail::construct_at(consumer_.result.own, sink.result(on_host{}, sink.seed()));
  }

  template <class Engine, class Part>
  [[nodiscard]] auto consumer(const Engine& /*engine*/, std::size_t /*most*/, Part& /*part*/) const {
    return consumer_;
  }
  template <class Engine>
  [[nodiscard]] auto result(const Engine& /*engine*/) const {
    return consumer_.result;
  }

 private:
  fold_consumer<Sink, cell_for<result_type, Into>> consumer_;
};

}  // namespace weft::inline WEFT_ABI::detail
