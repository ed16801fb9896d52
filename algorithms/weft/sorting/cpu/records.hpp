// The spare buffer of the CPU's sorts, and moves between it and the data.
#pragma once

#include <weft/sorting/cpu/in_place.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A record that is cheaper to copy than to branch around, and that moving from leaves intact.
template <class T>
concept light_record = device_element<T> && sizeof(T) <= 32;

/// The spare buffer, with the same interface as movable_records.
template <class T>
struct spare_records {
  using value = T;

  buffer_slot<T>* slots;
  std::size_t offset = 0;  // may wrap

  T& operator[](std::size_t i) const { return slots[i + offset].held(); }
  T take(std::size_t i) const { return slots[i + offset].take(); }
  void put(std::size_t i, T&& x) const { slots[i + offset] = std::move(x); }

  /// The same buffer, indexed so that position `old` becomes position `fresh`.
  [[nodiscard]] spare_records renumbered(std::size_t old, std::size_t fresh) const {
    return {slots, offset + old - fresh};
  }
};

/// The records lie side by side in memory.
template <class Records>
inline constexpr bool flat_records = false;
template <class T>
inline constexpr bool flat_records<spare_records<T>> = sizeof(buffer_slot<T>) == sizeof(T);
template <class T, space Space>
inline constexpr bool flat_records<movable_records<span_view<T, Space>>> = true;
template <std::contiguous_iterator It, class Owner>
inline constexpr bool flat_records<movable_records<foreign_view<It, Owner>>> = true;

/// A loop holds a small T by value, so that the compiler knows no store aliases it and keeps it in registers.
template <class T>
using held_t = std::conditional_t<device_element<T> && sizeof(T) <= 128, const T, const T&>;

/// Moves the records `part` of `in` to `out`, from `to` on.
template <class In, class Out>
void move_records(const In& in, bounds part, const Out& out, std::size_t to) {
  using value = typename In::value;
  if constexpr (device_element<value> && flat_records<In> && flat_records<Out>) {
    if (part.size() != 0)
      std::memcpy(static_cast<void*>(std::addressof(out[to])), std::addressof(in[part.first]),
                  part.size() * sizeof(value));
  } else {
    held_t<In> source = in;
    held_t<Out> target = out;
    for (std::size_t i = part.first; i < part.last; ++i) target.put(to++, source.take(i));
  }
}

/// Reads record i for a comparison. A light record is copied, so that it can stay in a register.
template <class Records>
decltype(auto) peek(const Records& records, std::size_t i) {
  if constexpr (light_record<typename Records::value>) {
    return records.take(i);
  } else {
    return records[i];
  }
}

/// As `steps.insert`, but a light record stays in a register while it is compared.
template <class Records, class Order>
void insert_record(const in_place_steps<Records, Order>& steps, std::size_t first, std::size_t i) {
  if constexpr (light_record<typename Records::value>) {
    const Records& data = steps.records;
    auto held = data.take(i);
    for (; i != first; --i) {
      auto before = data.take(i - 1);
      if (!steps.order(on_host{}, held, before)) break;
      data.put(i, std::move(before));
    }
    data.put(i, std::move(held));
  } else {
    steps.insert(first, i);
  }
}

template <class Records, class Order>
void insertion_sort(const in_place_steps<Records, Order>& steps, bounds part) {
  for (std::size_t i = part.first + 1; i < part.last; ++i) detail::insert_record(steps, part.first, i);
}

/// A range to sort, at least until the positions `wanted` hold their sorted records. The job has the same
/// positions of `spare` to itself.
template <class T>
struct sort_job {
  bounds range, wanted;
  spare_records<T> spare;
  std::size_t workers;
};

inline bounds overlap(bounds a, bounds b) { return {max(a.first, b.first), min(a.last, b.last)}; }

}  // namespace weft::inline WEFT_ABI::detail
