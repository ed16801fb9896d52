// Takes a pipeline through the CPU's threads: each takes the next cache-sized tile, sweeps it once a level,
// and hands that level's carry on to the next tile.
#pragma once

#include <atomic>
#include <exception>
#include <thread>

#include <weft/engine/direct_tile.hpp>
#include <weft/engine/tuning.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A value that the tiles have in turn.
template <class T>
struct alignas(64) baton {
  std::atomic<std::size_t> turn{0};
  T value{};
};

class cpu_tiles {
 public:
  explicit cpu_tiles(std::size_t extent)
      : extent_(extent),
        slots_(std::clamp(round_up(extent / (4 * static_cast<std::size_t>(cpu_threads())), 64),
                          tuning::cpu_tile_least, tuning::cpu_tile_most)) {}

  [[nodiscard]] std::size_t count() const { return ceil_div(extent_, slots_); }
  [[nodiscard]] bool worth_threads() const { return count() > 1 && cpu_threads() > 1; }

  /// Once every earlier tile has, replaces the baton's value by `next(value)`. Returns the value it had.
  template <class T, class Next>
  T hand_on(baton<T>& b, std::size_t tile, Next next) const {
    for (int spins = 0; b.turn.load(std::memory_order_acquire) != tile; ++spins) {
      if (failed_) throw abandoned{};
      if (spins > 1000) std::this_thread::yield();
    }
    T before = b.value;
    detail::overwrite(b.value, next(std::as_const(before)));
    b.turn.store(tile + 1, std::memory_order_release);
    return before;
  }

  /// Calls `sink(tile, elements)` for each tile, on each thread's own copy of `sink`. `elements(f)` calls
  /// `f(slot, element)` for the tile's elements in order. The first exception is thrown here.
  template <purpose Purpose, class View, class Sink>
  void run(const View& view, const Sink& sink) {
    auto batons = batons_for<View>(std::make_integer_sequence<int, View::traits.depth>{});
    on_cpu_threads(static_cast<int>(lesser(count(), static_cast<std::size_t>(cpu_threads()))), [&] {
      try {
        // Local copies, which the compiler can tell that no store reaches.
        const View own_view = view;  // NOLINT(performance-unnecessary-copy-initialization)
        Sink own_sink = sink;
        for (std::size_t tile = next_++; tile < count() && !failed_; tile = next_++) {
          run_tile<Purpose>(own_view, own_sink, batons, tile);
        }
      } catch (...) {
        if (!failed_.exchange(true)) error_ = std::current_exception();
      }
    });
    if (error_) std::rethrow_exception(error_);
  }

 private:
  struct abandoned {};

  template <class View, int... Level>
  static std::tuple<baton<carry_t<View, Level>>...> batons_for(
      std::integer_sequence<int, Level...> /*levels*/) {
    return {};
  }

  template <purpose Purpose, class View, class Sink, class Batons>
  void run_tile(const View& view, Sink& sink, Batons& batons, std::size_t id) const {
    using tile_type = direct_tile<View::traits.depth == 0 ? 0 : tuning::cpu_tile_most>;
    tile_type tile{id * slots_};
    const std::size_t slots = lesser(slots_, extent_ - tile.first());
    cursor_t<View, tile_type> cursor(view, tile);
    each_level<View>([&](auto level) {
      constexpr sweep<on_host, level.value, purpose::carry> summing;
      cursor.begin(summing);
      for (std::size_t i = 0; i < slots; ++i) cursor.probe(summing, i);
      const auto links = chain_at<level.value, on_host>(cursor);
      const auto own = links.total();
      const auto before = hand_on(std::get<level.value>(batons), id, [&](const auto& earlier) {
        return links(id == 0 ? links.seed() : earlier, own);
      });
      links.settle(id == 0 ? links.seed() : before);
    });
    sink(id, [&](auto f) {
      constexpr sweep<on_host, View::traits.depth, Purpose> last;
      cursor.begin(last);
      for (std::size_t i = 0; i < slots; ++i) {
        cursor.push(last, i, [&](auto&& x) { f(tile.first() + i, std::forward<decltype(x)>(x)); });
      }
    });
  }

  std::size_t extent_;
  std::size_t slots_;
  std::atomic<std::size_t> next_{0};
  std::atomic<bool> failed_{false};
  std::exception_ptr error_;
};

}  // namespace weft::inline WEFT_ABI::detail
