// The samples' jobs in Thrust and in CUB, each in the fastest spelling found, with scratch allocated
// beforehand.
#pragma once

#include "../samples/lineitem.hpp"
#include "harness.hpp"

namespace bench::peer {

/// One reduction whose total has a place for every group, which takes knowing their number when compiling.
peers q1_all_groups_at_once(tpch::columns table, array<tpch::summary> groups);
/// For any number of groups: sort the rows' numbers by group, then reduce by key.
peers q1_by_sorting(tpch::columns table, array<tpch::summary> groups);
/// Joins by binary search. Unless it `sorts`, it knows that all three tables are in the order of their keys.
peers q3(tpch::columns table, tpch::order_columns orders, array<tpch::priority> best, bool sorts);
peers q6(tpch::columns table);

peers coo_to_csr(array<u32> row, array<u32> offsets);
/// Thrust reduces the products by row, and CUB by segment.
peers spmv(array<u32> row, array<u32> offsets, array<u32> column, array<double> value, array<double> x,
           array<double> y);
peers breadth_first(array<u32> offsets, array<u32> targets, array<u32> depths);

}  // namespace bench::peer
