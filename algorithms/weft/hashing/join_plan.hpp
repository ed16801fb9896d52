// The view of a join. Where an element has at most one match, it is rebuilt as a transform and a filter,
// which fuse with the steps around them. Otherwise it is rebuilt as an expansion, so that threads share out
// the matches evenly.
#pragma once

#include <weft/hashing/index.hpp>
#include <weft/views/expand.hpp>

namespace weft::inline WEFT_ABI::detail {

enum class join_kind { inner, left, semi, anti };

/// Gives the first position of an element's key, or -1.
template <class Index, class Proj>
struct first_position_of : composite {
  Index index;
  Proj proj;

  template <class Site, class X>
  WEFT_ANYWHERE std::ptrdiff_t operator()(Site site, X& x) {
    return index.find(site, detail::invoke(site, proj, x));
  }
};

template <class Find, class Wanted>
struct has_match : composite {
  static constexpr bool probes = true;

  Find find;

  template <class Site, class X>
  WEFT_ANYWHERE bool operator()(Site site, X&& x) {
    return (find(site, x) >= 0) == Wanted::value;
  }
};

/// Maps an element of V to (element, its first match).
template <class V, class Find>
struct with_first_match : composite {
  static constexpr bool may_be_costly = true;
  static constexpr bool probes = true;  // so its tiles are shaped to hide the latency

  Find find;

  template <class Site, class X>
  WEFT_ANYWHERE tuple<typename V::value_type, std::ptrdiff_t> operator()(Site site, X&& x) {
    const std::ptrdiff_t position = find(site, x);
    return {typename V::value_type(std::forward<X>(x)), position};
  }
};

struct is_matched {
  template <class Pair>
  WEFT_ANYWHERE bool operator()(const Pair& x) const {
    return weft::get<1>(x) >= 0;
  }
};

/// The number of pairs that an (element, first match) stands for.
struct match_count {
  const bounds* runs;
  std::size_t if_unmatched;

  template <class Pair>
  WEFT_ANYWHERE std::size_t operator()(const Pair& x) const {
    const std::ptrdiff_t first = weft::get<1>(x);
    return first < 0 ? if_unmatched : runs == nullptr ? 1 : runs[first].size();
  }
};

/// Maps ((element, first match), k) to (element, match k).
template <class V>
struct kth_match : composite {
  const bounds* runs;
  const std::size_t* positions;

  template <class Site, class Ranked>
  WEFT_ANYWHERE tuple<typename V::value_type, std::ptrdiff_t> operator()(Site /*site*/,
                                                                         const Ranked& x) const {
    const std::ptrdiff_t first = weft::get<1>(weft::get<0>(x));
    const std::size_t k = weft::get<1>(x);
    return {weft::get<0>(weft::get<0>(x)),
            k == 0 ? first : static_cast<std::ptrdiff_t>(positions[runs[first].first + k])};
  }
};

/// Fused: no element has several matches that matter. See engine/fusing.hpp.
template <join_kind Kind, class V, class Find,
          bool Fused = Kind == join_kind::semi || Kind == join_kind::anti>
class join_plan : public view_interface<join_plan<Kind, V, Find, Fused>> {
  static constexpr bool selects = Kind == join_kind::semi || Kind == join_kind::anti;

 public:
  using value_type =
      std::conditional_t<selects, typename V::value_type, tuple<typename V::value_type, std::ptrdiff_t>>;
  using reference = std::conditional_t<selects, typename V::reference, value_type>;
  using columns = type_list<>;
  using function_type = Find;
  static constexpr bool is_fused = Fused;
  static constexpr view_traits traits = [] {
    view_traits t = planned_traits<V>(false);
    t.stores = V::traits.stores || !Fused;
    t.planned = V::traits.planned || !Fused;
    return t;
  }();

  WEFT_ANYWHERE join_plan(V base, Find find) : base_(std::move(base)), find_(std::move(find)) {}

  [[nodiscard]] WEFT_ANYWHERE const V& inner() const { return base_; }
  [[nodiscard]] WEFT_ANYWHERE std::size_t extent() const {
    return can_fuse() || base_.extent() == 0 ? most_elements(base_) : unknown_extent;
  }

  [[nodiscard]] WEFT_ANYWHERE bool can_fuse() const { return Fused || (*find_).index.runs == nullptr; }
  template <class Input>
  [[nodiscard]] join_plan<Kind, Input, Find, true> fused(const Input& input) const {
    return {input, *find_};
  }
  template <class Input>
  [[nodiscard]] join_plan<Kind, Input, Find, Fused> with_input(const Input& input) const {
    return {input, *find_};
  }

  template <class Map>
  auto rebuild(Map& map) const {
    const auto& index = (*find_).index;
    decltype(index.table.keys)::template require_runnable<std::remove_cvref_t<decltype(map.engine())>>();
    detail::require_index_within_reach(map.engine(), index.made_in, index.table.slots);
    if constexpr (selects) {
      return map(views::filter(base_, has_match<Find, constant<Kind == join_kind::semi>>{{}, *find_}));
    } else {
      const auto pairs = views::transform(base_, with_first_match<V, Find>{{}, *find_});
      if constexpr (!Fused) {
        const auto ranked = make_expand{}(pairs, match_count{index.runs, Kind == join_kind::left ? 1U : 0U});
        return map(views::transform(ranked, kth_match<V>{{}, index.runs, index.positions}));
      } else if constexpr (Kind == join_kind::inner) {
        return map(views::filter(pairs, is_matched{}));
      } else {
        return map(pairs);
      }
    }
  }

  /// An expansion has stored its elements before anything is written.
  template <class F>
  void touch(const element_access& at, F& f) const {
    if (can_fuse()) base_.touch(at.whole(), f);
  }

 private:
  V base_;
  box<Find> find_;
};

}  // namespace weft::inline WEFT_ABI::detail
