// copy, fill and their uninitialized forms. Only the copies cross between the host and the GPU.
#pragma once

#include <vector>

#include <thrust/detail/weft/algorithm/transfer.hpp>

namespace thrust {
namespace detail {

/// The host makes the values, which cross as bytes. If the output cannot take those, the GPU assigns them.
template <class Put, class Gpu, class In, class Out>
Out upload(Gpu& gpu, In first, In last, Out out) {
  if constexpr (is_indirectly_trivially_relocatable_to_v<In, Out>) {
    return detail::transfer<Put>(gpu, first, last, out);
  } else {
    constexpr bool direct = requires {
      requires is_contiguous_iterator_v<Out> && is_trivially_relocatable_v<it_value_t<Out>>;
      requires std::is_convertible_v<it_reference_t<In>, it_value_t<Out>>;
    };
    using T = it_value_t<std::conditional_t<direct, Out, In>>;
    struct cell {  // so that bools are not packed
      T value;
    };
    std::vector<cell> staged;
    if constexpr (jumps<In>) staged.reserve(detail::size_between(first, last));
    for (; first != last; ++first) staged.push_back({static_cast<T>(*first)});
    if constexpr (direct) {
      detail::copy_bytes(gpu, thrust::unwrap_contiguous_iterator(out), staged.data(),
                         staged.size() * sizeof(T));
      return detail::after(out, staged.size());
    } else {
      const temporary<T, Gpu> arrived(gpu, staged.size());
      detail::copy_bytes(gpu, arrived.begin(), staged.data(), staged.size() * sizeof(T));
      return detail::transfer<Put>(gpu, arrived.begin(), arrived.end(), out);
    }
  }
}

template <class Put, class Gpu, class In, class Out>
Out download(Gpu& gpu, In first, In last, Out out) {
  using T = it_value_t<In>;
  if constexpr (is_indirectly_trivially_relocatable_to_v<In, Out>) {
    return detail::transfer<Put>(gpu, first, last, out);
  } else if constexpr (is_contiguous_iterator_v<In>) {
    std::vector<bytes_of<T>> staged(detail::size_between(first, last));
    detail::copy_bytes(gpu, staged.data(), thrust::unwrap_contiguous_iterator(first),
                       staged.size() * sizeof(T));
    for (const auto& bytes : staged) {
      Put{}(wd::on_host{}, std::as_const(bytes.get()), detail::element(out));
      ++out;
    }
    return out;
  } else {
    const temporary<T, Gpu> gathered(gpu, first, last);
    return detail::download<Put>(gpu, gathered.begin(), gathered.end(), out);
  }
}

template <class Put, class From, class To, class In, class Out>
WEFT_FN Out transfer(cross_system<From, To>& /*exec*/, In first, In last, Out out) {
  static_assert(!wd::instance_of<iterator_system_t<In>, cross_system> &&
                    !wd::instance_of<iterator_system_t<Out>, cross_system>,
                "weft: this iterator joins host and device iterators. If they are raw pointers to device "
                "memory, pass thrust::device first");
  std::conditional_t<gpu_system<From>, From, To> gpu;
  const auto from_host = [&] {
    if constexpr (gpu_system<From>) {
      return detail::download<Put>(gpu, first, last, out);
    } else {
      return detail::upload<Put>(gpu, first, last, out);
    }
  };
  return detail::by_site(
      from_host, [&](auto policy) { return detail::transfer<Put>(policy, first, last, out); }, seq_t{});
}

template <class Put, class D, class In, class Size, class Out>
WEFT_FN Out transfer_n(D& exec, In first, Size n, Out out) {
  if constexpr (multipass<In>) {
    return detail::transfer<Put>(exec, first, detail::after(first, detail::count_of(n)), out);
  } else if constexpr (wd::instance_of<D, cross_system>) {
    std::vector<it_value_t<In>> read;
    seq_t here;
    detail::transfer_n<assigning>(here, first, n, std::back_inserter(read));
    return detail::transfer<Put>(exec, read.begin(), read.end(), out);
  } else {
    detail::for_n(exec, Put{}, n, first, out);
    return out;
  }
}

template <class Put, class D, class It, class Size, class T>
WEFT_FN It fill_with(execution_policy<D>& exec, It first, Size n, const T& value) {
  detail::for_n(exec, putting<Put, T>{value}, n, first);
  return first;
}

namespace generic {

template <class D, class In, class Out>
WEFT_FN Out copy(execution_policy<D>& exec, In first, In last, Out out) {
  return detail::transfer<assigning>(detail::derived_cast(exec), first, last, out);
}
template <class D, class In, class Size, class Out>
WEFT_FN Out copy_n(execution_policy<D>& exec, In first, Size n, Out out) {
  return detail::transfer_n<assigning>(detail::derived_cast(exec), first, n, out);
}
template <class D, class In, class Out>
WEFT_FN Out uninitialized_copy(execution_policy<D>& exec, In first, In last, Out out) {
  return detail::transfer<constructing>(detail::derived_cast(exec), first, last, out);
}
template <class D, class In, class Size, class Out>
WEFT_FN Out uninitialized_copy_n(execution_policy<D>& exec, In first, Size n, Out out) {
  return detail::transfer_n<constructing>(detail::derived_cast(exec), first, n, out);
}

template <class D, class It, class T>
WEFT_FN void fill(execution_policy<D>& exec, It first, It last, const T& value) {
  detail::fill_with<assigning>(exec, first, thrust::distance(first, last), value);
}
template <class D, class It, class Size, class T>
WEFT_FN It fill_n(execution_policy<D>& exec, It first, Size n, const T& value) {
  return detail::fill_with<assigning>(exec, first, n, value);
}
template <class D, class It, class T>
WEFT_FN void uninitialized_fill(execution_policy<D>& exec, It first, It last, const T& value) {
  detail::fill_with<constructing>(exec, first, thrust::distance(first, last), value);
}
template <class D, class It, class Size, class T>
WEFT_FN It uninitialized_fill_n(execution_policy<D>& exec, It first, Size n, const T& value) {
  return detail::fill_with<constructing>(exec, first, n, value);
}

}  // namespace generic
}  // namespace detail

WEFT_THRUST_ALGORITHM(copy, 3)
WEFT_THRUST_ALGORITHM(copy_n, 3)
WEFT_THRUST_ALGORITHM(uninitialized_copy, 3)
WEFT_THRUST_ALGORITHM(uninitialized_copy_n, 3)
WEFT_THRUST_ALGORITHM(fill, 2)
WEFT_THRUST_ALGORITHM(fill_n, 1)
WEFT_THRUST_ALGORITHM(uninitialized_fill, 2)
WEFT_THRUST_ALGORITHM(uninitialized_fill_n, 1)

}  // namespace thrust
