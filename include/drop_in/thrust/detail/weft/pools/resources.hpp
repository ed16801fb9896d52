// mr's pool resources. Upstream resources must outlive them.
#pragma once
#if !defined(WEFT_THRUST_SHOW_WARNINGS)
#pragma GCC system_header
#endif

#include <mutex>

#include <thrust/detail/weft/pools/pool.hpp>

namespace thrust::mr {

/// Reuses memory from `Upstream`, for one thread at a time. Its records are on the heap.
template <class Upstream>
class unsynchronized_pool_resource final
    : public detail::pool<Upstream, new_delete_resource, detail::no_mutex> {
  using base = detail::pool<Upstream, new_delete_resource, detail::no_mutex>;

 public:
  unsynchronized_pool_resource(Upstream* upstream, pool_options options = base::get_default_options())
      : base(upstream, get_global_resource<new_delete_resource>(), options) {}
  unsynchronized_pool_resource(pool_options options = base::get_default_options())
      : unsynchronized_pool_resource(get_global_resource<Upstream>(), options) {}
};

/// The same, for any number of threads.
template <class Upstream>
class synchronized_pool_resource : public detail::pool<Upstream, new_delete_resource, std::mutex> {
  using base = detail::pool<Upstream, new_delete_resource, std::mutex>;

 public:
  synchronized_pool_resource(Upstream* upstream, pool_options options = base::get_default_options())
      : base(upstream, get_global_resource<new_delete_resource>(), options) {}
  synchronized_pool_resource(pool_options options = base::get_default_options())
      : synchronized_pool_resource(get_global_resource<Upstream>(), options) {}
};

/// A pool for one thread at a time, with its records in `Bookkeeper`, which the host must be able to reach.
template <class Upstream, class Bookkeeper>
class disjoint_unsynchronized_pool_resource final
    : public detail::pool<Upstream, Bookkeeper, detail::no_mutex> {
  using base = detail::pool<Upstream, Bookkeeper, detail::no_mutex>;

 public:
  disjoint_unsynchronized_pool_resource(Upstream* upstream, Bookkeeper* bookkeeper,
                                        pool_options options = base::get_default_options())
      : base(upstream, bookkeeper, options) {}
  disjoint_unsynchronized_pool_resource(pool_options options = base::get_default_options())
      : base(get_global_resource<Upstream>(), get_global_resource<Bookkeeper>(), options) {}
};

/// The same, for any number of threads.
template <class Upstream, class Bookkeeper>
class disjoint_synchronized_pool_resource : public detail::pool<Upstream, Bookkeeper, std::mutex> {
  using base = detail::pool<Upstream, Bookkeeper, std::mutex>;

 public:
  disjoint_synchronized_pool_resource(Upstream* upstream, Bookkeeper* bookkeeper,
                                      pool_options options = base::get_default_options())
      : base(upstream, bookkeeper, options) {}
  disjoint_synchronized_pool_resource(pool_options options = base::get_default_options())
      : base(get_global_resource<Upstream>(), get_global_resource<Bookkeeper>(), options) {}
};

/// The calling thread's pool. Its first call must name the upstream resource, and later ones need not.
template <class Upstream, class Bookkeeper = void>
unsynchronized_pool_resource<Upstream>& tls_pool(Upstream* upstream = nullptr) {
  thread_local unsynchronized_pool_resource<Upstream> pool(upstream);
  return pool;
}

/// The calling thread's disjoint pool. Its first call must name both resources.
template <class Upstream, class Bookkeeper>
disjoint_unsynchronized_pool_resource<Upstream, Bookkeeper>& tls_disjoint_pool(
    Upstream* upstream = nullptr, Bookkeeper* bookkeeper = nullptr) {
  thread_local disjoint_unsynchronized_pool_resource<Upstream, Bookkeeper> pool(upstream, bookkeeper);
  return pool;
}

}  // namespace thrust::mr
