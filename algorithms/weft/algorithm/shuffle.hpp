// shuffle and shuffle_copy. The permutation depends only on the seed and the size, so every policy and
// machine gives the same one. It is not fit for cryptography.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/detail/permutation.hpp>
#include <weft/engine/moving.hpp>
#include <weft/views/detail/lookup.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

struct make_shuffled {
  shuffle_seed seed;

  template <class Table>
  auto operator()(const Table& table) const {
    return detail::tabulated(table.extent(), random_permutation(table.extent(), seed), table);
  }
};

/// Writes `table` permuted to `out`, on the CPU. Both views must be resolved, and have the same size.
template <class Engine, class Table, class Out>
void write_shuffled(const Engine& engine, const Table& table, const Out& out, shuffle_seed seed) {
  const random_permutation permutation(table.extent(), seed);
  cpu_team team(table.extent(), tiling::any,
                on_threads<Engine, Table, Out> ? tuning::cpu_tile_least : unknown_extent);
  engine.in_tiles(team, [&](std::size_t /*tile*/, std::size_t first, std::size_t last) {
    const tuple own(table, out);
    std::size_t images[random_permutation::batch];
    for (std::size_t count = 0; first < last; first += count) {
      count = min(last - first, std::size(images));
      permutation.images_from(first, count, images);
      for (std::size_t i = 0; i < count; ++i)
        detail::assign_at<typename Table::value_type>(weft::get<1>(own), first + i,
                                                      weft::get<0>(own)[images[i]]);
    }
  });
}

/// Returns the number written.
template <class Policy, class View, class Out>
auto copy_shuffled(const Policy& policy, const View& view, const Out& out, shuffle_seed seed) {
  constexpr const char* call = "shuffle_copy";
  require_writable<Out, typename View::value_type>();
  detail::require_apart_from_all(call, out.slice(0, detail::room_used(view, out).count), view);
  if constexpr (own_policy<Policy>::where != processor::gpu && sliceable<View>) {
    return detail::run_change(call, policy, view.extent() == 0, view.extent(), [&](auto& engine) {
      require_room(call, view.extent(), out.extent());
      detail::write_shuffled(engine, engine.resolve(view), engine.resolve(out.slice(0, view.extent())), seed);
    });
  } else {
    return detail::run_copy<false>(call, policy, detail::over_indexed(make_shuffled{seed}, view), out);
  }
}

}  // namespace detail

/// One pass, whose output may not overlap the input. Returns the part of `out` written.
template <execution_policy Policy, source In, output_for<In> Out>
auto shuffle_copy(const Policy& policy, In&& in, Out&& out, detail::shuffle_seed seed) {
  return detail::part_from<detail::view_t<In>>(
      detail::start_of<Out>(out), detail::copy_shuffled(policy, views::all(in), views::all(out), seed));
}

template <execution_policy Policy, iterator In, iterator Out>
auto shuffle_copy(const Policy& policy, In first, In last, Out out, detail::shuffle_seed seed) {
  const auto in = detail::view_between("shuffle_copy", first, last);
  return detail::end_from<decltype(in)>(
      out, detail::copy_shuffled(policy, in, detail::view_at(out, detail::unknown_extent), seed));
}

/// Shuffles in two passes, through scratch as large as the range, and returns the whole range.
template <execution_policy Policy, detail::rearrangeable R>
auto shuffle(const Policy& policy, R&& range, detail::shuffle_seed seed) {
  const auto view = views::all(range);
  const auto change = [&]<class Engine>(Engine& engine) {
    const auto data = engine.resolve(view, detail::intent::update);
    if constexpr (Engine::on_gpu) {
      engine.write(detail::make_shuffled{seed}(engine.stored(data)), data);
    } else {
      detail::move_buffer<detail::value_t<R>> aside(data.extent());
      engine.write(detail::moving_from(data), aside.in());
      detail::write_shuffled(engine, aside.out(), data, seed);
    }
  };
  return detail::part_from<detail::view_t<R>>(
      detail::start_of<R>(range),
      detail::run_change("shuffle", policy, view.extent() < 2, view.extent(), change));
}

template <execution_policy Policy, detail::rearrangeable_at It>
auto shuffle(const Policy& policy, It first, It last, detail::shuffle_seed seed) {
  return detail::only_if_deferred<Policy>(
      weft::shuffle(policy, detail::range_between("shuffle", first, last), seed));
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
