// Finds the elements at a few ranks of a sort by radix, without sorting. Each rank has a bracket of codes that
// holds its element. A histogram narrows all the brackets at once, and the host reads it. When few elements lie
// in any bracket they are stored, and in the end sorted.
#pragma once

#include <array>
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
  WEFT_ANYWHERE std::uint32_t bin_of(Code code) const { return static_cast<std::uint32_t>((code - low) >> shift); }

  [[nodiscard]] code_bracket in_bins(std::uint32_t bins) const {
    return {low, width, static_cast<int>(std::bit_width(width / bins))};
  }
  [[nodiscard]] code_bracket bin(std::uint32_t k) const {
    const Code skipped = Code{k} << shift;
    return {low + skipped, min(low_bits<Code>(shift), width - skipped)};
  }
};

/// Maps an element to its bin. The first round has one bracket, with a bin for all below it and one for all
/// above. In a later round each bracket has its share of the bins, and of equal brackets the last is used.
template <class Coder>
struct bracket_bin : composite {
  static constexpr std::uint32_t bins = 8192, share = bins / most_selected;

  Coder coder;
  std::array<code_bracket<typename Coder::code>, most_selected> brackets;
  bool is_first;

  template <class Site, class X>
  WEFT_ANYWHERE std::uint32_t operator()(Site site, X x) const {
    const auto code = coder(site, x);
    if (is_first) return brackets[0].holds(code) ? 1 + brackets[0].bin_of(code) : code < brackets[0].low ? 0 : bins - 1;
    std::uint32_t bin = bins;
    WEFT_UNROLL
    for (std::uint32_t k = 0; k < most_selected; ++k) bin = brackets[k].holds(code) ? k * share + brackets[k].bin_of(code) : bin;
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

template <class Engine, class Coder>
class radix_selection {
  using code = typename Coder::code;
  using binning = bracket_bin<Coder>;

 public:
  /// There are at least one and at most most_selected `ranks`.
  radix_selection(const Engine& engine, const Coder& coder, const std::vector<std::size_t>& ranks)
      : engine_(engine), coder_(coder), count_(ranks.size()) {
    for (std::size_t k = 0; k < most_selected; ++k) ranks_[k] = ranks[min(k, count_ - 1)];
  }

  /// Returns the elements at the ranks in scratch. `in` is resolved, can be indexed, and is long.
  template <class In>
  auto from(const In& in) {
    constexpr std::size_t samples = 1024;
    const auto sample = detail::read_back(engine_, detail::tabulated(samples, sampled_code<Coder>{coder_, in.extent() / samples}, in));
    const auto [least, most] = std::minmax_element(sample.begin(), sample.end());
    brackets_.fill({*least, *most - *least});
    narrow(in, true);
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
    for (std::size_t k = 0; k < most_selected; ++k) total += twin_of(k) == k && test(brackets_[k]) ? sizes_[k] : 0;
    return total;
  }

  // Returns false if more than `most` elements remain although each bracket has one code.
  template <class View>
  bool narrow_to(const View& view, std::size_t most) {
    while (elements_in(keep_all{}) > most) {
      if (elements_in([](const auto& bracket) { return bracket.width != 0; }) == 0) return false;
      narrow(view, false);
    }
    return true;
  }

  template <class View>
  void narrow(const View& view, bool is_first) {
    for (auto& bracket : brackets_) bracket = bracket.in_bins(is_first ? binning::bins - 2 : binning::share);
    const auto room = engine_.room_for(binning::bins, std::uint64_t{0});
    const even_binning<binning> bins{binning::bins, {{}, coder_, brackets_, is_first}};
    engine_.run(view, detail::counts_sink(engine_, engine_.name(), room, bins, view.extent()));
    const auto counts = detail::read_back(engine_, room);

    auto narrowed = brackets_;
    for (std::size_t k = 0; k < most_selected; ++k) {
      const std::uint64_t* own = counts.data() + (is_first ? 0 : twin_of(k) * binning::share);
      std::uint32_t bin = 0;
      for (; bin + 1 < (is_first ? binning::bins : binning::share) && ranks_[k] >= own[bin]; ++bin) ranks_[k] -= own[bin];
      sizes_[k] = own[bin];
      const auto& whole = brackets_[k];
      const code above = whole.low + whole.width + 1;
      narrowed[k] = !is_first                  ? whole.bin(bin)
                    : bin == 0                 ? code_bracket<code>{0, whole.low - 1}
                    : bin == binning::bins - 1 ? code_bracket<code>{above, ~code{0} - above}
                                               : whole.bin(bin - 1);
    }
    brackets_ = narrowed;
  }

  template <class View>
  auto candidates_in(const View& view) const {
    const auto kept = views::filter(view, in_brackets<Coder, most_selected>{{}, coder_, brackets_});
    if constexpr (Engine::on_gpu) {  // with the size known, there is no wait and no room to spare
      const std::size_t size = elements_in(keep_all{});
      const device_span<typename View::value_type> room(engine_.work().template scratch<typename View::value_type>(size), size);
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

  // Any element with a bracket's code will do, unless the call is deterministic and so stands for a stable sort.
  template <class View>
  auto among_equals(const View& view) const {
    const auto found = detail::sortable_copy(engine_, detail::tabulated(count_, at_listed{}, view));
    for (std::size_t k = 0; k < count_; ++k) {
      const auto equal = views::filter(view, in_brackets<Coder, 1>{{}, coder_, {brackets_[k]}});
      engine_.write(views::take(views::drop(equal, Engine::deterministic ? ranks_[k] : 0), 1), found.slice(k, 1));
    }
    return found;
  }

  const Engine& engine_;
  Coder coder_;
  std::size_t count_;
  std::array<code_bracket<code>, most_selected> brackets_{};
  std::array<std::size_t, most_selected> ranks_{}, sizes_{};  // within each bracket, and of it
};

}  // namespace weft::inline WEFT_ABI::detail
