// The samples' jobs.
#include "../samples/csr.hpp"
#include "../samples/tpch.hpp"
#include "job_peers.hpp"

namespace bench {
namespace {

struct small_numbers {
  __device__ double operator()(std::size_t i) const { return static_cast<double>(i % 7 + 1); }
};

void row(const std::string& name, double bytes, region output, const contender& ours, const peers& others) {
  if (wanted(name))
    run({.name = name,
         .bytes = bytes,
         .output = output,
         .weft = ours,
         .thrust = others.thrust,
         .cub = others.cub});
}

void queries() {
  if (!wanted("TPC-H Q1, peer sorts") && !wanted("TPC-H Q1, in order") && !wanted("TPC-H Q6")) return;
  const tpch::lineitem lineitem(large);
  const tpch::columns table = lineitem.table();
  const auto rows = static_cast<double>(table.rows);
  const array<tpch::summary> groups(tpch::q1_groups);
  const auto q1 = [=] { return tpch::q1(weft::gpu, table, groups), 0; };
  row("TPC-H Q6", 28 * rows, {}, [=] { return tpch::q6(weft::gpu, table); }, peer::q6(table));
  row("TPC-H Q1", 38 * rows, groups, q1, peer::q1_all_groups_at_once(table, groups));
  row(
      "TPC-H Q1, in order", 38 * rows, groups,
      [=] { return tpch::q1(weft::gpu, table, groups, std::plus<>{}), 0; },
      peer::q1_all_groups_at_once(table, groups));
  row("TPC-H Q1, peer sorts", 38 * rows, groups, q1, peer::q1_by_sorting(table, groups));
}

void shipping_priority() {
  if (!wanted("TPC-H Q3, peer sorts") && !wanted("TPC-H Q3, peer knows the tables' order")) return;
  const tpch::lineitem lineitem(large);
  const tpch::orders orders(large);
  const array<tpch::priority> best(tpch::q3_count);
  const auto q3 = [&] { return tpch::q3(weft::gpu, lineitem.table(), orders.table(), best); };
  const double bytes = 12.0 * large + 8.0 * static_cast<double>(tpch::orders_for(large));
  row("TPC-H Q3, peer sorts", bytes, best, q3, peer::q3(lineitem.table(), orders.table(), best, true));
  row("TPC-H Q3, peer knows the tables' order", bytes, best, q3,
      peer::q3(lineitem.table(), orders.table(), best, false));
}

void sparse_jobs() {
  if (!wanted("COO to CSR") && !wanted("SpMV") && !wanted("breadth-first search")) return;
  const sparse::coo host = sparse::power_law(1 << 23);
  const auto rows = uploaded(host.row);
  const auto columns = uploaded(host.column);
  const auto values = uploaded(host.value);
  const array<u32> offsets(host.rows + 1);
  const array<double> x(host.rows, 0, small_numbers{});
  const array<double> y(host.rows);
  const array<u32> depths(host.rows);
  const array<u32> visited(host.rows);
  const double size = host.rows;
  const auto entries = static_cast<double>(rows.size());

  const auto compress = [=] { return sparse::coo_to_csr(weft::gpu, rows, offsets), 0; };
  row("COO to CSR", 4 * entries + 4 * size, offsets, compress, peer::coo_to_csr(rows, offsets));
  compress();
  row(
      "SpMV", 12 * entries + 20 * size, y,
      [=] { return sparse::spmv(weft::gpu, offsets, columns, values, x, y), 0; },
      peer::spmv(rows, offsets, columns, values, x, y));
  row(
      "breadth-first search", 4 * entries + 12 * size, depths,
      [=] {
        return sparse::breadth_first(weft::gpu, {offsets.begin(), columns.begin()}, 0, depths, visited);
      },
      peer::breadth_first(offsets, columns, depths));
}

const suite jobs([] {
  queries();
  shipping_priority();
  sparse_jobs();
});

}  // namespace
}  // namespace bench
