// A table from each key of a column to the first position that has it, by linear probing. A slot is taken by
// one compare-and-swap of a position, and keys are compared in the column, which never changes. So no key is
// reserved, and no thread waits for another.
#pragma once

#include <weft/backend/atomics.hpp>
#include <weft/hashing/keys.hpp>
#include <weft/hashing/tuning.hpp>
#include <weft/sorting/run.hpp>

namespace weft::inline WEFT_ABI::detail {

/// `word` is 0 while the slot is vacant. Then it has the low bits of the key's hash above the position
/// plus 1.
template <class Keys>
struct position_slot {
  std::uint64_t word;
};
/// A packed key is copied beside its position, so that a finished table is searched without the column.
template <class Keys>
  requires(Keys::packed)
struct alignas(sizeof(typename Keys::stored) <= 8 ? 16 : 8) position_slot<Keys> {
  std::uint64_t word;
  typename Keys::stored key;
};

template <class Keys>
struct position_table {
  using slot = position_slot<Keys>;
  using stored = typename Keys::stored;

  Keys keys;
  slot* slots;  // one more than `size`, in which the last one's word tells that a key repeats
  std::size_t size;

  /// The size for a column of so many keys.
  static std::size_t size_for(std::size_t count) {
    return max(2 * count, min(4 * count, tuning::sparse_index_bytes / sizeof(slot))) + 1;
  }

  /// The first position of the key, or -1.
  template <class Site, class Column>
  WEFT_ANYWHERE std::ptrdiff_t find(Site site, const stored& key,
                                    [[maybe_unused]] const Column& column) const {
    const std::uint64_t hash = keys.hash(site, key);
    for (std::size_t at = home_slot(hash, size);; at = after(at)) {
      const slot here = slots[at];
      if constexpr (Keys::packed) {
        if (here.key == key || here.word == 0) return position_in(here.word);
      } else {
        if (here.word == 0 || holds(site, here.word, hash, key, column)) return position_in(here.word);
      }
    }
  }

  /// Any number of threads may insert at once, while none finds.
  template <class Site, class Column>
  WEFT_ANYWHERE void insert(Site site, std::size_t position, const Column& column) const {
    const stored& key = column.at(site, position);
    // A run of one key would otherwise meet in a single slot.
    if (position != 0 && keys.equal(site, column.at(site, position - 1), key)) return note_repeat();
    const std::uint64_t hash = keys.hash(site, key);
    const std::uint64_t own = hash << position_bits | (position + 1);
    for (std::size_t at = home_slot(hash, size);; at = after(at)) {
      std::uint64_t* word = &slots[at].word;
      std::uint64_t held = atomics::load(word);
      if (held == 0) held = atomics::compare_and_swap(word, held, own, memory_scope::device);
      if (held == 0) {
        if constexpr (Keys::packed) slots[at].key = key;
        return;
      }
      if (!holds(site, held, hash, key, column)) continue;
      if (own < held) atomics::fetch(word, minimum<>{}, own, memory_scope::device);
      return note_repeat();
    }
  }

 private:
  static constexpr unsigned position_bits = 40;  // a table for more keys would take 16 TiB

  static WEFT_ANYWHERE std::ptrdiff_t position_in(std::uint64_t word) {
    return static_cast<std::ptrdiff_t>(word & ((std::uint64_t{1} << position_bits) - 1)) - 1;
  }
  [[nodiscard]] WEFT_ANYWHERE std::size_t after(std::size_t at) const { return at + 1 == size ? 0 : at + 1; }

  template <class Site, class Column>
  WEFT_ANYWHERE bool holds(Site site, std::uint64_t word, std::uint64_t hash, const stored& key,
                           const Column& column) const {
    return (word ^ hash << position_bits) >> position_bits == 0 &&
           keys.equal(site, column.at(site, static_cast<std::size_t>(position_in(word))), key);
  }

  WEFT_ANYWHERE void note_repeat() const {
    if (atomics::load(&slots[size].word) == 0) atomics::store(&slots[size].word, std::uint64_t{1});
  }
};

template <class Table, class Column>
struct insert_position : composite {
  static constexpr bool concurrent = Column::traits.concurrent;

  Table table;
  Column column;

  template <class Site>
  WEFT_ANYWHERE void operator()(Site site, std::size_t i) const {
    table.insert(site, i, column);
  }
};

/// Fills the table from a resolved column of stored keys, waits, and returns whether any key repeats.
template <class Engine, class Keys, class Column>
bool fill_table(const Engine& engine, const position_table<Keys>& table, const Column& column) {
  using slot = position_slot<Keys>;
  constexpr space where = Engine::on_gpu ? space::device : space::host;
  engine.write(repeat_view<slot>(slot{}, table.size + 1),
               span_view<slot, where>(table.slots, table.size + 1));
  engine.visit(iota_view<std::size_t>(0, column.extent()),
               insert_position<position_table<Keys>, Column>{{}, table, column});
  if constexpr (Engine::on_gpu) {
    return engine.work().read(&table.slots[table.size].word) != 0;
  } else {
    return table.slots[table.size].word != 0;
  }
}

using position_pair = tuple<std::size_t, std::size_t>;

template <class Table>
struct with_first_position {
  Table table;

  template <class Site, class Column>
  WEFT_ANYWHERE position_pair operator()(Site site, std::size_t i, const Column& column) const {
    return {static_cast<std::size_t>(table.find(site, column.at(site, i), column)), i};
  }
};

/// (the first position of its key, position) for all of the column, in ascending order, in scratch.
template <class Engine, class Keys, class Column>
auto positions_by_key(const Engine& engine, const position_table<Keys>& table, const Column& column) {
  auto pairs = detail::sortable_copy(
      engine, detail::tabulated(column.extent(), with_first_position<position_table<Keys>>{table}, column));
  detail::sort_resolved<true>(engine, pairs, detail::order_by_key(std::less<>{}));
  return pairs;
}

}  // namespace weft::inline WEFT_ABI::detail
