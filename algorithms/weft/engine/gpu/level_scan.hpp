// Gives every thread the prefixes of one level's carries. Each carry looks back on a warp of its own, so a
// count need not wait for a wide total to be joined, nor a segment's total look past the nearest head flag.
#pragma once

#include <weft/engine/gpu/block_scan.hpp>
#include <weft/engine/gpu/look_back.hpp>

namespace weft::inline WEFT_ABI::detail {

template <int Level, std::size_t Index>
struct carry_tag {};

template <class Tag, class Block, class Carrier>
WEFT_DEVICE_INLINE auto start_scan(Block b, const Carrier* carrier) {
  using prefix = block_prefix<typename Carrier::carry, Block, Tag>;
  if constexpr (Carrier::stage_type::keeps_latest) {
    return prefix(b, carrier->stage().ignores_prefix(carrier->total()), carrier->total());
  } else {
    return prefix(b, carrier->total(), joiner<typename Carrier::stage_type>{&carrier->stage()});
  }
}

/// The first barrier comes between the whole tile's loads and the first state that it publishes, so a later
/// tile, which writes only after it has read that state, never overwrites input that is still to be loaded.
template <int Level, class Block, class States, class... Carrier>
WEFT_DEVICE_INLINE void scan_level(Block b, const States& states, unsigned offset, std::size_t tile,
                                   const tuple<Carrier*...>& carriers) {
  with_indices<sizeof...(Carrier)>([&](auto... i) {
    const tuple<block_prefix<typename Carrier::carry, Block, carry_tag<Level, i.value>>...> scans{
        detail::start_scan<carry_tag<Level, i.value>>(b, weft::get<i.value>(carriers))...};
    b.sync();
    const auto look_back_for = [&]<class Stage>(int index, const auto& scan, const Stage& stage) {
      const joiner<Stage> join{&stage};
      if (b.warp().id() == index % warps_in<Block> && b.warp().thread_id() < tuning::look_back_window) {
        scan.across_warps(b.template warp<tuning::look_back_window>(), join, [&](auto w, const auto& own) {
          return detail::look_back(w, states, offset, tile, stage.seed(), own, join,
                                   stage.ignores_prefix(own));
        });
      }
      offset += state_words<typename Stage::carry>;
    };
    (look_back_for(static_cast<int>(i.value), weft::get<i.value>(scans),
                   weft::get<i.value>(carriers)->stage()),
     ...);
    b.sync();
    const auto settle = [&]<class Own>(Own* carrier, const auto& scan) {
      const auto before = scan.before(b, joiner<typename Own::stage_type>{&carrier->stage()});
      carrier->settle(before, before);
    };
    (settle(weft::get<i.value>(carriers), weft::get<i.value>(scans)), ...);
  });
}

}  // namespace weft::inline WEFT_ABI::detail
