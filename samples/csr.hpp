// Compressed sparse rows: making them, multiplying by them, and searching them as a graph.
#pragma once

#include <weft/weft.hpp>

#include "coo.hpp"

namespace sparse {

namespace views = weft::views;

/// From the entries' rows, which are sorted, to where each row starts. `offsets` has one more element than
/// rows.
template <class Policy, class Rows, class Offsets>
void coo_to_csr(const Policy& policy, const Rows& row, Offsets& offsets) {
  const auto counts = offsets | views::take(offsets.size() - 1);
  if (!counts.empty()) weft::histogram(policy, row, counts, index{0}, static_cast<index>(counts.size()));
  weft::counts_to_offsets(policy, counts, offsets);
}

/// y = A x. The products are never stored, and no long row is left to one block.
template <class Policy, class Offsets, class Columns, class Values, class X, class Y>
void spmv(const Policy& policy, const Offsets& offsets, const Columns& column, const Values& value,
          const X& x, Y& y) {
  const auto products = views::zip(value, x | views::gather(column)) | views::transform(std::multiplies<>{});
  weft::segmented_reduce(policy, products, offsets, y);
}

inline constexpr index unreached = ~index{0};

/// Row v lists the vertices that v has an edge to.
struct graph {
  const index *offsets, *targets;
};

struct degree {
  graph g;
  WEFT_FN index operator()(index v) const { return g.offsets[v + 1] - g.offsets[v]; }
};

struct neighbour {
  graph g;
  WEFT_FN index operator()(index v, index rank) const { return g.targets[g.offsets[v] + rank]; }
};

/// True for exactly one of the edges that first reach a vertex, since a filter's predicate runs once an
/// element.
struct claim {
  index* depths;
  index depth;

  WEFT_FN bool operator()(index v) const {
    const weft::atomic_ref<index> own(depths[v]);
    return own.load() == unreached && own.fetch_min(depth) == unreached;
  }
};

/// Sets each vertex's distance from `start`, and returns the number of levels. The frontiers follow one
/// another in `visited`, which has room for every vertex. The host waits once a level, at its end.
template <class Policy, class Vertices>
index breadth_first(const Policy& policy, graph g, index start, Vertices& depths, Vertices& visited) {
  weft::fill(policy, depths, unreached);
  auto frontier = weft::copy_if(policy, views::repeat(start, 1), visited, claim{depths.data(), 0});
  index levels = 0;
  while (!frontier.empty()) {
    const auto reached = frontier | views::expand(degree{g}) | views::transform(neighbour{g}) |
                         views::filter(claim{depths.data(), ++levels});
    frontier = weft::copy(policy.async(), reached, weft::subrange(frontier.end(), visited.end())).get();
  }
  return levels;
}

}  // namespace sparse
