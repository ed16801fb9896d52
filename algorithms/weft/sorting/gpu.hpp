// Chooses how the GPU sorts a resolved view.
#pragma once

#include <weft/sorting/merge/sort.hpp>
#include <weft/sorting/radix/sort.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The projection of the record at a position.
template <class Data, class Proj>
struct key_at_position : composite {
  Data data;
  Proj proj;

  template <class Site>
  WEFT_ANYWHERE decltype(auto) operator()(Site site, std::uint32_t i) {
    if constexpr (std::is_reference_v<typename Data::reference> || instance_of<Proj, key_of_pair>) {
      return detail::invoke(site, proj, data.at(site, i));
    } else {
      auto&& record = data.at(site, i);
      return owned_t<result_t<Proj, decltype(record)&>>(detail::invoke(site, proj, record));
    }
  }
};

/// Copies `from[positions[i]]` to `to[i]`, or `from[i]` if `positions` is null.
template <class From, class To>
struct record_mover : composite {
  From from;
  To to;
  const std::uint32_t* positions;

  WEFT_DEVICE_INLINE void operator()(on_device /*site*/, std::size_t i) const {
    detail::put_record(to, i, detail::record_at(from, positions != nullptr ? positions[i] : i));
  }
};

/// The spare buffer is at `spare_address`, or is allocated if that is 0.
template <bool Stable, class Engine, class Data, class Comp, class Proj, class Parts>
void sort_on_gpu(Engine& engine, const Data& data, const ordering<Comp, Proj>& order, const Parts& parts,
                 bounds wanted, std::uintptr_t spare_address = 0) {
  require_device_callable<ordering<Comp, Proj>>();
  workspace& work = engine.work();
  if constexpr (sizeof(typename Data::value_type) > tuning::sort_record_bytes) {
    if (data.extent() >> 32U != 0) workspace::refuse("records of more than 88 bytes must be fewer than 2^32");
    spare_address = detail::allocate_spare(work, data);
    const device_span<std::uint32_t> positions(work.scratch<std::uint32_t>(data.extent()), data.extent());
    const auto all = detail::as_long_as(iota_view<std::size_t>(0, data.extent()), data);
    engine.write(all, positions);
    using key = key_at_position<Data, Proj>;
    detail::sort_on_gpu<Stable>(engine, detail::as_long_as(positions, data),
                                ordering<Comp, key>(order.comparator(), {{}, data, order.projection()}),
                                parts, wanted, spare_address);
    auto spare = sort_buffers<Data>::of(work, data, spare_address).spare;
    engine.visit(all, record_mover<Data, decltype(spare)>{{}, data, spare, positions.data()});
    engine.visit(all, record_mover<decltype(spare), Data>{{}, spare, data, nullptr});
  } else if constexpr (radix_coder<typename Data::value_type, Comp, Proj, Stable>::exists &&
                       !std::same_as<Parts, adjacent_runs>) {
    const auto [records, coder] = detail::canonical_sort<Stable>(data, order);
    radix_sorter(work, records, coder, parts, wanted, spare_address).run();
  } else {
    detail::sort_by_merging(work, data, order, parts, spare_address);
  }
}

}  // namespace weft::inline WEFT_ABI::detail
