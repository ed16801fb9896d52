#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_transform.cuh>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scatter.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>

#include "expansion_peers.hpp"
#include "job_peers.hpp"

namespace bench::peer {
namespace {

using tpch::summary;

struct group_of {
  tpch::columns t;
  __host__ __device__ u8 operator()(u32 i) const {
    const unsigned group = tpch::q1_group(t.return_flag[i], t.line_status[i]);
    return t.shipped[i] <= tpch::q1_last_day ? group : tpch::q1_groups;
  }
};

struct summary_of {
  tpch::columns t;
  __host__ __device__ summary operator()(u32 i) const {
    return tpch::q1_summary(t.quantity[i], t.price[i], t.discount[i], t.tax[i]);
  }
};

struct all_groups {
  summary of[tpch::q1_groups];

  __host__ __device__ all_groups operator+(const all_groups& other) const {
    all_groups sum;
    for (unsigned g = 0; g < tpch::q1_groups; ++g) sum.of[g] = of[g] + other.of[g];
    return sum;
  }
};

struct in_own_group {
  tpch::columns t;
  __host__ __device__ all_groups operator()(u32 i) const {
    const u8 group = group_of{t}(i);
    const summary own = summary_of{t}(i);
    all_groups result;
    for (unsigned g = 0; g < tpch::q1_groups; ++g) result.of[g] = g == group ? own : summary{};
    return result;
  }
};

struct place_group {
  const u8* keys;
  const summary* totals;
  const int* found;
  summary* groups;
  __device__ void operator()(int i) const {
    if (i < *found && keys[i] < tpch::q1_groups) groups[keys[i]] = totals[i];
  }
};

struct is_q3_segment {
  __device__ bool operator()(char segment) const { return segment == tpch::q3_segment; }
};

struct is_open_order {
  tpch::order_columns o;
  const u32 *first, *last;
  __device__ bool operator()(u32 i) const {
    return o.ordered[i] < tpch::q3_day &&
           thrust::binary_search(thrust::seq, first, last, o.customer_of_order[i]);
  }
};

template <class T>
struct element_of {
  const T* data;
  __device__ T operator()(u32 i) const { return data[i]; }
};

struct open_order_of {
  tpch::columns t;
  tpch::order_columns o;
  const u64 *first, *last;
  __device__ u32 operator()(u32 row) const {
    const u64* found = thrust::lower_bound(thrust::seq, first, last, o.order_of_row[row]);
    return found != last && *found == o.order_of_row[row] ? static_cast<u32>(found - first) : ~0U;
  }
};

struct is_joined_row {
  open_order_of match;
  __device__ bool operator()(u32 row) const {
    return match.t.shipped[row] > tpch::q3_day && match(row) != ~0U;
  }
};

struct revenue_of_row {
  tpch::columns t;
  __host__ __device__ tpch::decimal operator()(u32 row) const {
    return t.price[row] * (100 - t.discount[row]);
  }
};

struct priority_of {
  tpch::order_columns o;
  const u32* open;
  __device__ tpch::priority operator()(u32 match, tpch::decimal revenue) const {
    return {revenue, o.order_key[open[match]], o.ordered[open[match]]};
  }
};

struct more_urgent {
  __device__ bool operator()(const tpch::priority& a, const tpch::priority& b) const { return b < a; }
};

struct product {
  const u32* column;
  const double *value, *x;
  __host__ __device__ double operator()(u32 k) const { return value[k] * x[column[k]]; }
};

struct degree_in {
  const u32 *offsets, *frontier;
  u32 size;
  __host__ __device__ u32 operator()(u32 i) const {
    return i < size ? offsets[frontier[i] + 1] - offsets[frontier[i]] : 0;
  }
};

struct target_of {
  const u32 *offsets, *targets, *frontier;
  __host__ __device__ u32 operator()(u32 owner, u32 rank) const {
    return targets[offsets[frontier[owner]] + rank];
  }
};

struct first_to_reach {
  u32* depths;
  u32 depth;
  __device__ bool operator()(u32 v) const { return depths[v] == ~0U && atomicMin(depths + v, depth) == ~0U; }
};

}  // namespace

peers q1_all_groups_at_once(tpch::columns table, array<summary> groups) {
  const auto rows = static_cast<int>(table.rows);
  auto* out = reinterpret_cast<all_groups*>(groups.begin());
  return {[=] {
            const auto first = thrust::make_transform_iterator(positions, in_own_group{table});
            const all_groups total =
                thrust::reduce(policy(), first, first + rows, all_groups{}, cuda::std::plus<>{});
            return check(cudaMemcpyAsync(out, &total, sizeof(total), cudaMemcpyHostToDevice)), finished();
          },
          [=] {
            WITH_SCRATCH(cub::DeviceReduce::TransformReduce, positions, out, rows, cuda::std::plus<>{},
                         in_own_group{table}, all_groups{});
            return finished();
          }};
}

peers q1_by_sorting(tpch::columns table, array<summary> groups) {
  const array<u8> keys(2 * table.rows);
  const array<u32> order(2 * table.rows);
  const array<summary> totals(tpch::q1_groups + 1);
  const auto rows = static_cast<int>(table.rows);
  return {{}, [=] {
            check(cub::DeviceTransform::Transform(positions, keys.begin(), rows, group_of{table}));
            check(cub::DeviceTransform::Transform(positions, order.begin(), rows, cuda::std::identity{}));
            cub::DoubleBuffer<u8> sorted(keys.begin(), keys.begin() + rows);
            cub::DoubleBuffer<u32> numbers(order.begin(), order.begin() + rows);
            WITH_SCRATCH(cub::DeviceRadixSort::SortPairs, sorted, numbers, rows, 0, 3);
            WITH_SCRATCH(cub::DeviceReduce::ReduceByKey, sorted.Current(), sorted.Alternate(),
                         thrust::make_transform_iterator(numbers.Current(), summary_of{table}),
                         totals.begin(), pinned<int>(), cuda::std::plus<>{}, rows);
            check(cudaMemsetAsync(groups.begin(), 0, groups.size() * sizeof(summary)));
            check(cub::DeviceFor::Bulk(count(totals), place_group{sorted.Alternate(), totals.begin(),
                                                                  pinned<int>(), groups.begin()}));
            return finished();
          }};
}

peers q3(tpch::columns t, tpch::order_columns o, array<tpch::priority> best, bool sorts) {
  const array<u32> builders(o.customers);
  const array<u32> open(o.orders);
  const array<u64> open_keys(o.orders);
  const array<u32> rows(t.rows);
  const array<u32> matches(t.rows);
  const array<tpch::decimal> revenues(o.orders);
  const array<tpch::priority> priorities(o.orders);
  return {[=] {
            u32* const first = builders.begin();
            u32* const last = thrust::copy_if(policy(), o.customer_key, o.customer_key + o.customers,
                                              o.segment, first, is_q3_segment{});
            if (sorts) thrust::sort(policy(), first, last);
            u32* const open_end = thrust::copy_if(policy(), positions, positions + o.orders, open.begin(),
                                                  is_open_order{o, first, last});
            u64* const keys_end = thrust::transform(policy(), open.begin(), open_end, open_keys.begin(),
                                                    element_of<u64>{o.order_key});
            if (sorts) thrust::sort_by_key(policy(), open_keys.begin(), keys_end, open.begin());

            const open_order_of match{t, o, open_keys.begin(), keys_end};
            u32* const rows_end =
                thrust::copy_if(policy(), positions, positions + t.rows, rows.begin(), is_joined_row{match});
            u32* const matches_end =
                thrust::transform(policy(), rows.begin(), rows_end, matches.begin(), match);
            if (sorts) thrust::sort_by_key(policy(), matches.begin(), matches_end, rows.begin());
            u32* const groups = rows.begin() + t.rows / 2;  // far fewer rows join
            u32* const groups_end =
                thrust::reduce_by_key(policy(), matches.begin(), matches_end,
                                      thrust::make_transform_iterator(rows.begin(), revenue_of_row{t}),
                                      groups, revenues.begin())
                    .first;
            auto* const end = thrust::transform(policy(), groups, groups_end, revenues.begin(),
                                                priorities.begin(), priority_of{o, open.begin()});
            thrust::sort(policy(), priorities.begin(), end, more_urgent{});
            check(cudaMemcpyAsync(best.begin(), priorities.begin(), best.size() * sizeof(tpch::priority),
                                  cudaMemcpyDeviceToDevice));
            return finished(best.size());
          },
          {}};
}

peers q6(tpch::columns table) {
  const auto rows = static_cast<int>(table.rows);
  const tpch::q6_revenue revenue{table};
  return {[=] {
            return thrust::transform_reduce(policy(), positions, positions + rows, revenue, tpch::decimal{0},
                                            cuda::std::plus<>{});
          },
          [=] {
            WITH_SCRATCH(cub::DeviceReduce::TransformReduce, positions, pinned<tpch::decimal>(), rows,
                         cuda::std::plus<>{}, revenue, tpch::decimal{0});
            return awaited(pinned<tpch::decimal>());
          }};
}

peers coo_to_csr(array<u32> row, array<u32> offsets) {
  return {[=] {
            return thrust::lower_bound(policy(), row.begin(), row.end(), positions,
                                       positions + offsets.size(), offsets.begin()),
                   finished();
          },
          {}};
}

peers spmv(array<u32> row, array<u32> offsets, array<u32> column, array<double> value, array<double> x,
           array<double> y) {
  const auto products =
      thrust::make_transform_iterator(positions, product{column.begin(), value.begin(), x.begin()});
  const array<u32> rows(y.size());
  const array<double> sums(y.size());
  return {[=] {
            const auto ends =
                thrust::reduce_by_key(policy(), row.begin(), row.end(), products, rows.begin(), sums.begin());
            check(cudaMemsetAsync(y.begin(), 0, y.size() * sizeof(double)));
            return thrust::scatter(policy(), sums.begin(), ends.second, rows.begin(), y.begin()), finished();
          },
          [=] {
            WITH_SCRATCH(cub::DeviceSegmentedReduce::Sum, products, y.begin(), count(y), offsets.begin(),
                         offsets.begin() + 1);
            return finished();
          }};
}

peers breadth_first(array<u32> offsets, array<u32> targets, array<u32> depths) {
  const array<u32> visited(depths.size());
  const array<u32> starts(depths.size() + 1);
  const array<u32> owners(targets.size());
  const auto search = [=](bool searching) {
    check(cudaMemsetAsync(depths.begin(), 0xFF, depths.size() * sizeof(u32)));
    check(cudaMemsetAsync(depths.begin(), 0, sizeof(u32)));
    check(cudaMemsetAsync(visited.begin(), 0, sizeof(u32)));
    u32* frontier = visited.begin();
    u32 levels = 0;
    for (u32 size = 1; size != 0;) {
      WITH_SCRATCH(cub::DeviceScan::ExclusiveSum,
                   thrust::make_transform_iterator(positions, degree_in{offsets.begin(), frontier, size}),
                   starts.begin(), size + 1);
      check(cudaMemcpyAsync(pinned<int>(), starts.begin() + size, sizeof(u32), cudaMemcpyDeviceToHost));
      const u64 reached =
          select_expanded(searching, starts.begin(), size, static_cast<int>(awaited(pinned<int>())),
                          owners.begin(), target_of{offsets.begin(), targets.begin(), frontier},
                          first_to_reach{depths.begin(), ++levels}, frontier + size);
      frontier += std::exchange(size, static_cast<u32>(reached));
    }
    return levels;
  };
  return {[=] { return search(true); }, [=] { return search(false); }};
}

}  // namespace bench::peer
