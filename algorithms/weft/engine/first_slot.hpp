// The pass behind every search: the first slot at which a view of bools yields true.
#pragma once

#include <weft/engine/run.hpp>
#include <weft/views/detail/located.hpp>
#include <weft/views/detail/until.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The result of the search, as a function of the site. After a GPU pass only a kernel may call it.
struct found_slot {
  static constexpr std::size_t none = no_slot;

  std::size_t value = none;
  std::uint64_t* word = nullptr;  // on a GPU: the result, followed by the tile counter

  template <class Site>
  WEFT_ANYWHERE std::size_t operator()(Site /*site*/) const {
    return word != nullptr ? *word : value;
  }
};

/// Takes the atomic minimum of `*word` and `offset` plus the first slot that yields true.
struct first_sink : sink_base {
  template <class View>
  static constexpr tuning::tile_config tile_tuning =
      View::traits.in_memory || View::traits.depth > 0 ? tuning::carrying : tuning::computing;

  std::uint64_t* word;
  std::size_t offset;

  template <class Sweep, class Tile, class Cursor, class TileStates>
  WEFT_DEVICE_INLINE void consume(Sweep last, const Tile& tile, Cursor& cursor, const TileStates& /*states*/,
                                  unsigned /*offset*/) const {
    constexpr unsigned none = ~0U;
    unsigned first = none;
    const auto note = [&](unsigned slot) {
      return [&first, slot](bool hit) { first = hit ? min(first, slot) : first; };
    };
    tile.walk([&](unsigned slot) { cursor.push(last, slot, note(slot)); });
    if constexpr (Tile::shape::flushes) {
      if (tile.holds_last_slot()) cursor.push(last, past_end{}, note(tile.valid()));
    }
    const lane_mask finders = weft::warp_ballot(tile.warp(), first != none);
    if ((finders & (0 - finders)) != lane_mask{1} << tile.lane()) return;
    const std::uint64_t slot = offset + tile.first() + first;
    if (slot < atomics::load(word))
      atomics::fetch(word, minimum<std::uint64_t>{}, slot, memory_scope::device);
  }
};

/// The search kernel for a view without carries. Blocks take tiles in order, and exit at a tile past a hit.
template <class View>
struct first_slot_pass {
  using shape = tile_shape<View, first_sink>;
  using tile_type = device_tile<shape>;

  View view;
  first_sink sink;
  std::size_t first_slot, last_slot;

  static void launch(workspace& work, const View& view, const first_sink& sink, const pass_part& part) {
    if (part.first != 0) runtime::set_bytes(sink.word + 1, 0xFF, sizeof(std::uint64_t), work.stream().stream);
    const std::size_t blocks =
        min(ceil_div(min(part.last, view.extent()) - part.first, shape::tile_slots),
            static_cast<std::size_t>(work.properties().compute_units) * tuning::looping_blocks);
    work.stream().template launch<shape::threads, shape::min_blocks>(
        {blocks, shape::threads}, first_slot_pass{view, sink, part.first, part.last});
  }

  WEFT_DEVICE_INLINE void operator()() const {
    const std::size_t extent = min(live_extent(view), last_slot);
    for (std::size_t first = take_tile(); first < extent; first = take_tile()) {
      tile_type tile(first / shape::tile_slots, first + tile_type::warp_offset(), extent, extent);
      cursor_t<View, tile_type> cursor(view, tile);
      tile.await_columns();
      constexpr sweep<on_device, 0, purpose::read> last;
      cursor.begin(last);
      sink.consume(last, tile, cursor, no_cell{}, 0);
      tile.block().sync();
    }
  }

 private:
  // Returns the next tile's first slot. One memset fills the result and the tile counter, which starts at -1.
  WEFT_DEVICE_INLINE std::size_t take_tile() const {
    const auto b = tile_type::block();
    auto& first = b.template shared<std::size_t, first_sink>();
    if (b.thread_id() == 0) {
      const std::uint64_t found = atomics::load(sink.word);
      first = first_slot + (atomic_ref(sink.word[1]).fetch_add(1) + 1) * shape::tile_slots;
      if (found < sink.offset + first) first = found_slot::none;
    }
    b.sync();
    return first;
  }
};

/// Returns the result's device address, or null if there are no slots. Chunks past a hit are skipped.
template <class Engine, class View>
std::uint64_t* first_slot_on_gpu(Engine& engine, const View& view, std::size_t offset) {
  std::uint64_t* word = nullptr;
  using hits_type = decltype(engine.resolve(view));
  const auto search = [&](const hits_type& hits, chunked_pass& pass) {
    if (hits.extent() == 0) return;
    if (word == nullptr) word = engine.work().template scratch<std::uint64_t>(2, 0xFF);
    const first_sink sink{{}, word, offset};
    if constexpr (hits_type::traits.depth == 0) {
      first_slot_pass<hits_type>::launch(engine.work(), hits, sink, pass);
    } else {
      engine.launch(hits, sink, pass);
    }
    if (!pass.is_last()) pass.stopped = engine.work().read(word) != found_slot::none;
  };
  engine.in_chunks(view, intent::read, Engine::template chunk_unit<hits_type, first_sink>, search);
  return word;
}

template <bool Deterministic, class View>
WEFT_ANYWHERE std::size_t first_slot_on_this_thread(const View& hits) {
  constexpr bool tree = Deterministic && View::traits.grouping_matters;
  using tile_type = direct_tile<0, tree ? 64 : 0>;
  tile_type tile;
  cursor_t<View, tile_type> cursor(hits, tile);
  detail::seed_carries<View>(cursor);
  constexpr sweep<on_host, only_level, purpose::read> only;
  cursor.begin(only);
  bool found = false;
  const auto note = [&found](bool hit) { found = found || hit; };
  std::size_t extent = hits.extent();
  for (std::size_t i = 0; i < extent; ++i) {
    if (detail::is_finished<View>(cursor)) extent = detail::tiles_needed<tree>(i, extent, 1);
    cursor.push(only, i, note);
    if (found) return i;
  }
  if constexpr (View::traits.flushes) cursor.push(only, past_end{}, note);
  return found ? extent : found_slot::none;
}

struct is_true {
  WEFT_ANYWHERE bool operator()(bool hit) const { return hit; }
};

/// Tiles with carries wait for each other, so none may just exit. The view must end at its first hit.
template <class Engine, class View>
WEFT_ANYWHERE auto stopping_at_a_hit([[maybe_unused]] Engine& engine, const View& hits) {
  if constexpr (decltype(engine.resolve(hits))::traits.depth > 0) {
    return detail::until<is_true>(hits);
  } else {
    return hits;
  }
}

/// `offset` plus the first slot that yields true. The pass stops soon after it.
template <class Engine, class View>
WEFT_ANYWHERE found_slot first_slot(Engine& engine, const View& view, std::size_t offset = 0) {
  if constexpr (Engine::on_gpu) {
    return {.word = detail::first_slot_on_gpu(engine, detail::stopping_at_a_hit(engine, view), offset)};
  } else {
    const auto hits = engine.resolve(view);
    const auto from_offset = [&](std::size_t slot) {
      return found_slot{slot == found_slot::none ? slot : offset + slot};
    };
    if constexpr (on_threads<Engine, decltype(hits)>) {
      return from_offset(engine.search_resolved(detail::stopping_at_a_hit(engine, hits)));
    } else {
      return from_offset(detail::first_slot_on_this_thread<Engine::deterministic>(hits));
    }
  }
}

}  // namespace weft::inline WEFT_ABI::detail
