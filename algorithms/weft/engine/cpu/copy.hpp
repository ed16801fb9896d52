// How the CPU's threads write a view. A tile learns its position only when all earlier ones have read their
// input, which it may overwrite. Each thread has its own copy of the output, since a view may have state.
#pragma once

#include <vector>

#include <weft/backend/cpu/vector_scan.hpp>
#include <weft/engine/cpu/runs.hpp>
#include <weft/views/iota.hpp>
#include <weft/views/scan.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The view is a scan that engine/cpu/scan.hpp writes.
template <class View, bool Tree>
inline constexpr bool scans_runs = false;
template <class V, lightweight A, class Op, scan_kind Kind>
inline constexpr bool scans_runs<carry_view<V, scan_stage<A, Op, Kind>>, false> =
    !V::traits.tapped && (!V::traits.dense || simd::scans<Op, A>);

/// Writes `count` slots of a dense view's tile, from `first` on, to `position`.
template <class View, class Tile, class Out>
WEFT_INLINE_HOST inline void put_slots([[maybe_unused]] const View& view, const Tile& tile, std::size_t first,
                                       std::size_t count, const Out& out, std::size_t position) {
  using value = typename View::value_type;
  if constexpr (instance_of<View, iota_view> && sizeof(value) == 4) {
    auto next = static_cast<std::uint32_t>(view[tile.first + first]);  // GCC would count in 64-bit lanes
    for (std::size_t i = 0; i < count; ++i)
      detail::assign_at<value>(out, position + i, static_cast<value>(next++));
  } else {
    WEFT_UNROLL_HOST(2)
    for (std::size_t i = 0; i < count; ++i)
      tile.push(first + i,
                [&](auto&& x) { detail::assign_at<value>(out, position + i, std::forward<decltype(x)>(x)); });
  }
}

/// It is not inlined, since GCC would expand a memset whose size it can bound, which is slower.
template <class T>
[[gnu::noinline]] WEFT_VECTORISED void fill_array(T* to, std::size_t count, T x) {
  constexpr std::uint64_t zeros = 0;
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): memset would lose the sign of -0.0
  if (std::memcmp(&x, &zeros, sizeof(x)) == 0) {
    std::memset(to, 0, count * sizeof(x));
  } else {
    WEFT_UNROLL_HOST(2)
    for (std::size_t i = 0; i < count; ++i) to[i] = x;
  }
}

/// Writes a dense view, each of whose elements has its place.
template <class Value, class Out, class View, bool Tree>
  requires(View::traits.dense && !scans_runs<View, Tree>)
class cpu_loop<copy_sink<Value, Out, true>, View, Tree> : public cpu_loop_base {
  using sink_type = copy_sink<Value, Out, true>;
  using element = typename Out::value_type;
  static constexpr bool repeats =
      std::same_as<View, repeat_view<element>> && is_span<Out> && std::is_arithmetic_v<element>;

 public:
  /// A few elements go by one plain fill, or by one memmove, and so may overlap their output.
  template <class Engine>
  static std::optional<written> shortcut(const Engine& /*engine*/, const View& view, const sink_type& sink) {
    const std::size_t count = view.extent();
    const bool few = count <= tuning::cpu_builtin_serial_limit;
    if constexpr (copies_bytes<View, Out>) {
      if (few) std::memmove(sink.out.data(), view.data(), count * sizeof(element));
      if (few || view.data() == sink.out.data()) return sink.result(on_host{}, {count});
    } else if constexpr (repeats && bytewise<element> && sizeof(element) <= 8) {
      if (few)
        return detail::fill_array(sink.out.data(), count, view.at(on_host{}, 0)),
               sink.result(on_host{}, {count});
    }
    return std::nullopt;
  }

  static cpu_team team(const View& view, const sink_type& /*sink*/) {
    return {view.extent(), tiling_of<Tree, View>()};
  }

  cpu_loop(const cpu_team& /*team*/, const View& view, const sink_type& sink) : view_(view), sink_(sink) {}

  WEFT_INLINE_HOST auto worker() const {
    return [&view = view_, out = sink_.out](const auto& tile) WEFT_INLINE_HOST { put_tile(view, tile, out); };
  }

  template <class Engine>
  [[nodiscard]] written result(const Engine& /*engine*/) const {
    return sink_.result(on_host{}, {view_.extent()});
  }

 private:
  template <class Tile>
  WEFT_INLINE_HOST static void put_tile(const View& view, const Tile& tile, const Out& out) {
    if constexpr (copies_bytes<View, Out>) {
      detail::put_run(out, tile.first, view.data() + tile.first, tile.size);
    } else if constexpr (is_span<Out> && lightweight<element> &&
                         (std::same_as<element, Value> ||
                          (std::is_arithmetic_v<element> && std::is_arithmetic_v<Value>))) {
      detail::put_generated<element>(out, tile.first, tile.size,
                                     [&](element* to, std::size_t done, std::size_t count) WEFT_INLINE_HOST {
                                       detail::put_slots(view, tile, done, count, Out(to, count), 0);
                                     });
    } else {
      detail::put_slots(view, tile, 0, tile.size, out, tile.first);
    }
  }

  const View& view_;
  const sink_type& sink_;
};

/// Writes a filtered view, or the two sides of a partition. A tile gathers the elements for each output, and
/// then looks back for their positions. Lightweight ones are gathered without a branch, which pays on one
/// thread too.
template <class Sink, class View, bool Tree>
  requires(requires(Sink sink) { sink.outputs(); } &&
           (std::tuple_size_v<typename Sink::carry> > 1 || !View::traits.dense) && !scans_runs<View, Tree>)
class cpu_loop<Sink, View, Tree> : public cpu_loop_base {
  using value = typename Sink::value_type;
  using counts = typename Sink::carry;
  static constexpr std::size_t sides = std::tuple_size_v<counts>;
  static constexpr bool packs = lightweight<value> && !View::traits.tapped;
  using buffer = std::conditional_t<packs, collector<value, sides>, std::array<std::vector<value>, sides>>;

 public:
  static constexpr bool needs_threads = !packs;

  static cpu_team team(const View& view, const Sink& /*sink*/) {
    return {view.extent(), tiling_of<Tree, View>(true)};
  }

  cpu_loop(const cpu_team& team, const View& view, const Sink& sink)
      : sink_(sink), states_(team), buffers_(team, [&] { return new_buffer(team, view); }) {}

  WEFT_INLINE_HOST auto worker() {
    return [this, outs = owned_t<decltype(sink_.outputs())>(sink_.outputs()), kept = buffers_.take(),
            places = cpu_look_back(states_)](const auto& tile) WEFT_INLINE_MUTABLE {
      for (std::size_t first = 0; first == 0 || (packs && first < tile.size);
           first += tuning::cpu_tile_most) {
        const counts sizes = gather(kept, tile, first);
        const counts at = places.place(tile.id, sizes);
        with_indices<sides>([&](auto... side) {
          (put(kept, side, weft::get<side.value>(outs), at[side], sizes[side]), ...);
          if (tile.last) total_ = {(at[side] + sizes[side])...};
        });
      }
    };
  }

  template <class Engine>
  [[nodiscard]] auto result(const Engine& /*engine*/) const {
    return sink_.result(on_host{}, total_);
  }

 private:
  static buffer new_buffer([[maybe_unused]] const cpu_team& team, [[maybe_unused]] const View& view) {
    if constexpr (packs) {
      return buffer(View::traits, view.extent());
    } else {
      buffer fresh;
      for (auto& side : fresh) side.reserve(team.slots_of(0) + most_flushed);
      return fresh;
    }
  }

  template <class Tile>
  WEFT_INLINE_HOST static counts gather(buffer& kept, const Tile& tile, [[maybe_unused]] std::size_t first) {
    if constexpr (packs) {
      return kept.template take<Sink>(tile, first);
    } else {
      for (auto& side : kept) side.clear();
      tile.push_all([&](auto&& x) {
        Sink::route(std::forward<decltype(x)>(x),
                    [&](unsigned side, auto&& y) { kept[side].emplace_back(std::forward<decltype(y)>(y)); });
      });
      return with_indices<sides>([&](auto... side) { return counts{kept[side].size()...}; });
    }
  }

  template <class Out>
  static void put(buffer& kept, std::size_t side, const Out& out, std::size_t position, std::size_t count) {
    if constexpr (packs) {
      detail::put_run(out, position, kept.data(side), count);
    } else {
      for (std::size_t i = 0, fit = detail::fitting(out, position, count); i < fit; ++i)
        detail::assign_at<value>(out, position + i, value(std::move(kept[side][i])));
    }
  }

  const Sink& sink_;
  cpu_tile_states<counts> states_;
  thread_buffers<buffer> buffers_;
  counts total_{};
};

}  // namespace weft::inline WEFT_ABI::detail
