// How the GPU takes a fork through several sinks, each by its own consumer.
#pragma once

#include <weft/engine/gpu/consumer.hpp>
#include <weft/sinks/several.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class... Consumer>
struct several_consumer : consumer_base {
  using columns = decltype((type_list<>{} + ... + typename Consumer::columns{}));
  static constexpr purpose needs = (Consumer::needs | ...);
  static constexpr auto workload =
      (needs | purpose::compact) == needs ? tuning::workload::forking : tuning::workload::visiting;
  static constexpr bool loops = (Consumer::loops || ...);

  static_assert(((Consumer::carry_words == 0) && ...), "a reduction joins a fork as a total_stage");

  tuple<Consumer...> consumers;

  [[nodiscard]] bool reports() const {
    return across([](const auto&... own) { return (own.reports() || ...); });
  }
  [[nodiscard]] std::size_t dynamic_bytes() const {
    return across([](const auto&... own) { return std::max({own.dynamic_bytes()...}); });
  }

  WEFT_DEVICE_INLINE std::size_t start(std::size_t extent, bool leads) const {
    return across([&](const auto&... own) { (own.start(extent, leads), ...); }), extent;
  }
  WEFT_DEVICE_INLINE void open() const {
    across([](const auto&... own) { (own.open(), ...); });
  }
  WEFT_DEVICE_INLINE void close() const {
    across([](const auto&... own) { (own.close(), ...); });
  }

  /// Each consumer's sweep calls the next consumer, and the last one's sweeps the tile for them all.
  template <class Tile, class Cursor, class States, class Sweep, class... Add>
  WEFT_DEVICE_INLINE void consume(const Tile& tile, Cursor& cursor, const States& states, unsigned offset,
                                  const Sweep& sweep, const Add&... add) const {
    constexpr std::size_t next = sizeof...(Add);
    if constexpr (next == sizeof...(Consumer)) {
      const tuple<const Add&...> adds(add...);
      sweep(detail::short_named([&]<std::size_t I, class X>(auto slot, const for_sink<I, X>& element) {
        weft::get<I>(adds)(slot, static_cast<X&&>(element.x));
      }));
    } else {
      const auto& own = weft::get<next>(consumers);
      const auto own_sweep = detail::short_named([&](const auto& own_add) {
        this->consume(tile.after(typename std::remove_cvref_t<decltype(own)>::columns{}), cursor, states,
                      offset, sweep, add..., own_add);
      });
      own.consume(tile, cursor.template branch<next>(), states, offset, own_sweep);
    }
  }

 private:
  template <class F>
  WEFT_ANYWHERE auto across(const F& f) const {
    return with_indices<sizeof...(Consumer)>([&](auto... i) { return f(weft::get<i.value>(consumers)...); });
  }
};

template <class... Sink, class V, std::uint32_t Late, class... Branch, class Into>
class gpu_loop<several_sink<Sink...>, fork_view<V, Late, Branch...>, Into> : public gpu_loop_base {
  template <std::size_t... I>
  static auto loops_for(std::index_sequence<I...>)
      -> std::tuple<gpu_loop<Sink, Branch, std::conditional_t<I == 0, Into, void>>...>;
  using loops = decltype(loops_for(std::index_sequence_for<Sink...>{}));

 public:
  template <class Engine>
  gpu_loop(const Engine& engine, const several_sink<Sink...>& several, Into* into)
      : loops_(with_indices<sizeof...(Sink)>([&](auto... i) {
          return loops{std::tuple_element_t<i.value, loops>(engine, std::get<i.value>(several.sinks),
                                                            target_for<i.value>(into))...};
        })) {
    (Engine::template require_callable<typename Sink::function_type>(), ...);
  }

  static auto steps(const fork_view<V, Late, Branch...>& view) {
    return view.over(view.inner(), [](auto i, const auto& branch) {
      return std::tuple_element_t<i.value, loops>::steps(branch);
    });
  }

  template <class Engine, class Part>
  auto consumer(const Engine& engine, std::size_t most, Part& part) {
    std::size_t shared_bytes = 0;
    const auto consumer_of = [&](auto& loop) {
      if constexpr (requires { loop.consumer(engine, most, part, sizeof...(Sink)); }) {
        auto own = loop.consumer(engine, most, part, sizeof...(Sink));
        own.table.start = static_cast<unsigned>(shared_bytes);
        shared_bytes = own.dynamic_bytes();
        return own;
      } else {
        return loop.consumer(engine, most, part);
      }
    };
    return std::apply(
        [&](auto&... loop) {
          return several_consumer<decltype(consumer_of(loop))...>{{}, {consumer_of(loop)...}};
        },
        loops_);
  }

  template <class Engine>
  [[nodiscard]] auto result(const Engine& engine) const {
    return std::apply([&](const auto&... loop) { return detail::results_of(loop.result(engine)...); },
                      loops_);
  }

 private:
  loops loops_;
};

}  // namespace weft::inline WEFT_ABI::detail
