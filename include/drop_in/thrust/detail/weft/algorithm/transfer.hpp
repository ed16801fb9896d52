// Putting values in elements within one system, and the temporary copies that are made so.
#pragma once

#include <thrust/detail/weft/algorithm/for_each.hpp>

namespace thrust::detail {

// The two ways to put a value in an element.

struct assigning {
  template <class Site, class X, class Target>
  WEFT_ANYWHERE void operator()(Site /*site*/, X&& x, Target&& target) const {
    static_cast<Target&&>(target) = static_cast<X&&>(x);
  }
};

struct constructing {
  template <class Site, class X, class Target>
  WEFT_FN void operator()(Site /*site*/, X&& x, Target&& target) const {
    if constexpr (std::is_lvalue_reference_v<Target>) {
      ::new (static_cast<void*>(thrust::addressof(target))) std::remove_cvref_t<Target>(static_cast<X&&>(x));
    } else {
      target = static_cast<X&&>(x);  // a proxy has no storage of its own
    }
  }
};

struct initializing {
  template <class Site, class T>
  WEFT_FN void operator()(Site /*site*/, T& x) const {
    ::new (static_cast<void*>(thrust::addressof(x))) T();
  }
};

struct destroying {
  template <class Site, class T>
  WEFT_FN void operator()(Site /*site*/, T& x) const {
    x.~T();
  }
};

template <class Put, class Value>
struct putting {
  Value value;

  template <class Site, class Target>
  WEFT_ANYWHERE void operator()(Site site, Target&& target) const {
    Put{}(site, value, static_cast<Target&&>(target));
  }
};

/// Copies bytes in the order of the policy's stream.
template <class D>
void copy_bytes(execution_policy<D>& exec, void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  const ::weft::native_stream stream = system::cuda::stream(exec);
  wd::runtime::copy(to, from, bytes, stream);
  if (!nosync<D>) wd::runtime::wait(stream);
}

/// Converting a Value gives what assigning it to an element of Out would, and a kernel may store that in
/// vectors.
template <class Out, class Value>
concept stores_plainly = is_contiguous_iterator_v<Out> && plain<Out> &&
                         (std::same_as<Value, it_value_t<Out>> ||
                          (std::is_arithmetic_v<Value> && std::is_arithmetic_v<it_value_t<Out>>));

template <class In>
concept loads_vectors =
    jumps<In> && plain<In> && decltype(view_of<wd::space::device>(std::declval<In>(), 0))::traits.in_memory;

template <class Put, class D, class In, class Out>
WEFT_FN Out transfer(execution_policy<D>& exec, In first, In last, Out out) {
  if constexpr (gpu_system<D> && is_indirectly_trivially_relocatable_to_v<In, Out>) {
    const std::size_t count = detail::size_between(first, last);
    auto* to = thrust::unwrap_contiguous_iterator(out);
    const auto* from = thrust::unwrap_contiguous_iterator(first);
    detail::by_site([&] { detail::copy_bytes(exec, to, from, count * sizeof(*to)); },
                    [&](auto site) {
                      for (std::size_t i = 0; i < count; ++i) Put{}(site, from[i], to[i]);
                    });
    return detail::after(out, count);
  } else if constexpr (requires {
                         requires gpu_system<D> && stores_plainly<Out, it_value_t<In>> && loads_vectors<In>;
                       }) {
    const std::size_t count = detail::size_between(first, last);
    detail::enqueue(exec, [&]<class Policy>(const Policy& policy) {
      detail::write("copy", policy, detail::input<Policy>(first, count), out);
    });
    return detail::after(out, count);
  } else {
    detail::for_all(exec, Put{}, first, last, out);
    return out;
  }
}

template <class D, class T>
void value_initialize_n(execution_policy<D>& exec, T* first, std::size_t count) {
  if constexpr (gpu_system<D> && std::is_trivial_v<T> && !std::is_member_pointer_v<T>) {  // needs no kernel
    if (count == 0) return;
    detail::translating_errors([&] {
      wd::runtime::set_bytes(first, 0, count * sizeof(T), system::cuda::stream(exec));
      wd::runtime::wait(system::cuda::stream(exec));
    });
  } else {
    detail::visit(exec, initializing{}, first, first + count);
  }
}

template <class D, class T>
WEFT_FN void destroy_n([[maybe_unused]] execution_policy<D>& exec, [[maybe_unused]] T* first,
                       [[maybe_unused]] std::size_t count) {
  if constexpr (!std::is_trivially_destructible_v<T>) detail::visit(exec, destroying{}, first, first + count);
}

/// Elements in a policy's temporary memory, for the length of a call.
template <class T, class D>
class temporary {
 public:
  /// Room only: nothing is constructed, or will be destroyed.
  WEFT_FN temporary(execution_policy<D>& exec, std::size_t count) : exec_(exec), size_(count) {
    if (count == 0) return;
    data_ = thrust::get_temporary_buffer<T>(exec, static_cast<std::ptrdiff_t>(count)).first.get();
    if (data_ != nullptr) return;
    detail::by_site(
        [&] { wd::throw_out_of_memory(count * sizeof(T), "temporary memory"); },
        [](auto) { wd::refuse_argument("thrust", "the kernel's heap has no room for a temporary buffer"); });
  }
  template <class It>
  WEFT_FN temporary(execution_policy<D>& exec, It first, It last)
      : temporary(exec, detail::size_between(first, last)) {
    detail::transfer<constructing>(exec, first, last, data_);
    live_ = size_;
  }
  temporary(const temporary&) = delete;
  temporary& operator=(const temporary&) = delete;
  WEFT_FN ~temporary() noexcept(false) {
    detail::destroy_n(exec_, data_, live_);
    if (data_ != nullptr)
      thrust::return_temporary_buffer(exec_, pointer<T, D>(data_), static_cast<std::ptrdiff_t>(size_));
  }

  WEFT_FN T* begin() const { return data_; }
  WEFT_FN T* end() const { return data_ + size_; }

 private:
  execution_policy<D>& exec_;
  T* data_ = nullptr;
  std::size_t size_, live_ = 0;
};

}  // namespace thrust::detail
