// The kernel for rows. A block loads whole rows, and a team takes each through the ordinary cursors of its
// steps, scanning each level's carries within the team in place of a look-back.
//
// A row that is longer than a tile takes several blocks. A step that needs the row's total waits for all of
// them, so they are launched as a cluster, whose blocks run at once. If they are too many for that, an
// earlier launch has published their totals.
#pragma once

#include <weft/engine/gpu/block_scan.hpp>
#include <weft/engine/gpu/row_team.hpp>
#include <weft/engine/gpu/row_tile.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A thread's share of one of a tile's rows.
struct thread_run {
  unsigned row, offset, place;  // in the tile, in that row, and in a column
  unsigned valid;               // its slots that hold an element
  bool leads;                   // the row exists, and this is its first thread
};

/// Calls `f(whether a thread has a row to itself, its run)` for each row of this thread's team. Where rows
/// are shared, all the block's threads make as many calls.
template <class F>
WEFT_DEVICE_INLINE void each_run(const row_layout& layout, const row_grid& grid, std::size_t first_row,
                                 std::size_t first_column, const F& f) {
  const auto thread = static_cast<unsigned>(row_block().thread_id());
  const auto last = static_cast<unsigned>(min(grid.count - 1 - first_row, layout.tile_rows));
  if (layout.lanes == 1) {
    const unsigned rows = min(last + 1, layout.tile_rows);
    WEFT_UNROLL_BY(1)
    for (unsigned r = thread; r < rows; r += row_layout::threads)
      f(std::true_type{},
        {r, 0, r * layout.pitch, static_cast<unsigned>(r < last ? grid.width : grid.last_width), true});
    return;
  }
  const unsigned offset = (thread & (layout.lanes - 1)) * layout.items;
  const auto items_within = [&](std::size_t width) {
    return static_cast<unsigned>(min(width - min(first_column + offset, width), layout.items));
  };
  const unsigned items = items_within(grid.width);
  const unsigned last_items = items_within(grid.last_width);
  WEFT_UNROLL_BY(1)
  for (unsigned r = thread >> layout.lane_bits; r < layout.tile_rows;
       r += row_layout::threads >> layout.lane_bits) {
    f(std::false_type{}, thread_run{r, offset, r * layout.pitch + offset,
                                    r < last    ? items
                                    : r == last ? last_items
                                                : 0,
                                    offset == 0 && r <= last});
  }
}

/// Calls `f(slot)` for each slot below `valid`, which is often too few for an unrolled loop.
template <class F>
WEFT_DEVICE_INLINE void walk_run(unsigned valid, const F& f) {
  unsigned slot = 0;
  WEFT_UNROLL_BY(1)
  for (; slot + 4 <= valid; slot += 4) f(slot), f(slot + 1), f(slot + 2), f(slot + 3);
  WEFT_UNROLL_BY(1)
  for (; slot < valid; ++slot) f(slot);
}

struct sees_whole_row {
  template <class Step>
  static constexpr bool holds() {
    return requires(const Step& step) { requires std::remove_cvref_t<decltype(step.stage())>::sees_whole; };
  }
};

/// Written holds the type of the output's elements, if those are lined up in shared memory.
template <class Leaf, class Row, class Ending, class... Written>
class row_shape {
  template <class... Step>
  static auto columns_with(type_list<Step...>)
      -> row_columns<typename Leaf::value_type, typename Step::value_type..., Written...>;

 public:
  using memos = steps_in<Row, wants_row_memo<Row::traits.depth>>;
  using columns = decltype(columns_with(memos{}));
  using tile = row_tile<typename Leaf::value_type, columns, memos>;

  static constexpr int whole_steps = steps_in<Row, sees_whole_row>::size;
  static constexpr unsigned carry_words = [] {
    if constexpr (std::same_as<Ending, row_elements>) {
      return level_offset<Row>(Row::traits.depth, 2);
    } else {
      return level_offset<Row>(Row::traits.depth, 2) + state_words<typename Ending::carry>;
    }
  }();
  static constexpr bool fits = columns::fit && carry_words <= tuning::row_carry_words;
  static constexpr row_needs needs{columns::all.bytes, sizeof(typename Leaf::value_type),
                                   Row::traits.depth + 1 + memos::size + sizeof...(Written),
                                   1 + sizeof...(Written), whole_steps != 0};
};

template <class Leaf, class Row, class Ending, class Out>
struct row_pass {
  static constexpr bool joins = std::same_as<Ending, row_elements>;
  using value = typename std::conditional_t<joins, Row, Ending>::value_type;
  using element = typename writer<Out, value>::element;
  using shape =
      std::conditional_t<joins, row_shape<Leaf, Row, Ending, element>, row_shape<Leaf, Row, Ending>>;
  using tile_type = typename shape::tile;

  Leaf source;
  Row row;
  Ending ending;
  writer<Out, value> sink;
  row_grid grid;
  row_layout layout;
  tile_states states;
  std::size_t prefetch_slots;
  int known_totals;  // the steps that need a whole row and can have it; the launch ends at the next

  WEFT_DEVICE_INLINE void operator()() const {
    const row_block b;
    const auto id = static_cast<unsigned>(states.take_tile(b));
    const unsigned row_tile = layout.parts == 1 ? id : id / static_cast<unsigned>(layout.parts);
    const row_part part{states, id, id - row_tile * layout.parts};
    const std::size_t first_row = std::size_t{row_tile} * layout.tile_rows;
    const std::size_t first_column = part.index * layout.width;

    const row_run input(layout, grid, first_row, first_column);
    const tile_type whole{0, 0, layout.slots, input.skew(source)};
    input.load(source, whole.template run<typename Leaf::value_type>());
    input.prefetch(source, prefetch_slots);
    if (b.thread_id() == 0) states.prefetch(id);
    hardware::await_copies();
    b.sync();

    bool stopped = false;
    detail::each_run(layout, grid, first_row, first_column, [&](auto alone, const thread_run& run) {
      tile_type tile{first_column + run.offset, run.place, whole.slots, whole.skew};
      stopped = !take_row<alone.value>(tile, run.valid, part, first_row + run.row, run.leads);
    });
    if (stopped) return;
    if constexpr (joins) {
      b.sync();
      row_run(layout, grid.first_of_each(grid.width), first_row, first_column)
          .store(sink, whole.template run<element>());
    }
  }

 private:
  struct progress {
    unsigned offset = 0;  // in a tile's state
    int totals = 0;       // of whole rows
    bool stopped = false;
  };

  template <bool Alone, team_scan Kind, class Carry, class Join>
  WEFT_DEVICE_INLINE row_carries<Carry> among_team(const Carry& own,
                                                   [[maybe_unused]] const Join& join) const {
    if constexpr (Alone) {
      return {Carry{}, own};
    } else {
      return detail::scan_teams<Kind, Row::traits.dense>(layout.lanes, own, join);
    }
  }

  // Returns false if this launch only publishes totals. `leads`: this thread writes the row's total.
  template <bool Alone>
  WEFT_DEVICE_INLINE bool take_row(tile_type& tile, unsigned valid, const row_part& part,
                                   [[maybe_unused]] std::size_t number, [[maybe_unused]] bool leads) const {
    cursor_t<Row, tile_type> cursor(row, tile);
    progress done;
    settle<0, Alone>(cursor, valid, part, done);
    if (done.stopped) return false;
    constexpr sweep<on_device, Row::traits.depth, purpose::read> last;
    cursor.begin(last);
    if constexpr (joins) {
      auto* results = tile.template run<element>();
      detail::walk_run(valid, [&](unsigned slot) {
        cursor.push(last, slot, [&](auto&& x) {
          detail::construct_at(results + slot, element(static_cast<element>(x)));
        });
      });
    } else {
      typename Ending::carry own{};
      detail::walk_run(valid, [&](unsigned slot) {
        cursor.push(last, slot,
                    [&](auto&& x) { ending.sum.absorb(on_device{}, own, std::forward<decltype(x)>(x)); });
      });
      const joiner<decltype(ending.sum)> join{&ending.sum};
      auto found = among_team<Alone, team_scan::total_only>(own, join);
      if (!Alone && layout.parts > 1) {
        if (part.index + 1 < layout.parts) return part.publish(done.offset, found.total), true;
        detail::overwrite(found, part.among(layout.parts, done.offset, found, join));
      }
      if (leads)
        sink.write_one(number, static_cast<element>(ending.of_row(on_device{}, found.total, number)));
    }
    return true;
  }

  template <int Level, bool Alone, class Cursor>
  WEFT_DEVICE_INLINE void settle([[maybe_unused]] Cursor& cursor, [[maybe_unused]] unsigned valid,
                                 [[maybe_unused]] const row_part& part,
                                 [[maybe_unused]] progress& done) const {
    if constexpr (Level < Row::traits.depth) {
      constexpr sweep<on_device, Level, purpose::carry> summing;
      cursor.begin(summing);
      detail::walk_run(valid, [&](unsigned slot) { cursor.probe(summing, slot); });
      // A row's steps form one line, so each level has one stage.
      auto& carrier = *weft::get<0>(cursor.template carriers<Level>());
      using stage = std::remove_cvref_t<decltype(carrier.stage())>;
      const joiner<stage> join{&carrier.stage()};
      constexpr auto kind = stage::sees_whole ? team_scan::total_only : team_scan::forward;
      auto found = among_team<Alone, kind>(carrier.total(), join);
      if (!Alone && layout.parts > 1) {
        part.publish(done.offset, found.total);
        done.stopped = stage::sees_whole && done.totals++ == known_totals;
        if (done.stopped) return;
        detail::overwrite(
            found, part.among(stage::sees_whole ? layout.parts : part.index + 1, done.offset, found, join));
      }
      const auto given = stage::sees_whole ? found.total : join(carrier.stage().seed(), found.before);
      carrier.settle(given, given);
      done.offset += state_words<typename stage::carry>;
      settle<Level + 1, Alone>(cursor, valid, part, done);
    }
  }
};

/// Launches a kernel over rows whose columns take `bytes` of shared memory.
template <class Pass>
void launch_rows(workspace& work, const Pass& pass, std::size_t tiles, std::size_t bytes, int cluster = 1) {
  constexpr int threads = tuning::row_threads;
  // The carries take less than this of static shared memory.
  constexpr std::size_t reserved = 4096;
  const std::size_t opts_in =
      bytes + reserved > hardware::tile_shared_bytes ? work.properties().shared_bytes - reserved : 0;
  work.stream().template launch<threads, tuning::row_min_blocks>({tiles, threads, bytes, opts_in, cluster},
                                                                 pass);
}

/// How far ahead of its own input a tile that writes as much as it reads asks L2 for more.
template <class T>
std::size_t row_prefetch_slots(const device_properties& device) {
  return min(static_cast<std::size_t>(device.compute_units) * tuning::row_prefetch_bytes,
             device.l2_bytes / 8) /
         sizeof(T);
}

/// Takes each row of `source` through the pipeline `row`. Returns false, having done nothing, if the rows
/// have carries and so many tiles that a look-back is quicker.
template <class Leaf, class Row, class Ending, class Out>
bool write_row_pass(workspace& work, const Leaf& source, const row_grid& grid, const Row& row,
                    const Ending& ending, const Out& out) {
  using pass = row_pass<Leaf, Row, Ending, Out>;
  using shape = typename pass::shape;
  const device_properties& device = work.properties();
  const row_layout layout(grid, shape::needs, device);
  if (Row::traits.depth > 0 && layout.parts > tuning::row_most_parts) return false;
  const std::size_t tiles = layout.tiles(grid);
  const tile_states states(work, tiles, layout.parts == 1 ? 0 : round_up(shape::carry_words, 4));
  const std::size_t ahead = pass::joins ? row_prefetch_slots<typename Leaf::value_type>(device) : 0;
  const bool together = layout.parts <= static_cast<std::size_t>(device.cluster_blocks);
  for (int known = together ? shape::whole_steps : 0; known <= shape::whole_steps; ++known) {
    detail::launch_rows(work, pass{source, row, ending, {{}, out}, grid, layout, states, ahead, known}, tiles,
                        shape::columns::all.of(layout.slots),
                        together && shape::whole_steps != 0 ? static_cast<int>(layout.parts) : 1);
  }
  return true;
}

/// How the GPU runs a row_job.
template <class Engine, class Job>
class gpu_rows {
  using source_type = decltype(std::declval<const Engine&>().indexable(std::declval<Job>().source));
  using parts = decltype(detail::leaf_and_row(std::declval<source_type>(), 0));
  using ending = std::remove_cvref_t<decltype(*std::declval<Job>().ending)>;

  static auto pipeline_of(const typename parts::second_type& members, const Job& job) {
    return in_row_form<Engine>{}((*job.steps)(members));
  }
  using row = decltype(pipeline_of(std::declval<typename parts::second_type>(), std::declval<Job>()));

 public:
  static constexpr bool always = [] {
    if constexpr (sorts_group<row>) {
      return source_of<row>::traits.depth == 0;
    } else {
      return row::traits.depth == 0;
    }
  }();
  static constexpr bool fits = [] {
    using leaf = typename parts::first_type;
    if constexpr (sorts_group<row>) {
      return row_shape<leaf, source_of<row>, ending, typename row::value_type>::fits;
    } else if constexpr (Job::joins) {
      return row_shape<leaf, row, ending, typename row::value_type>::fits;
    } else {
      return row_shape<leaf, row, ending>::fits;
    }
  }();

  template <class Out>
  static bool write(const Engine& engine, const Job& job, const Out& out) {
    const auto [leaf, members] = detail::leaf_and_row(engine.indexable(job.source), job.grid.width);
    if constexpr (sorts_group<row>) {
      return pipeline_of(members, job).write_rows(engine, leaf, job.grid, out);
    } else {
      if constexpr (!Job::joins) Engine::template require_callable<typename ending::function_type>();
      return detail::write_row_pass(engine.work(), leaf, job.grid, pipeline_of(members, job), *job.ending,
                                    out);
    }
  }
};

}  // namespace weft::inline WEFT_ABI::detail
