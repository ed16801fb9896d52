// A comparator and a projection as one order, and the radix codes for that order where it has them.
#pragma once

#include <weft/sorting/keys/comparators.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Comp can compare a Key with an Other, either way round.
template <class Comp, class Key, class Other = Key>
concept orders = predicate<Comp, Key, Other> && predicate<Comp, Other, Key>;

/// `comp(b, a)`
template <class Comp>
struct flipped : composite {
  Comp comp;

  template <class Site, class A, class B>
  WEFT_ANYWHERE bool operator()(Site site, A&& a, B&& b) {
    return detail::invoke_r<bool>(site, comp, std::forward<B>(b), std::forward<A>(a));
  }
};

/// `comp(left(a), right(b))`
template <class Comp, class Left, class Right = Left>
class ordering : public composite {
 public:
  /// Both sides have the same projection, so an element of either input may be passed as either argument.
  static constexpr bool symmetric = std::same_as<Left, Right> && std::is_empty_v<Left>;

  WEFT_ANYWHERE ordering(Comp comp, Left left, Right right)
      : comp_(std::move(comp)), left_(std::move(left)), right_(std::move(right)) {
    require_visible_result<Left>();
    require_visible_result<Right>();
  }
  WEFT_ANYWHERE ordering(Comp comp, const Left& both) : ordering(std::move(comp), both, both) {}

  template <class Site, class A, class B>
  WEFT_ANYWHERE bool operator()(Site site, A&& a, B&& b) const {
    return detail::invoke_r<bool>(site, *comp_, detail::invoke(site, *left_, a),
                                  detail::invoke(site, *right_, b));
  }
  /// `comp(right(b), left(a))`
  template <class Site, class A, class B>
  WEFT_ANYWHERE bool after(Site site, A&& a, B&& b) const {
    return detail::invoke_r<bool>(site, *comp_, detail::invoke(site, *right_, b),
                                  detail::invoke(site, *left_, a));
  }

  [[nodiscard]] WEFT_ANYWHERE Comp& comparator() const { return *comp_; }
  [[nodiscard]] WEFT_ANYWHERE Left& projection() const { return *left_; }

 private:
  box<Comp> comp_;
  box<Left> left_;
  box<Right> right_;
};

/// The projection of a (key, value) pair's key.
template <class Proj>
struct key_of_pair : composite {
  Proj proj;

  template <class Site, class Pair>
  WEFT_ANYWHERE decltype(auto) operator()(Site site, Pair&& pair) {
    return detail::invoke(site, proj, weft::get<0>(pair));
  }
};

/// 1 if Comp sorts keys by ascending code, -1 if by descending code, and 0 if that is not known.
template <class Comp, class Key>
inline constexpr int code_direction =
    operator_of<Comp, std::less, Key> || std::same_as<Comp, std::ranges::less> ||
            std::same_as<Comp, nans_last_t> || std::same_as<Comp, radix_bits>
        ? 1
        : -int{operator_of<Comp, std::greater, Key> || std::same_as<Comp, std::ranges::greater>};
template <class Comp, class Key>
inline constexpr int code_direction<flipped<Comp>, Key> = -code_direction<Comp, Key>;

/// A comparator that has codes orders keys as this one does, or the other way round.
template <class Comp>
WEFT_ANYWHERE auto ascending_form([[maybe_unused]] const Comp& comp) {
  if constexpr (instance_of<Comp, flipped>) {
    return detail::ascending_form(comp.comp);
  } else if constexpr (std::same_as<Comp, nans_last_t> || std::same_as<Comp, radix_bits>) {
    return comp;
  } else {
    return std::less<>{};
  }
}

/// Gives each Record a code, such that ascending codes follow the order of Comp and Proj.
template <class Record, class Comp, class Proj, bool Stable>
struct radix_coder {
  using key = owned_t<result_t<Proj, Record&>>;
  using code = code_t<key>;
  using ascending = decltype(detail::ascending_form(std::declval<Comp>()));

  static constexpr bool exists = code_bits<key> != 0 && code_direction<Comp, key> != 0;
  static constexpr int words = code_words<key>;
  static constexpr int bits = min(code_bits<key>, 64);
  static constexpr bool partial = std::same_as<ascending, radix_bits>;
  static constexpr float_ties ties = std::same_as<ascending, nans_last_t>      ? float_ties::nans_last
                                     : Stable || partial || !coded_number<key> ? float_ties::zeros
                                                                               : float_ties::by_bits;
  /// The key lies at a place in the record that is known at compile time.
  static constexpr bool whole =
      std::same_as<Proj, std::identity> || std::same_as<Proj, key_of_pair<std::identity>>;
  /// A record is a (key, value) pair.
  static constexpr bool keyed = instance_of<Proj, key_of_pair>;
  /// A record can be rebuilt from its code, so a sort may move or count codes instead.
  static constexpr bool decodes = std::same_as<Proj, std::identity> && coded_number<key> && words == 1 &&
                                  !partial && (!binary_float<key> || ties == float_ties::by_bits);
  /// Records with equal codes must keep their order, and can be told apart.
  static constexpr bool stable = (Stable || words > 1) && !decodes;

  ordering<Comp, Proj> order;
  int word = 0;

  template <class Site, class X>
  WEFT_ANYWHERE code operator()(Site site, X&& x) const {
    const code all = detail::code_of<ties>(detail::invoke(site, order.projection(), x), word);
    if constexpr (partial) {
      return directed(static_cast<code>(bits_of(detail::ascending_form(order.comparator()), all)));
    } else {
      return directed(all);
    }
  }

  static WEFT_ANYWHERE key record(code c) { return number_code<key>::key(directed(c)); }

 private:
  static WEFT_ANYWHERE code directed(code c) {
    return code_direction<Comp, key> < 0 ? c ^ low_bits<code>(bits) : c;
  }
};

/// `order(a, b)`, but by one-word codes where there are any, so that it agrees with the sorts about NaNs.
template <class Site, class Comp, class Proj, class A, class B>
WEFT_ANYWHERE bool sorts_before(Site site, const ordering<Comp, Proj>& order, A& a, B& b) {
  using coder = radix_coder<owned_t<A>, Comp, Proj, true>;
  if constexpr (coder::exists && coder::words == 1) {
    return coder{order}(site, a) < coder{order}(site, b);
  } else {
    return order(site, a, b);
  }
}

}  // namespace weft::inline WEFT_ABI::detail
