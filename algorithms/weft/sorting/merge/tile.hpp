// A block merges a part of one sorted run with a part of another, through shared memory.
#pragma once

#include <weft/pipeline/either.hpp>
#include <weft/sorting/merge/block_sort.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The element type of the output of a merge or a set operation.
template <set_rule Rule, class A, class B>
using merged_t =
    typename std::conditional_t<Rule.only_b, either_of<typename A::value_type, typename B::value_type>,
                                std::type_identity<typename A::value_type>>::type;

/// The two inputs of a merge. A `slot` of shared memory holds an element of either input or of the output: as
/// a copy, or if elements are large, as a position whose lowest bit names the input.
template <class A, class B, class Value, class Order>
struct merge_inputs {
  using a_value = typename A::value_type;
  using b_value = typename B::value_type;
  static constexpr bool copies =
      std::max({sizeof(a_value), sizeof(b_value), sizeof(Value)}) <= tuning::sort_record_bytes;
  static constexpr bool alike = std::same_as<a_value, Value> && std::same_as<b_value, Value>;
  static constexpr bool symmetric = Order::symmetric;

  union any_side {
    WEFT_ANYWHERE any_side() {}  // NOLINT(modernize-use-equals-default): would be deleted
    a_value a;
    b_value b;
    Value value;
  };
  using slot =
      std::conditional_t<copies, std::conditional_t<alike, uninitialized_slot<Value>, any_side>, std::size_t>;

  A a;
  B b;
  Order order;

  /// The load may be asynchronous: call await_copies() before reading the slot.
  WEFT_DEVICE_INLINE void load(slot& to, bool from_b, std::size_t i) const {
    if constexpr (!copies) {
      to = 2 * i + (from_b ? 1 : 0);
    } else if constexpr (alike && is_span<A> && is_span<B> && alignof(Value) >= 4 &&
                         sizeof(Value) == alignof(Value) && sizeof(Value) <= 16) {
      using word = chunk<sizeof(Value)>;
      hardware::copy_to_shared(reinterpret_cast<word*>(&to),
                               reinterpret_cast<const word*>((from_b ? b.data() : a.data()) + i));
    } else if (from_b) {
      detail::construct_at(&of<true>(to), detail::record_at(b, i));
    } else {
      detail::construct_at(&of<false>(to), detail::record_at(a, i));
    }
  }

  WEFT_DEVICE_INLINE bool a_first(slot& x, slot& y) const {
    return order(on_device{}, of<false>(x), of<true>(y));
  }
  WEFT_DEVICE_INLINE bool b_first(slot& x, slot& y) const {
    return order.after(on_device{}, of<false>(x), of<true>(y));
  }

  /// Converts a slot that holds an input element to one that holds an output element.
  template <bool FromB>
  WEFT_DEVICE_INLINE slot picked(slot x) const {
    if constexpr (copies && !alike) {
      const auto value = static_cast<Value>(of<FromB>(x));
      detail::construct_at(&x.value, value);
    }
    return x;
  }

  template <bool MaybeB>
  WEFT_DEVICE_INLINE Value output(const slot& x) const {
    if constexpr (copies) {
      return x.value;
    } else {
      if constexpr (MaybeB) {
        if (x % 2 != 0) return static_cast<Value>(detail::record_at(b, x / 2));
      }
      return static_cast<Value>(detail::record_at(a, x / 2));
    }
  }

 private:
  template <bool FromB>
  WEFT_DEVICE_INLINE decltype(auto) of(slot& x) const {
    if constexpr (!copies && FromB) {
      return b.at(on_device{}, x / 2);
    } else if constexpr (!copies) {
      return a.at(on_device{}, x / 2);
    } else if constexpr (alike) {
      return (x.value);
    } else if constexpr (FromB) {
      return (x.b);
    } else {
      return (x.a);
    }
  }
};

/// The tile of a merge. A merge sort starts by sorting tiles of twice this size.
template <class Slot>
struct merge_shape {
  using first_tile = sort_shape<Slot, 2>;
  static constexpr unsigned threads = first_tile::threads / 2;
  static constexpr unsigned items = first_tile::items;
  static constexpr unsigned size = threads * items;
  static constexpr int min_blocks = sizeof(Slot) <= 16 ? tuning::merge_blocks : 1;
};

/// Every thread of the block must make each call.
template <class Inputs>
class merge_tile {
 public:
  using slot = typename Inputs::slot;
  using shape = merge_shape<slot>;

  /// Together `a` and `b` may exceed the shape's size by one element, as a balanced path's cuts can.
  WEFT_DEVICE_INLINE merge_tile(const Inputs& inputs, bounds a, bounds b)
      : inputs_(&inputs),
        middle_(static_cast<unsigned>(a.last - a.first)),
        size_(middle_ + static_cast<unsigned>(b.last - b.first)) {
    const auto load = [&](unsigned /*i*/, unsigned k) {
      inputs.load(slots()[k], k >= middle_, (k >= middle_ ? b.first - middle_ : a.first) + k);
    };
    detail::each_slot<shape::items, shape::threads>(own_thread(), size_, load);
    if (own_thread() == 0 && size_ > shape::size) load(0, shape::size);
    if (own_thread() == 0 && size_ != 0)
      inputs.load(slots()[size_], middle_ == 0, middle_ == 0 ? b.first : a.first);
    hardware::await_copies();
    hardware::sync_block();
  }

  /// If `Checked` and the comparator contradicts itself, the tile stays as it is, and so loses no element.
  template <bool Checked>
  WEFT_DEVICE_INLINE void merge() const {
    const unsigned t = own_thread();
    const unsigned first = min(t * shape::items, size_);
    const unsigned count = min(size_ - first, shape::items);
    const auto [a, b] = runs_from<merge_rule>(first);
    auto& check = hardware::shared<merge_check<shape::threads>, void>();
    if constexpr (Checked) {
      check.starts[t] = static_cast<std::uint16_t>(a.first);
      if (t == 0) check.broken[0] = false;
      hardware::sync_block();
    }
    zeroed_items<slot, shape::items> merged;
    const unsigned reached = detail::merge_items<shape::items, Checked || (Inputs::alike && Inputs::symmetric)>(
        slots(), a, b, count, [&](slot& x, slot& y) { return inputs_->b_first(x, y); },
        [&](unsigned i, bool from_b, const slot& x) {
          detail::overwrite(merged[i],
                            from_b ? inputs_->template picked<true>(x) : inputs_->template picked<false>(x));
        });
    if (Checked && first + count < size_ && reached != check.starts[t + 1]) check.broken[0] = true;
    hardware::sync_block();
    detail::each_slot<shape::items, 1>(
        first, Checked && check.broken[0] ? 0 : size_,
        [&](unsigned i, unsigned k) { detail::overwrite(slots()[k], merged[i]); });
    hardware::sync_block();
  }

  /// Compacts what the rule keeps to the start of the tile. Calls `counted(how many)` before the last
  /// barrier.
  template <set_rule Rule, class Counted>
  WEFT_DEVICE_INLINE void combine(const Counted& counted) const {
    const unsigned end = min((own_thread() + 1) * shape::items, size_) + middle_;
    auto [a, b] = runs_from<Rule>(min(own_thread() * shape::items, size_));
    slot kept[shape::items];
    std::uint32_t mask = 0;
    slot next_a = slots()[a.first];
    slot next_b = slots()[b.first];
    WEFT_UNROLL
    for (unsigned i = 0; i < shape::items; ++i) {
      if (a.first + b.first >= end) continue;
      const bool only_a = b.first == b.last || (a.first != a.last && inputs_->a_first(next_a, next_b));
      const bool only_b = !only_a && (a.first == a.last || inputs_->b_first(next_a, next_b));
      if (only_a ? Rule.only_a : only_b ? Rule.only_b : Rule.pairs) mask |= 1U << i;
      if (!only_b) {
        detail::overwrite(kept[i], inputs_->template picked<false>(next_a));
        detail::overwrite(next_a, slots()[++a.first]);
      } else if constexpr (Rule.only_b) {
        detail::overwrite(kept[i], inputs_->template picked<true>(next_b));
      }
      if (!only_a) detail::overwrite(next_b, slots()[++b.first]);
    }
    std::array<unsigned, 1> next{static_cast<unsigned>(count_bits(mask))};
    const unsigned count = weft::block_exclusive_scan(block<shape::threads>{}, next, std::plus<>{}, 0U);
    WEFT_UNROLL
    for (unsigned i = 0; i < shape::items; ++i) {
      if ((mask >> i & 1U) != 0) detail::overwrite(slots()[next[0]++], kept[i]);
    }
    counted(count);
    hardware::sync_block();
  }

  /// Writes the first `count` slots from `position` on, as far as `out` has room.
  template <set_rule Rule, class Out>
  WEFT_DEVICE_INLINE void write(const Out& out, std::size_t position, unsigned count) const {
    const std::size_t own = position + own_thread();
    detail::each_slot<shape::items, shape::threads>(
        own_thread(),
        static_cast<unsigned>(min<std::size_t>(count, out.extent() - min(position, out.extent()))),
        [&](unsigned i, unsigned k) {
          detail::put_record(out, own + i * shape::threads,
                             inputs_->template output<Rule.only_b>(slots()[k]));
        });
  }

 private:
  WEFT_DEVICE_INLINE static slot* slots() {
    return hardware::shared<slot[shape::size + 2], merge_cut<slot>>();
  }

  // What is left of both runs after `count` elements.
  template <set_rule Rule>
  WEFT_DEVICE_INLINE merge_cut<tile_part> runs_from(unsigned count) const {
    const auto cut = detail::cut_for<Rule, unsigned>(
        {middle_, size_ - middle_}, count,
        [&](unsigned i, unsigned j) { return inputs_->a_first(slots()[i], slots()[middle_ + j]); },
        [&](unsigned i, unsigned j) { return inputs_->b_first(slots()[i], slots()[middle_ + j]); });
    return {{cut.a, middle_}, {middle_ + cut.b, size_}};
  }

  const Inputs* inputs_;
  unsigned middle_, size_;
};

/// One thread prefetches a later tile's inputs into L2. Unsorted inputs can make the bounds too long.
template <class Inputs>
WEFT_DEVICE_INLINE void prefetch_parts(const Inputs& inputs, bounds a, bounds b) {
  constexpr unsigned most = merge_tile<Inputs>::shape::size;
  if constexpr (Inputs::copies) {
    detail::prefetch_records(inputs.a, a.first, static_cast<unsigned>(min<std::size_t>(a.size(), most)));
    detail::prefetch_records(inputs.b, b.first, static_cast<unsigned>(min<std::size_t>(b.size(), most)));
  }
}

}  // namespace weft::inline WEFT_ABI::detail
