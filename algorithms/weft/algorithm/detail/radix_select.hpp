// Finds the elements at a few ranks of a sort by radix, without sorting. Each rank has a bracket of codes
// that holds its element. A histogram narrows all the brackets at once, and the host reads it. When few
// elements lie in any bracket they are stored, and in the end sorted.
#pragma once

#include <array>
#include <numeric>
#include <vector>

#include <weft/algorithm/histogram.hpp>
#include <weft/sorting/run.hpp>
#include <weft/views/filter.hpp>

namespace weft::inline WEFT_ABI::detail {

inline constexpr std::size_t most_selected = 8;

/// Waits for the elements of a short view.
template <class Engine, class View, class T = typename View::value_type>
std::vector<T> read_back(const Engine& engine, const View& view) {
  if constexpr (Engine::on_gpu) {
    T* pinned = engine.work().template pinned<T>(view.extent());
    engine.write(view, device_span<T>(pinned, view.extent()));
    engine.wait();
    return {pinned, pinned + view.extent()};
  } else {
    std::vector<T> elements;
    engine.store(view, elements);
    return elements;
  }
}

/// The codes from `low` to `low + width`, in bins of 2^shift.
template <class Code>
struct code_bracket {
  Code low, width;
  int shift = 0;

  WEFT_ANYWHERE bool holds(Code code) const { return code - low <= width; }
  WEFT_ANYWHERE std::uint32_t bin_of(Code code) const {
    return static_cast<std::uint32_t>((code - low) >> shift);
  }

  [[nodiscard]] code_bracket in_bins(std::uint32_t bins) const {
    return {low, width, static_cast<int>(std::bit_width(width / bins))};
  }
  [[nodiscard]] code_bracket bin(std::uint32_t k) const {
    const Code skipped = Code{k} << shift;
    return {low + skipped, min(low_bits<Code>(shift), width - skipped)};
  }
};

inline constexpr std::uint32_t selection_bins = 8192, bins_of_bracket = selection_bins / most_selected;

/// An element's bin in the first round, which has one bracket, a bin for all below it and one for all above.
template <class Coder>
struct first_bin : composite {
  Coder coder;
  code_bracket<typename Coder::code> bracket;

  template <class Site, class X>
  WEFT_ANYWHERE std::uint32_t operator()(Site site, X x) const {
    const auto code = coder(site, x);
    const std::uint32_t outside = code < bracket.low ? 0 : selection_bins - 1;
    return bracket.holds(code) ? 1 + bracket.bin_of(code) : outside;
  }
};

/// The same in a later round, where each bracket has its share of the bins. Of equal brackets the last is
/// used.
template <class Coder>
struct later_bin : composite {
  Coder coder;
  std::array<code_bracket<typename Coder::code>, most_selected> brackets;

  template <class Site, class X>
  WEFT_ANYWHERE std::uint32_t operator()(Site site, X x) const {
    const auto code = coder(site, x);
    std::uint32_t bin = selection_bins;
    WEFT_UNROLL
    for (std::uint32_t k = 0; k < most_selected; ++k) {
      const std::uint32_t own = k * bins_of_bracket + brackets[k].bin_of(code);
      bin = brackets[k].holds(code) ? own : bin;
    }
    return bin;
  }
};

template <class Coder, std::size_t Count>
struct in_brackets : composite {
  Coder coder;
  std::array<code_bracket<typename Coder::code>, Count> brackets;

  template <class Site, class X>
  WEFT_ANYWHERE bool operator()(Site site, X x) const {
    const auto code = coder(site, x);
    bool inside = false;
    WEFT_UNROLL
    for (const auto& bracket : brackets) inside |= bracket.holds(code);
    return inside;
  }
};

template <class Coder>
struct sampled_code {
  Coder coder;
  std::size_t stride;

  template <class Site, class Table>
  WEFT_ANYWHERE typename Coder::code operator()(Site site, std::size_t k, const Table& table) const {
    typename Table::value_type x(table.at(site, sampled_position(k, stride)));
    return coder(site, x);
  }
};

struct at_listed {
  std::array<std::size_t, most_selected> positions;

  template <class Site, class Table>
  WEFT_ANYWHERE typename Table::value_type operator()(Site site, std::size_t k, const Table& table) const {
    return table.at(site, positions[k]);
  }
};

/// Maps (position, element) to that position for each bracket that holds the element, and 0 for the others.
template <class Coder>
struct position_in_brackets : composite {
  Coder coder;
  std::array<code_bracket<typename Coder::code>, most_selected> brackets;

  template <class Site, class Numbered>
  WEFT_ANYWHERE at_listed operator()(Site site, const Numbered& x) const {
    owned_t<decltype(weft::get<1>(x))> element = weft::get<1>(x);
    const auto code = coder(site, element);
    at_listed found{};
    WEFT_UNROLL
    for (std::size_t k = 0; k < most_selected; ++k)
      found.positions[k] = brackets[k].holds(code) ? static_cast<std::size_t>(weft::get<0>(x)) : 0;
    return found;
  }
};

struct latest_positions {
  WEFT_ANYWHERE at_listed operator()(at_listed a, const at_listed& b) const {
    WEFT_UNROLL
    for (std::size_t k = 0; k < most_selected; ++k) a.positions[k] = max(a.positions[k], b.positions[k]);
    return a;
  }
};

template <class Engine, class Coder>
class radix_selection {
  using code = typename Coder::code;

 public:
  /// There are at least one and at most most_selected `ranks`.
  radix_selection(const Engine& engine, Coder coder, const std::vector<std::size_t>& ranks)
      : engine_(engine), coder_(std::move(coder)), count_(ranks.size()) {
    for (std::size_t k = 0; k < most_selected; ++k) ranks_[k] = ranks[min(k, count_ - 1)];
  }

  /// Returns the elements at the ranks in scratch. `in` is resolved, can be indexed, and is long.
  template <class In>
  auto from(const In& in) {
    constexpr std::size_t samples = 1024;
    const auto sample = detail::read_back(
        engine_, detail::tabulated(samples, sampled_code<Coder>{coder_, in.extent() / samples}, in));
    const auto [least, most] = std::minmax_element(sample.begin(), sample.end());
    bracket_ranks(in, code_bracket<code>{*least, *most - *least}.in_bins(selection_bins - 2));
    if (!narrow_to(in, in.extent() / tuning::quantile_stored_share)) return among_equals(in);
    const auto few = candidates_in(in);
    if (few.extent() <= tuning::quantile_sorted_size) return by_sorting(few);
    return narrow_to(few, tuning::quantile_sorted_size) ? by_sorting(candidates_in(few)) : among_equals(few);
  }

 private:
  // The last of the brackets that equal bracket k.
  [[nodiscard]] std::size_t twin_of(std::size_t k) const {
    std::size_t last = most_selected - 1;
    while (brackets_[last].low != brackets_[k].low) --last;
    return last;
  }

  // The elements in the brackets that pass the test.
  template <class Test>
  [[nodiscard]] std::size_t elements_in(const Test& test) const {
    std::size_t total = 0;
    for (std::size_t k = 0; k < most_selected; ++k)
      total += twin_of(k) == k && test(brackets_[k]) ? sizes_[k] : 0;
    return total;
  }

  // Returns false if more than `most` elements remain although each bracket has one code.
  template <class View>
  bool narrow_to(const View& view, std::size_t most) {
    while (elements_in(keep_all{}) > most) {
      if (elements_in([](const auto& bracket) { return bracket.width != 0; }) == 0) return false;
      narrow(view);
    }
    return true;
  }

  // For each bin, the elements in it and in those before it.
  template <class View, class BinOf>
  [[nodiscard]] std::vector<std::uint64_t> histogram_of(const View& view, const BinOf& bin_of) const {
    const auto room = engine_.room_for(selection_bins, std::uint64_t{0});
    const even_binning<BinOf> bins{selection_bins, bin_of};
    engine_.run(view, detail::counts_sink(engine_, engine_.name(), room, bins, view.extent()));
    auto counts = detail::read_back(engine_, room);
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    return counts;
  }

  // Returns which of the `bins` from `first` on has rank k, and makes the rank one within that bin.
  std::uint32_t enter_bin(std::size_t k, const std::vector<std::uint64_t>& through, std::size_t first,
                          std::uint32_t bins) {
    const auto before = [&](std::size_t bin) { return first + bin == 0 ? 0 : through[first + bin - 1]; };
    const std::uint64_t rank = before(0) + ranks_[k];
    const std::uint32_t bin =
        detail::bisect(0U, bins - 1, [&](std::uint32_t b) { return through[first + b] <= rank; });
    ranks_[k] = rank - before(bin);
    sizes_[k] = through[first + bin] - before(bin);
    return bin;
  }

  template <class View>
  void bracket_ranks(const View& view, const code_bracket<code>& sampled) {
    const auto counts = histogram_of(view, first_bin<Coder>{{}, coder_, sampled});
    const code above = sampled.low + sampled.width + 1;
    for (std::size_t k = 0; k < most_selected; ++k) {
      const std::uint32_t bin = enter_bin(k, counts, 0, selection_bins);
      brackets_[k] = bin == 0                    ? code_bracket<code>{0, sampled.low - 1}
                     : bin == selection_bins - 1 ? code_bracket<code>{above, ~code{0} - above}
                                                 : sampled.bin(bin - 1);
    }
  }

  template <class View>
  void narrow(const View& view) {
    for (auto& bracket : brackets_) bracket = bracket.in_bins(bins_of_bracket);
    const auto counts = histogram_of(view, later_bin<Coder>{{}, coder_, brackets_});
    for (std::size_t k = 0; k < most_selected; ++k) {  // in this order, a bracket's twin is still unchanged
      brackets_[k] = brackets_[k].bin(enter_bin(k, counts, twin_of(k) * bins_of_bracket, bins_of_bracket));
    }
  }

  template <class View>
  auto candidates_in(const View& view) const {
    const auto kept = views::filter(view, in_brackets<Coder, most_selected>{{}, coder_, brackets_});
    if constexpr (Engine::on_gpu) {  // with the size known, there is no wait and no room to spare
      const std::size_t size = elements_in(keep_all{});
      const device_span<typename View::value_type> room(
          engine_.work().template scratch<typename View::value_type>(size), size);
      engine_.write(kept, room);
      return room;
    } else {
      return detail::sortable_copy(engine_, kept);
    }
  }

  template <class Stored>
  auto by_sorting(const Stored& candidates) const {
    detail::sort_resolved<true>(engine_, candidates, coder_.order);
    at_listed wanted{ranks_};
    for (std::size_t k = 0; k < most_selected; ++k)
      wanted.positions[k] += elements_in([&](const auto& bracket) { return bracket.low < brackets_[k].low; });
    return detail::sortable_copy(engine_, detail::tabulated(count_, wanted, candidates));
  }

  // Any element with a bracket's code will do, unless the call is deterministic and so stands for a stable
  // sort.
  template <class View>
  auto among_equals(const View& view) const {
    if constexpr (Engine::deterministic) {
      const auto found = detail::sortable_copy(engine_, detail::tabulated(count_, at_listed{}, view));
      for (std::size_t k = 0; k < count_; ++k) {
        const auto equal = views::filter(view, in_brackets<Coder, 1>{{}, coder_, {brackets_[k]}});
        engine_.write(views::take(views::drop(equal, ranks_[k]), 1), found.slice(k, 1));
      }
      return found;
    } else {
      const auto positions =
          views::transform(make_enumerate{}(view), position_in_brackets<Coder>{{}, coder_, brackets_});
      const at_listed last =
          engine_.collect(engine_.run(positions, fold_sink<at_listed, latest_positions>({}, {})), no_target);
      return detail::sortable_copy(engine_, detail::tabulated(count_, last, view));
    }
  }

  const Engine& engine_;
  Coder coder_;
  std::size_t count_;
  std::array<code_bracket<code>, most_selected> brackets_{};
  std::array<std::size_t, most_selected> ranks_{}, sizes_{};  // within each bracket, and of it
};

}  // namespace weft::inline WEFT_ABI::detail
