// SYCL's atomic_ref and atomic_fence, for global and shared memory, in kernels and on the host.
#pragma once

#include <weft/backend/atomics.hpp>

namespace weft::inline WEFT_ABI {

enum class memory_order { relaxed, acquire, release, acq_rel, seq_cst };

namespace access {
/// Accepted for SYCL's sake: the hardware tells the spaces apart by address.
enum class address_space { generic_space, global_space, local_space };
}  // namespace access

WEFT_FN inline void atomic_fence(memory_order order, memory_scope scope) {
  if (order != memory_order::relaxed) detail::atomics::fence(scope);
}

template <class T>
concept atomic_value = std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8) && !std::is_const_v<T>;

template <atomic_value T, memory_order Order = memory_order::relaxed,
          memory_scope Scope = memory_scope::device,
          access::address_space Space = access::address_space::generic_space>
class atomic_ref {
 public:
  using value_type = T;

  WEFT_FN explicit atomic_ref(T& target) : at_(&target) {}

  WEFT_FN T load(memory_order order = Order, memory_scope scope = Scope) const {
    if (order == memory_order::seq_cst) detail::atomics::fence(scope);
    return acquired(detail::atomics::load(at_), order, scope);
  }
  WEFT_FN void store(T value, memory_order order = Order, memory_scope scope = Scope) const {
    release(order, scope);
    detail::atomics::store(at_, value);
  }
  WEFT_FN T exchange(T value, memory_order order = Order, memory_scope scope = Scope) const {
    return fetch(replace{}, value, order, scope);
  }

  WEFT_FN bool compare_exchange_strong(T& expected, T desired, memory_order order = Order,
                                       memory_scope scope = Scope) const {
    using bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    release(order, scope);
    const auto wanted = std::bit_cast<bits>(expected);
    expected = acquired(detail::atomics::compare_and_swap(at_, expected, desired, scope), order, scope);
    return std::bit_cast<bits>(expected) == wanted;
  }
  WEFT_FN bool compare_exchange_strong(T& expected, T desired, memory_order success, memory_order failure,
                                       memory_scope scope = Scope) const {
    return compare_exchange_strong(expected, desired,
                                   failure == memory_order::relaxed ? success : memory_order::seq_cst, scope);
  }
  template <class... Orders>
  WEFT_FN bool compare_exchange_weak(T& expected, T desired, Orders... orders) const {
    return compare_exchange_strong(expected, desired, orders...);
  }

  WEFT_FN T fetch_add(T value, memory_order order = Order, memory_scope scope = Scope) const {
    return fetch(std::plus<T>{}, value, order, scope);
  }
  WEFT_FN T fetch_sub(T value, memory_order order = Order, memory_scope scope = Scope) const {
    if constexpr (std::is_integral_v<T>) {
      return fetch_add(static_cast<T>(0 - static_cast<std::make_unsigned_t<T>>(value)), order, scope);
    } else {
      return fetch_add(-value, order, scope);
    }
  }
  WEFT_FN T fetch_min(T value, memory_order order = Order, memory_scope scope = Scope) const {
    return fetch(minimum<T>{}, value, order, scope);
  }
  WEFT_FN T fetch_max(T value, memory_order order = Order, memory_scope scope = Scope) const {
    return fetch(maximum<T>{}, value, order, scope);
  }
  WEFT_FN T fetch_and(T value, memory_order order = Order, memory_scope scope = Scope) const
    requires std::integral<T>
  {
    return fetch(std::bit_and<T>{}, value, order, scope);
  }
  WEFT_FN T fetch_or(T value, memory_order order = Order, memory_scope scope = Scope) const
    requires std::integral<T>
  {
    return fetch(std::bit_or<T>{}, value, order, scope);
  }
  WEFT_FN T fetch_xor(T value, memory_order order = Order, memory_scope scope = Scope) const
    requires std::integral<T>
  {
    return fetch(std::bit_xor<T>{}, value, order, scope);
  }

  WEFT_FN operator T() const { return load(); }
  WEFT_FN T operator=(T value) const {  // NOLINT(misc-unconventional-assign-operator)
    store(value);
    return value;
  }
  WEFT_FN T operator+=(T value) const { return fetch_add(value) + value; }
  WEFT_FN T operator-=(T value) const { return fetch_sub(value) - value; }
  WEFT_FN T operator&=(T value) const { return fetch_and(value) & value; }
  WEFT_FN T operator|=(T value) const { return fetch_or(value) | value; }
  WEFT_FN T operator^=(T value) const { return fetch_xor(value) ^ value; }
  WEFT_FN T operator++() const { return *this += 1; }
  WEFT_FN T operator--() const { return *this -= 1; }
  WEFT_FN T operator++(int) const { return fetch_add(1); }
  WEFT_FN T operator--(int) const { return fetch_sub(1); }

 private:
  struct replace {
    WEFT_FN T operator()(T /*old*/, T value) const { return value; }
  };

  WEFT_FN static void release(memory_order order, memory_scope scope) {
    if (order >= memory_order::release) detail::atomics::fence(scope);
  }
  WEFT_FN static T acquired(T value, memory_order order, memory_scope scope) {
    if (order != memory_order::relaxed && order != memory_order::release) detail::atomics::fence(scope);
    return value;
  }

  template <class Op>
  WEFT_FN T fetch(Op op, T value, memory_order order, memory_scope scope) const {
    release(order, scope);
    return acquired(detail::atomics::fetch(at_, op, value, scope), order, scope);
  }

  T* const at_;
};

}  // namespace weft::inline WEFT_ABI
