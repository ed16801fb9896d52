// SYCL's reductions: a parallel_for's work-items combine values into one variable, in any order.
#pragma once

#include <weft/backend/arguments.hpp>
#include <weft/kernel/joint_algorithms.hpp>
#include <weft/kernel/properties.hpp>

namespace weft::inline WEFT_ABI {

/// What the body is given for each reduction. Name this type in a WEFT_FN lambda, which nvcc does not let be
/// generic.
template <class T, class Op = std::plus<>>
class reducer {
 public:
  using value_type = T;

  WEFT_ANYWHERE explicit reducer(const Op& op, const std::optional<T>& identity = {})
      : op_(op), identity_(identity) {}

  /// The identity that the reduction was given, or else that of a standard operator.
  [[nodiscard]] WEFT_ANYWHERE T identity() const {
    if constexpr (has_known_identity<Op, T>) {
      if (!identity_) return known_identity<Op, T>();
    }
    if (!identity_) detail::refuse_argument("reducer::identity", "the reduction was given no identity");
    return *identity_;  // NOLINT(bugprone-unchecked-optional-access): refuse_argument does not return
  }

  WEFT_ANYWHERE reducer& combine(const T& x) {
    total_.emplace(total_ ? static_cast<T>(detail::on_host::call(op_, std::as_const(*total_), x)) : x);
    return *this;
  }

  WEFT_ANYWHERE reducer& operator+=(const T& x)
    requires detail::operator_of<Op, std::plus, T>
  {
    return combine(x);
  }
  WEFT_ANYWHERE reducer& operator*=(const T& x)
    requires detail::operator_of<Op, std::multiplies, T>
  {
    return combine(x);
  }
  WEFT_ANYWHERE reducer& operator&=(const T& x)
    requires detail::operator_of<Op, std::bit_and, T>
  {
    return combine(x);
  }
  WEFT_ANYWHERE reducer& operator|=(const T& x)
    requires detail::operator_of<Op, std::bit_or, T>
  {
    return combine(x);
  }
  WEFT_ANYWHERE reducer& operator^=(const T& x)
    requires detail::operator_of<Op, std::bit_xor, T>
  {
    return combine(x);
  }
  WEFT_ANYWHERE reducer& operator++() { return *this += T{1}; }

  /// What has been combined so far, if anything.
  [[nodiscard]] WEFT_ANYWHERE const std::optional<T>& total() const { return total_; }

 private:
  Op op_;
  std::optional<T> identity_, total_;
};

namespace detail {

template <class T, class Op>
struct reduction_target {
  using reducer_type = reducer<T, Op>;
  using partial = std::optional<T>;

  T* variable;
  Op op;
  std::optional<T> identity;
  bool starts_afresh;           // the identity takes the place of the variable's old value
  partial* partials = nullptr;  // one for each block of the launch

  [[nodiscard]] WEFT_ANYWHERE reducer_type fresh() const { return reducer_type(op, identity); }

  static WEFT_ANYWHERE void absorb(reducer_type& into, const partial& total) {
    if (total) into.combine(*total);
  }

  /// All threads of a block call these two. The first thread gets the block's total, or stores it.
  WEFT_DEVICE_INLINE partial across_block(const reducer_type& own) {
    when_present<T, Op> join{&op};
    return portable_reduce(sized_at_launch{}, own.total(), join, hardware::block_threads());
  }
  WEFT_DEVICE_INLINE void store_partial(const reducer_type& own) {
    const partial total = across_block(own);
    if (hardware::thread_index() == 0) detail::construct_at(partials + hardware::block_index(), total);
  }

  /// Ends the reduction, given the total of all work-items.
  WEFT_ANYWHERE void store_result(const partial& total) const {
    reducer_type result = fresh();
    result.combine(starts_afresh ? result.identity() : *variable);
    absorb(result, total);
    detail::construct_at(variable, *result.total());
  }
};

}  // namespace detail

/// Combines the values into `*variable`, which lies where the queue's device can reach it. `op` is
/// associative and commutative.
template <device_element T, operator_on<T> Op>
detail::reduction_target<T, Op> reduction(T* variable, Op op) {
  return {variable, op, std::nullopt, false};
}
template <device_element T, has_known_identity<T> Op>
detail::reduction_target<T, Op> reduction(T* variable, Op op, const property_list& properties) {
  return {variable, op, std::nullopt, properties.has_property<property::reduction::initialize_to_identity>()};
}
template <device_element T, operator_on<T> Op>
detail::reduction_target<T, Op> reduction(T* variable, const std::type_identity_t<T>& identity, Op op,
                                          const property_list& properties = {}) {
  return {variable, op, identity, properties.has_property<property::reduction::initialize_to_identity>()};
}

}  // namespace weft::inline WEFT_ABI
