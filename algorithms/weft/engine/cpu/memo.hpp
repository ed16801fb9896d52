// The CPU's memo of a transform: an array on the thread's stack, with a result for each slot of a tile.
#pragma once

#include <weft/engine/cpu/tuning.hpp>
#include <weft/engine/memo.hpp>
#include <weft/pipeline/direct_tile.hpp>
#include <weft/support/short_named.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Step>
inline constexpr std::size_t result_bytes =
    sizeof(typename Step::value_type);  // NOLINT(bugprone-sizeof-expression)

/// Whether a step gets a memo, in a pass that has Depth levels of carries.
template <int Depth>
struct wants_cpu_memo {
  template <class Step>
  static constexpr bool holds() {
    return memoisable<Step> && Step::traits.depth < Depth &&
           result_bytes<Step> <= tuning::cpu_lightweight_bytes;
  }
};

template <class... Step>
constexpr std::size_t bytes_of_results(type_list<Step...> /*memos*/) {
  return (result_bytes<Step> + ... + 0);
}

/// A Tile that has room for the memos of these steps.
template <class Tile, class Memos>
struct memo_tile : Tile {
  using memos = Memos;
  static constexpr std::size_t room_bytes = detail::bytes_of_results(Memos{}) * tuning::cpu_tile_most;

  std::byte* room = nullptr;
};

template <class Step, class Tile>
class cpu_memo_cursor : public own_cursor<Step, Tile>::type {
  using plain = typename own_cursor<Step, Tile>::type;
  using R = typename Step::value_type;
  static constexpr int level = Step::traits.depth;

 public:
  cpu_memo_cursor(const Step& view, Tile& tile)
      : plain(view, tile), results_(reinterpret_cast<R*>(tile.room)) {
    tile.room += result_bytes<Step> * tuning::cpu_tile_most;
  }

  /// Level 0 is swept twice if a later filter lists its slots.
  template <class Sweep>
  void begin(Sweep s) {
    plain::begin(s);
    sweeps_ += Sweep::level == level ? 1 : 0;
  }

  template <class Sweep, class Slot, class Next>
  void push(Sweep s, Slot slot, Next&& next) {
    if constexpr (std::same_as<Slot, past_end>) {
      plain::push(s, slot, next);
    } else if (Sweep::level == level && sweeps_ == 1) {
      const auto keep = [&](const R& result) { next(R(*detail::construct_at(results_ + slot, result))); };
      plain::push(s, slot, detail::short_named(keep));
    } else if constexpr (Step::traits.leaf) {
      next(R(results_[slot]));
    } else {
      const auto recall = [&](const auto& /*x*/) { next(R(results_[slot])); };
      cursor_t<source_of<Step>, Tile>::push(s, slot, detail::short_named(recall));
    }
  }

  template <class Sweep, class Slot>
  void probe(Sweep s, Slot slot) {
    if constexpr (Sweep::level == level) {
      push(s, slot, ignore{});
    } else {
      plain::probe(s, slot);
    }
  }

 private:
  R* results_;
  int sweeps_ = 0;
};

template <class Step, class Tile, class Memos>
  requires is_listed<Step, Memos>
struct cursor_of<Step, memo_tile<Tile, Memos>> {
  using type = cpu_memo_cursor<Step, memo_tile<Tile, Memos>>;
};

}  // namespace weft::inline WEFT_ABI::detail
