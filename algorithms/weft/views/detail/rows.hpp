// Groups of one length are rows. An engine can give each row to a thread or a team of threads, which needs no
// tags and no look-back, and reads the row once whatever the steps are.
#pragma once

#include <weft/pipeline/callables.hpp>
#include <weft/views/detail/shortcut.hpp>
#include <weft/views/detail/steps.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Element j of row r is at `r * pitch + j * step`. Only the last row may be shorter.
struct row_grid {
  std::size_t count, width, pitch, step = 1, last_width = width;

  /// Rows that follow one another, and hold `size` elements in all.
  static WEFT_ANYWHERE row_grid filled_by(std::size_t size, std::size_t width) {
    return {ceil_div(size, width), width, width, 1, size == 0 ? width : (size - 1) % width + 1};
  }

  [[nodiscard]] WEFT_ANYWHERE std::size_t size() const {
    return count == 0 ? 0 : (count - 1) * width + last_width;
  }
  [[nodiscard]] WEFT_ANYWHERE std::size_t width_of(std::size_t row) const {
    return row + 1 < count ? width : row < count ? last_width : 0;
  }
  [[nodiscard]] WEFT_ANYWHERE bool is_contiguous() const { return step == 1 && pitch == width; }

  /// The rows that hold the first `most` elements of each of these.
  [[nodiscard]] WEFT_ANYWHERE row_grid first_of_each(std::size_t most) const {
    return {count, min(width, most), min(width, most), 1, min(last_width, most)};
  }
};

/// What a row_job writes for a row: its elements.
struct row_elements {};

/// Or `after(their total)`. The seed holds the init, if there is one.
template <class A, class Op, class After = std::identity>
struct row_total {
  using carry = typename accumulator<A, Op>::carry;
  using value_type = std::conditional_t<std::same_as<After, std::identity>, A, owned_t<result_t<After, A>>>;

  using function_type = projected_call<Op, After>;

  accumulator<A, Op> sum;
  carry seed;
  box<After> after{After()};

  template <class Site>
  WEFT_ANYWHERE value_type result(Site site, const carry& total) const {
    return detail::invoke(site, *after, A(*sum.join(site, seed, total)));
  }

  template <class Site>
  WEFT_ANYWHERE value_type of_row(Site site, const carry& total, std::size_t /*row*/) const {
    return result(site, total);
  }

  template <class F>
  auto then(const F& f) const {
    using both = decltype(detail::projected(f, *after));
    return row_total<A, Op, both>{sum, seed, box<both>(detail::projected(f, *after))};
  }
};

template <class A, class Op, class... Init>
WEFT_ANYWHERE row_total<A, Op> total_of_row(Op op, Init... init) {
  return {accumulator<A, Op>(std::move(op)),
          {accumulator<A, Op>::holding(detail::convert<A>(std::move(init)))...}};
}

template <class F>
struct transform_step {
  box<F> f;

  template <class V>
  WEFT_ANYWHERE transform_view<V, F> operator()(const V& view) const {
    return {view, *f};
  }
};

/// The steps leave the host knowing how many elements each row yields, or need no carry.
template <class Pipeline, class Ending>
concept suits_rows =
    !kinds_in<Pipeline>.tests || (kinds_in<Pipeline>.are_local() && !std::same_as<Ending, row_elements>);

/// Applies the steps to each row of the source: see shortcut.hpp.
template <class V, class Steps, class Ending>
struct row_job {
  using pipeline_type = pipeline_of_t<typename V::value_type, Steps>;
  static constexpr bool joins = std::same_as<Ending, row_elements>;

  V source;
  row_grid grid;
  box<Steps> steps;
  box<Ending> ending;
  std::size_t most = unknown_extent;  // of a row's elements that the steps keep

  /// A team groups its operands by the shape of the launch, which a deterministic call may not depend on.
  static constexpr bool grouping_matters = [] {
    if constexpr (!joins) {
      if (decltype(Ending::sum)::grouping_matters) return true;
    }
    return pipeline_type::traits.grouping_matters;
  }();

  template <class Engine>
  static constexpr bool serves = [] {
    if constexpr ((Engine::deterministic && grouping_matters) || !indexes<Engine, V>) {
      return false;
    } else {
      return Engine::template row_loop<row_job>::fits;
    }
  }();
  template <class Engine>
  static constexpr bool always = Engine::template row_loop<row_job>::always;

  [[nodiscard]] WEFT_ANYWHERE row_grid output_grid() const { return grid.first_of_each(most); }
  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const { return joins ? output_grid().size() : grid.count; }

  template <class Engine, class Out>
  bool write(const Engine& engine, const Out& out) const {
    return Engine::template row_loop<row_job>::write(engine, *this, out);
  }

  template <class F>
  auto then(const F& f) const {
    if constexpr (joins) {
      using both = both_steps<Steps, transform_step<F>>;
      return row_job<V, both, Ending>{source, grid, box(both{{}, *steps, {box<F>(f)}}), ending};
    } else {
      return row_job<V, Steps, decltype((*ending).then(f))>{source, grid, steps, box((*ending).then(f))};
    }
  }

  /// A row is read before it is written, so its results may replace it.
  template <class F>
  void touch(const element_access& at, F& f) const {
    if (joins && grid.is_contiguous() && most >= grid.width) {
      if constexpr (V::traits.indexable) source.touch(at.whole(), f);
    } else {
      detail::touch_anywhere(source, f);
    }
  }
};

}  // namespace weft::inline WEFT_ABI::detail
