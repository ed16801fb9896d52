// A finished index: how it is built, and what a join's kernel holds of it.
#pragma once

#include <weft/hashing/index_memory.hpp>
#include <weft/hashing/position_table.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Keys>
struct index_data {
  using stored = typename Keys::stored;

  position_table<Keys> table;
  std::size_t size = 0;
  const stored* column = nullptr;  // a copy of the keys, unless the table has them
  // These are null unless a key repeats. A key's positions are those in the run at its first position.
  const std::size_t* positions = nullptr;
  const bounds* runs = nullptr;
  std::optional<context> made_in{};

  /// The first position whose key equals x, or -1.
  template <class Site, class X>
  WEFT_ANYWHERE std::ptrdiff_t find(Site site, const X& x) const {
    if (!Keys::may_match(x)) return -1;
    return table.find(site, Keys::store(x), span_view<const stored, space::unknown>(column, size));
  }
};

template <class Keys>
struct to_stored_key : composite {
  template <class Site, class X>
  WEFT_ANYWHERE typename Keys::stored operator()(Site /*site*/, const X& x) const {
    return Keys::store(x);
  }
};

/// Copies element i of the pairs that positions_by_key gives, and notes where its run starts or ends.
template <class Pairs>
struct note_run : composite {
  Pairs pairs;
  std::size_t* positions;
  bounds* runs;

  template <class Site>
  WEFT_ANYWHERE void operator()(Site site, std::size_t i) const {
    const std::size_t first = weft::get<0>(pairs.at(site, i));
    positions[i] = weft::get<1>(pairs.at(site, i));
    if (positions[i] == first) runs[first].first = i;
    if (i + 1 == pairs.extent() || weft::get<0>(pairs.at(site, i + 1)) != first) runs[first].last = i + 1;
  }
};

/// The stored keys as an indexable view. Those that the table will not hold are copied into the index.
template <class Engine, class Policy, class V, class Keys>
auto key_column(const Engine& engine, [[maybe_unused]] const Policy& policy, const V& view,
                [[maybe_unused]] index_data<Keys>& index, [[maybe_unused]] index_memory& memory) {
  using stored = typename Keys::stored;
  const auto keys = views::transform(view, to_stored_key<Keys>{});
  if constexpr (Keys::packed) {
    return engine.indexed(keys);
  } else if constexpr (Engine::on_gpu) {
    const auto source = engine.dense(keys);
    const auto copy = memory.take<stored>(policy, source.extent());
    engine.write(source, copy);
    index.column = copy.data();
    return copy;
  } else {
    auto& copy = memory.keep(std::make_shared<std::vector<stored>>());
    engine.store(keys, copy);
    index.column = copy.data();
    return span_view<const stored, space::host>(copy.data(), copy.size());
  }
}

template <class Policy, class V, class Keys>
index_data<Keys> build_index(const Policy& policy, const V& view, const Keys& keys, index_memory& memory) {
  index_data<Keys> index{{keys, nullptr, 0}};
  detail::run_call("hash_index", policy, [&]<class Engine>(const Engine& engine, auto* /*into*/) {
    Keys::template require_runnable<Engine>();
    const auto column = detail::key_column(engine, policy, view, index, memory);
    index.size = column.extent();
    index.table.size = position_table<Keys>::size_for(index.size);
    index.table.slots = memory.take<position_slot<Keys>>(policy, index.table.size + 1).data();
    if (detail::fill_table(engine, index.table, column)) {
      const auto pairs = detail::positions_by_key(engine, index.table, column);
      const note_run<std::remove_const_t<decltype(pairs)>> note{
          {},
          pairs,
          memory.take<std::size_t>(policy, index.size).data(),
          memory.take<bounds>(policy, index.size).data()};
      engine.visit(iota_view<std::size_t>(0, index.size), note);
      index.positions = note.positions;
      index.runs = note.runs;
    }
    return no_result{};
  });
  index.made_in = memory.made_in();
  return index;
}

}  // namespace weft::inline WEFT_ABI::detail
