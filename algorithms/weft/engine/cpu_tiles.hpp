// Takes a pipeline through the CPU's threads: each takes the next cache-sized tile, sweeps it once a level,
// and hands that level's carry on to the next tile.
#pragma once

#include <atomic>
#include <exception>
#include <mutex>
#include <thread>

#include <weft/engine/direct_tile.hpp>
#include <weft/engine/tuning.hpp>
#include <weft/views/prefix_tree.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A value that the tiles have in turn.
template <class T>
struct alignas(64) baton {
  std::atomic<std::size_t> turn{0};
  T value{};
};

class cpu_tiles {
 public:
  cpu_tiles(std::size_t extent, std::size_t slots) : extent_(extent), slots_(slots) {}

  /// The tiles of a deterministic pass are blocks of its tree.
  static std::size_t slots_for(std::size_t extent, bool by_tree) {
    const std::size_t share = round_up(extent / (4 * static_cast<std::size_t>(cpu_threads())), 64);
    return by_tree ? tuning::cpu_tile_least
                   : std::clamp(share, tuning::cpu_tile_least, tuning::cpu_tile_most);
  }

  [[nodiscard]] std::size_t count() const { return ceil_div(extent_, slots_); }
  [[nodiscard]] bool worth_threads() const { return count() > 1 && cpu_threads() > 1; }

  /// Once every earlier tile has, calls `use(the baton's value)`, and returns what that does.
  template <class T, class Use>
  auto in_turn(baton<T>& b, std::size_t tile, Use use) const {
    for (int spins = 0; b.turn.load(std::memory_order_acquire) != tile; ++spins) {
      if (failed_ < tile) throw abandoned{};
      if (spins > 1000) std::this_thread::yield();
    }
    auto result = use(b.value);
    b.turn.store(tile + 1, std::memory_order_release);
    return result;
  }

  /// Calls `sink(tile, elements)` for each tile, on each thread's own copy of `sink`. `elements(f)` calls
  /// `f(slot, element)` for the tile's elements in order. The earliest tile's exception is thrown here.
  template <purpose Purpose, bool Tree, class View, class Sink>
  void run(const View& view, const Sink& sink) {
    auto batons = batons_for<View, Tree>(std::make_integer_sequence<int, View::traits.depth>{});
    on_cpu_threads(static_cast<int>(lesser(count(), static_cast<std::size_t>(cpu_threads()))), [&] {
      std::size_t tile = 0;
      try {
        // Local copies, which the compiler can tell that no store reaches.
        const View own_view = view;  // NOLINT(performance-unnecessary-copy-initialization)
        Sink own_sink = sink;
        for (tile = next_++; tile < lesser(count(), failed_); tile = next_++) {
          run_tile<Purpose, Tree>(own_view, own_sink, batons, tile);
        }
      } catch (...) {
        const std::scoped_lock lock(failure_);
        if (tile < failed_) error_ = std::current_exception();
        failed_ = lesser(tile, failed_);
      }
    });
    if (error_) std::rethrow_exception(error_);
  }

 private:
  struct abandoned {};

  template <class Carry, bool Tree>
  using handed = std::conditional_t<Tree, prefix_tree<Carry, 63>, Carry>;

  template <class View, bool Tree, int... Level>
  static std::tuple<baton<handed<carry_t<View, Level>, Tree>>...> batons_for(
      std::integer_sequence<int, Level...> /*levels*/) {
    return {};
  }

  // Joins a tile's carry to those of the earlier tiles, and returns the prefixes before and through it.
  template <class Links, class Carry>
  static std::pair<Carry, Carry> extend(Carry& prefix, std::size_t id, const Links& links, const Carry& own) {
    std::pair<Carry, Carry> found{id == 0 ? links.seed() : prefix, {}};
    detail::overwrite(prefix, links(found.first, own));
    return found;
  }
  template <class Links, class Carry>
  static std::pair<Carry, Carry> extend(prefix_tree<Carry, 63>& tree, std::size_t id, const Links& links,
                                        const Carry& own) {
    if (id == 0) tree.begin(links.seed());
    const Carry before = tree.prefix();
    tree.add(id, own, links);
    tree.advance(id, links);
    return {before, tree.prefix()};
  }

  template <purpose Purpose, bool Tree, class View, class Sink, class Batons>
  void run_tile(const View& view, Sink& sink, Batons& batons, std::size_t id) const {
    using tile_type = direct_tile<View::traits.depth == 0 ? 0 : tuning::cpu_tile_most,
                                  Tree ? static_cast<int>(std::bit_width(tuning::cpu_tile_least)) : 0>;
    tile_type tile{id * slots_};
    const std::size_t slots = lesser(slots_, extent_ - tile.first());
    cursor_t<View, tile_type> cursor(view, tile);
    each_level<View>([&](auto level) {
      constexpr sweep<on_host, level.value, purpose::carry> summing;
      cursor.begin(summing);
      for (std::size_t i = 0; i < slots; ++i) cursor.probe(summing, i);
      const auto links = chain_at<level.value, on_host>(cursor);
      const auto own = links.total();
      const auto [before, after] = in_turn(std::get<level.value>(batons), id,
                                           [&](auto& earlier) { return extend(earlier, id, links, own); });
      links.settle(before, after);
    });
    sink(id, [&](auto f) {
      constexpr sweep<on_host, View::traits.depth, Purpose> last;
      cursor.begin(last);
      for (std::size_t i = 0; i < slots; ++i) {
        cursor.push(last, i, [&](auto&& x) { f(tile.first() + i, std::forward<decltype(x)>(x)); });
      }
      if constexpr (View::traits.flushes) {
        if (id + 1 == count())
          cursor.push(last, past_end{}, [&](auto&& x) { f(extent_, std::forward<decltype(x)>(x)); });
      }
    });
  }

  std::size_t extent_;
  std::size_t slots_;
  std::atomic<std::size_t> next_{0};
  std::atomic<std::size_t> failed_{SIZE_MAX};  // the earliest tile that has thrown
  std::mutex failure_;
  std::exception_ptr error_;
};

}  // namespace weft::inline WEFT_ABI::detail
