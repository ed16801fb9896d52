// The engine's kernel: a block loads a tile, settles its carries level by level, and hands it to a sink.
#pragma once

#include <weft/block/scan.hpp>
#include <weft/engine/device_tile.hpp>
#include <weft/engine/look_back.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class View, class Sink, bool OneColumn>
struct tile_pass {
  using shape = tile_shape<View, Sink, OneColumn>;

  View view;
  Sink sink;
  tile_board board;

  static void launch(workspace& work, const View& view, const Sink& sink) {
    const std::size_t tiles = ceil_div(view.extent(), shape::tile_slots);
    // A state that many tiles poll is kept apart from its neighbours. One that is read once is packed, since
    // every line written back interrupts the stream of reads.
    const std::size_t words =
        round_up(carry_bytes<View, Sink>() / 4, View::traits.depth > 0 ? tuning::look_back_state_words : 2);
    const tile_pass pass{view, sink, tile_board(work, tiles, words)};
    work.stream().template launch<shape::threads, shape::min_blocks>({tiles, shape::threads}, pass);
  }

  WEFT_DEVICE_INLINE void operator()() const {
    using tile_type = device_tile<shape>;
    tile_type tile(board.take_tile(tile_type::block()), view.extent());
    if (tile.block().thread_id() == 0) board.prefetch(tile.id());
    cursor_t<View, tile_type> cursor(view, tile);
    tile.await_columns();
    const unsigned posted_words = settle<0>(tile, cursor, 0);
    constexpr sweep<on_device, View::traits.depth, Sink::purpose_of_sweep> last;
    cursor.begin(last);
    sink.consume(last, tile, cursor, board, posted_words);
  }

 private:
  // The scan's barrier comes between the whole tile's loads and its first post, so a later tile, which writes
  // only after it has read that post, never overwrites input that is still to be loaded.
  template <int Level, class Tile, class Cursor>
  WEFT_DEVICE_INLINE unsigned settle(const Tile& tile, Cursor& cursor, unsigned offset) const {
    if constexpr (Level == View::traits.depth) {
      return offset;
    } else {
      constexpr sweep<on_device, Level, purpose::carry> summing;
      cursor.begin(summing);
      tile.walk([&](unsigned slot) { cursor.probe(summing, slot); });
      const auto links = chain_at<Level, on_device>(cursor);
      using carry = typename decltype(links)::carry;
      std::array<carry, 1> mine{links.total()};
      weft::block_exclusive_scan(tile.block(), mine, links, [&](const carry& own) {
        const auto window = tile.block().template warp<tuning::look_back_window>();
        return window.id() != 0
                   ? own
                   : detail::look_back(window, board, offset, tile.id(), links.seed(), own, links);
      });
      links.settle(mine[0]);
      return settle<Level + 1>(tile, cursor, offset + round_up(unsigned{words<carry>::count}, 2));
    }
  }
};

}  // namespace weft::inline WEFT_ABI::detail
