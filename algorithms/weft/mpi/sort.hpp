// Sorts across ranks. Each rank sorts its own part. Together they find the exact boundaries that give every
// rank as many records as it had. They then exchange the pieces, and each sorts what it received.
//
// Records are ordered by key, then rank, then position, so a boundary can fall among equal keys.
#pragma once

#include <weft/mpi/noted.hpp>
#include <weft/views/gather.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class T>
struct pivot {
  T record;
  std::size_t rank, position;
};

/// Counts this rank's sorted records up to and including a pivot.
template <class Order>
struct count_through {
  Order order;
  std::size_t rank;

  template <class Site, class T, class Table>
  WEFT_ANYWHERE std::uint64_t operator()(Site site, pivot<T> p, const Table& sorted) const {
    if (p.rank == rank) return p.position + 1;
    return detail::bisect(std::size_t{0}, sorted.extent(), [&](std::size_t i) {
      T& own = sorted.at(site, i);
      return rank < p.rank ? !detail::sorts_before(site, order, p.record, own)
                           : detail::sorts_before(site, order, own, p.record);
    });
  }
};

/// Searches for all the boundaries at once. On each rank, boundary b lies between low_[b] and high_[b]. A
/// round draws pivots from those intervals, counts the records of all ranks up to each pivot, and narrows
/// each interval to the nearest pivot on either side.
template <class Call, class Sorted, class Order>
class boundary_search {
  using record = typename Sorted::value_type;
  using numbers = std::vector<std::uint64_t>;
  static constexpr std::size_t draws = tuning::exchange_pivots;

 public:
  boundary_search(Call& call, const Sorted& sorted, Order order)
      : call_(call),
        sorted_(sorted),
        order_(std::move(order)),
        boundaries_(call.ranks.size() - 1),
        low_(boundaries_),
        high_(boundaries_, sorted.extent()),
        pivots_(call.template host_room<pivot<record>>(boundaries_ * draws)),
        drawn_(call.template host_room<record>(boundaries_ * draws)) {
    for (const auto& size : call.ranks.gather(sorted.extent()))
      wanted_.push_back(size.value + (wanted_.empty() ? 0 : wanted_.back()));
  }

  /// The part of this rank's records that each rank is to get.
  std::vector<bounds> parts() {
    bool open = draw();
    compare_orders();
    for (; open; open = draw()) narrow();
    low_.push_back(sorted_.extent());
    if (!std::is_sorted(low_.begin(), low_.end())) {
      throw_invalid(call_.name,
                    "the comparator contradicts itself, so the ranks cannot agree on an order. For NaNs, "
                    "use weft::nans_last");
    }
    std::vector<bounds> found;
    for (const std::size_t boundary : low_)
      found.push_back({found.empty() ? 0 : found.back().last, boundary});
    return found;
  }

 private:
  // Draws pivots and shares them with every rank. Returns false if all boundaries have been found.
  bool draw() {
    numbers sums = low_;
    for (std::size_t b = 0; b < boundaries_; ++b) sums.push_back(high_[b] - low_[b]);
    const numbers before = call_.ranks.sums_before(std::span(sums).subspan(boundaries_));
    call_.ranks.sum(std::span(sums));
    open_.clear();
    numbers positions;
    numbers places;
    for (std::size_t b = 0; b < boundaries_; ++b) {
      if (sums[b] == wanted_[b]) continue;
      for (std::size_t d = 0; d < draws; ++d) {
        const std::uint64_t own =
            stratified_position(d, sums[boundaries_ + b]) - before[b];  // wraps if an earlier rank has it
        if (own >= high_[b] - low_[b]) continue;
        positions.push_back(low_[b] + own);
        places.push_back(open_.size() * draws + d);
      }
      open_.push_back(b);
    }
    if (open_.empty()) return false;

    const auto bytes = std::as_writable_bytes(std::span(pivots_.data(), open_.size() * draws));
    std::fill(bytes.begin(), bytes.end(), std::byte{0});
    detail::run_copy<false>(call_.name, call_.local, views::gather(sorted_, positions), drawn_);
    for (std::size_t k = 0; k < places.size(); ++k)
      detail::construct_at(&pivots_[places[k]], pivot<record>{drawn_[k], call_.ranks.rank(), positions[k]});
    call_.ranks.overlay(bytes);
    return true;
  }

  // All ranks have the same pivots, so a rank that orders them differently has a different comparator.
  void compare_orders() {
    const std::size_t count = open_.size() * draws;
    for (std::size_t k = 0; k < count; ++k) detail::construct_at(&drawn_[k], pivots_[k].record);
    detail::note_order(call_, drawn_.slice(0, count), order_);
  }

  // A random position in the given one of `draws` equal shares of `size`. Every rank draws the same sequence.
  std::uint64_t stratified_position(std::size_t share, std::uint64_t size) {
    random_ = random_ * 0x5851'F42D'4C95'7F2DU + 1;
    return (share * size + (random_ >> 16U) % size) / draws;
  }

  void narrow() {
    numbers own(open_.size() * draws);
    const count_through<Order> count{order_, call_.ranks.rank()};
    detail::run_copy<false>(call_.name, call_.local,
                            detail::look_up(pivots_.slice(0, own.size()), count, sorted_),
                            detail::view_at(own.data(), own.size()));
    for (std::size_t k = 0; k < own.size(); ++k)
      own[k] = std::clamp(own[k], low_[open_[k / draws]], high_[open_[k / draws]]);
    numbers all = own;
    call_.ranks.sum(std::span(all));

    for (std::size_t i = 0; i < open_.size(); ++i) {
      const std::size_t b = open_[i];
      std::uint64_t below = 0;
      std::uint64_t above = UINT64_MAX;
      for (std::size_t k = i * draws; k < (i + 1) * draws; ++k) {
        if (all[k] <= wanted_[b] && all[k] > below) {
          below = all[k];
          low_[b] = own[k];
        } else if (all[k] > wanted_[b] && all[k] < above) {
          above = all[k];
          high_[b] = own[k] - (pivots_[k].rank == call_.ranks.rank() ? 1 : 0);
        }
      }
      high_[b] = max(high_[b], low_[b]);
    }
  }

  Call& call_;
  Sorted sorted_;
  Order order_;
  std::size_t boundaries_;
  numbers wanted_;  // how many records, over all ranks, belong before each boundary
  numbers low_, high_;
  std::vector<std::size_t> open_;  // the boundaries not yet found
  span_view<pivot<record>, space::host> pivots_;
  span_view<record, space::host> drawn_;
  std::uint64_t random_ = 1;
};

/// Returns the records that this rank holds after the global sort, in temporary memory. `view` is unchanged.
template <bool Stable, class Call, class View, class Order>
auto sorted_share(Call& call, const View& view, const Order& order) {
  static_assert(sliceable<View>, "weft: get() a deferred range before sorting it across ranks");
  const auto own = call.template room<typename View::value_type>(view.extent());
  detail::run_copy<false>(call.name, call.local, view, own);
  detail::run_sort<Stable, false>(call.name, call.local, own, order);
  if (call.ranks.size() == 1) return own;
  const auto share = call.exchange(own, boundary_search(call, own, order).parts());
  detail::run_sort<Stable, false>(call.name, call.local, share, order);
  return share;
}

}  // namespace weft::inline WEFT_ABI::detail
