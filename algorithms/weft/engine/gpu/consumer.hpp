// How the GPU runs a sink: a loop on the host gives each launch a consumer, which runs in the kernel.
#pragma once

#include <weft/engine/gpu/cells.hpp>
#include <weft/engine/gpu/pass_part.hpp>
#include <weft/views/detail/span.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class T>
using device_span = span_view<T, space::device>;

/// Takes a tile's elements in its last sweep. These are the defaults. A consumer must also have its
/// `workload`, and `consume(tile, cursor, tile states, its offset in a tile's state, sweep)`, which every
/// thread calls. That calls `sweep(add)` once, which calls `add(slot, element)` for each of the thread's
/// elements.
struct consumer_base {
  using columns = type_list<>;  // the types of the outputs that it lines up in shared memory
  static constexpr purpose needs = purpose::read;
  static constexpr unsigned carry_words = 0;
  static constexpr std::size_t own_slot_bytes = 0;  // of shared memory
  static constexpr bool striped = false;            // neighbouring lanes take neighbouring slots
  static constexpr bool loops = false;              // a block takes many tiles, between open() and close()
  static constexpr bool last_tile_only = false;     // only the thread with the last slot has anything to take

  /// Whether start() must run even if there are no slots.
  static bool reports() { return false; }
  static std::size_t dynamic_bytes() { return 0; }

  /// Given the number of slots, returns how many to process. `leads` is true in one thread of the launch.
  WEFT_DEVICE_INLINE static std::size_t start(std::size_t extent, bool /*leads*/) { return extent; }
  WEFT_DEVICE_INLINE static void open() {}
  WEFT_DEVICE_INLINE static void close() {}
};

/// The host's part in taking a resolved View through a Sink. Into is the type of the target of .into(), or
/// void. A specialisation has:
///
///   (engine, sink, into)          a constructor, which makes the cell of the result
///   consumer(engine, most, part)  the consumer for one launch over a view of at most `most` elements
///   result(engine)                what finish() takes
///
/// With a kernel of its own, it has `launch(engine, view, part)` in place of a consumer.
template <class Sink, class View, class Into>
class gpu_loop;

struct gpu_loop_base {
  static constexpr bool own_kernel = false;

  /// The view with any stages that the consumer needs after it.
  template <class View>
  static View steps(const View& view) {
    return view;
  }
  /// After a chunk's launch: whether the later chunks are needless.
  template <class Engine>
  static bool is_over(const Engine& /*engine*/) {
    return false;
  }
};

}  // namespace weft::inline WEFT_ABI::detail
