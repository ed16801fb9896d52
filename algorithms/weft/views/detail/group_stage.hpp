// Segmented reduce and scan as a stage. Its input is (breaks, element), where `breaks` is a head flag: the
// previous group ends before that element.
#pragma once

#include <weft/pipeline/carry.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The carry of a run of elements: the total since its last head flag.
template <class A, class Op>
struct open_group {
  static constexpr unsigned seen = 1, broke = 2;

  // It starts empty without `{}`. With them, nvcc 13.0 reads it from a global through an invalid cast.
  typename accumulator<A, Op>::carry total;
  unsigned flags = 0;

  template <class Site>
  WEFT_ANYWHERE open_group then(Site site, const accumulator<A, Op>& sum, const open_group& next) const {
    if ((next.flags & broke) != 0) return next;
    return {sum.join(site, total, next.total), flags | next.flags};
  }
};

enum class group_yield {
  totals,     // one for each group
  inclusive,  // one for each element, as a scan
  exclusive,
};

/// If Delimited, a flagged element is a delimiter and belongs to no group. Init is A, if there is an init.
template <class A, class Op, group_yield Yield, bool Delimited, class... Init>
class group_stage : public stage_base<group_stage<A, Op, Yield, Delimited, Init...>> {
  static_assert(!Delimited || Yield == group_yield::totals);

 public:
  using carry = open_group<A, Op>;
  using function_type = Op;
  template <class X>
  using value_type = A;
  template <class R>
  using reference = A;
  static constexpr bool grouping_matters = accumulator<A, Op>::grouping_matters;
  static constexpr bool selects = Yield == group_yield::totals;
  static constexpr bool flushes = selects;
  static constexpr int surplus = selects && Delimited ? 1 : 0;

  WEFT_ANYWHERE explicit group_stage(Op op, Init... init)
      : sum_(std::move(op)), init_(tuple<Init...>(std::move(init)...)) {}

  [[nodiscard]] const tuple<Init...>& init() const { return *init_; }

  static WEFT_ANYWHERE carry seed() { return {}; }
  static WEFT_ANYWHERE bool ignores_prefix(const carry& group) { return (group.flags & carry::broke) != 0; }
  template <class Site>
  WEFT_ANYWHERE carry join(Site site, const carry& a, const carry& b) const {
    return a.then(site, sum_, b);
  }

  template <class Site, class Marked>
  WEFT_ANYWHERE void absorb(Site site, carry& group, const Marked& x) const {
    const bool breaks = static_cast<bool>(weft::get<0>(x));
    if (breaks) detail::overwrite(group.total, {});
    group.flags |= breaks ? carry::seen | carry::broke : carry::seen;
    if (!Delimited || !breaks) sum_.absorb(site, group.total, weft::get<1>(x));
  }

  template <class Sweep, class Marked, class Extend, class Next>
  WEFT_ANYWHERE void emit(Sweep s, const carry& group, const Marked& x, Extend extend, Next& next) const {
    const bool breaks = static_cast<bool>(weft::get<0>(x));
    if constexpr (Yield == group_yield::totals) {
      if (breaks) next(total_of(s, group));
      extend(x);
    } else if constexpr (Yield == group_yield::inclusive) {
      extend(x);
      next(total_of(s, group));
    } else {
      A before = breaks ? weft::get<0>(*init_) : total_of(s, group);
      extend(x);
      next(std::move(before));
    }
  }

  template <class Sweep, class Source, class Next>
  WEFT_ANYWHERE void flush(Sweep s, const carry& group, const Source& /*source*/, Next& next) const {
    if (group.flags != 0) next(total_of(s, group));
  }

 private:
  template <class Sweep>
  WEFT_ANYWHERE A total_of(Sweep /*s*/, const carry& group) const {
    if constexpr (sizeof...(Init) == 0) {
      return *group.total;
    } else {
      return sum_.after(typename Sweep::site{}, weft::get<0>(*init_), group.total);
    }
  }

  accumulator<A, Op> sum_;
  box<tuple<Init...>> init_;
};

template <class A, group_yield Yield, bool Delimited = false, class Marked, class Op, class... Init>
WEFT_ANYWHERE auto per_group_in(const Marked& marked, Op op, Init... init) {
  require_total<A, owned_t<std::tuple_element_t<1, typename Marked::value_type>>, Init...>();
  using stage = group_stage<A, Op, Yield, Delimited, std::conditional_t<true, A, Init>...>;
  return stage::over(marked, stage(std::move(op), detail::convert<A>(std::move(init))...));
}

}  // namespace weft::inline WEFT_ABI::detail
