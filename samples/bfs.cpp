// bfs [FILE [START]]   searches a graph breadth first from vertex START, counted from 1. Entry (i, j) of the
// Matrix Market file is an edge from i to j. Without a file, the graph is generated.
#include "csr.hpp"
#include "matrix_market.hpp"

namespace {

using vertex = sparse::index;

std::vector<vertex> depths_by_loop(const sparse::coo& edges, vertex start) {
  std::vector<vertex> depths(edges.rows, sparse::unreached);
  depths[start] = 0;
  std::vector<vertex> visited{start};
  for (std::size_t i = 0; i < visited.size(); ++i) {
    const auto [first, last] = std::equal_range(edges.row.begin(), edges.row.end(), visited[i]);
    for (auto edge = first; edge != last; ++edge) {
      const vertex target = edges.column[static_cast<std::size_t>(edge - edges.row.begin())];
      if (depths[target] != sparse::unreached) continue;
      depths[target] = depths[visited[i]] + 1;
      visited.push_back(target);
    }
  }
  return depths;
}

void search(std::span<char*> arguments) {
  const sparse::coo edges = sparse::matrix_from(arguments);
  if (edges.rows != edges.columns || edges.rows == 0) {
    throw std::invalid_argument("a graph's matrix is square and has a vertex, but this one is " +
                                std::to_string(edges.rows) + " by " + std::to_string(edges.columns));
  }
  const auto start = static_cast<vertex>(
      arguments.size() < 2 ? 0 : sample::number_argument(arguments[1], "START", 1, edges.rows) - 1);

  const weft::queue q;
  weft::device_vector<vertex> offsets(std::size_t{edges.rows} + 1);
  sparse::coo_to_csr(weft::device.on(q), edges.row, offsets);
  const weft::device_vector<vertex> targets(edges.column);
  weft::device_vector<vertex> depths(edges.rows);
  weft::device_vector<vertex> visited(edges.rows);
  const weft::queue_stats before = q.stats();
  const vertex levels =
      sparse::breadth_first(weft::device.on(q), {offsets.data(), targets.data()}, start, depths, visited);
  const std::size_t waits = (q.stats() - before).waits;

  std::cout << edges.rows << " vertices, " << edges.row.size() << " edges\n"
            << edges.rows - weft::count(weft::device, depths, sparse::unreached) << " reached in " << levels
            << " levels\n"
            << "the host waited " << waits << " times\n";
  sample::require_agreement(depths.to_host() == depths_by_loop(edges, start));
}

}  // namespace

int main(int argc, char** argv) {
  return sample::run("bfs", "[FILE [START]]", {argv, argv + argc}, 2, search);
}
