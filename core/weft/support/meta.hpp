// Small tools for types and integers.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <memory>
#include <utility>

#include <weft/config/annotations.hpp>

namespace weft::inline WEFT_ABI {

/// What may live in device memory: any size, any alignment, no default constructor or assignment needed.
template <class T>
concept device_element = std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T>;

namespace detail {

template <auto Value>
using constant = std::integral_constant<decltype(Value), Value>;

/// Base of a class that can be neither copied nor moved.
struct immovable {
  immovable() = default;
  immovable(const immovable&) = delete;
  immovable& operator=(const immovable&) = delete;
};

template <class...>
inline constexpr bool never = false;

template <class T, class... A>
concept one_of = (std::same_as<T, A> || ...);

template <class... T>
struct type_list {
  static constexpr std::size_t size = sizeof...(T);

  template <class... U>
  WEFT_ANYWHERE type_list<T..., U...> operator+(type_list<U...> /*more*/) const {
    return {};
  }
};

template <class T, template <class...> class Template>
inline constexpr bool is_instance_of = false;
template <template <class...> class Template, class... A>
inline constexpr bool is_instance_of<Template<A...>, Template> = true;

template <class T, template <class...> class Template>
concept instance_of = is_instance_of<std::remove_cvref_t<T>, Template>;

/// A device function can call F on A, and take its result as a Result. Under Clang the standard's concepts
/// cannot tell: they do not see a __device__ call operator.
template <class F, class Result, class... A>
concept kernel_function = requires(F& f, A&&... a) { static_cast<Result>(f(static_cast<A&&>(a)...)); };

template <std::integral T>
WEFT_ANYWHERE T ceil_div(T a, std::type_identity_t<T> b) {
  return a / b + (a % b != 0 ? 1 : 0);
}

template <std::integral T>
WEFT_ANYWHERE T round_up(T a, std::type_identity_t<T> multiple) {
  return ceil_div(a, multiple) * multiple;
}

// By value, unlike std::min and std::max: a kernel cannot bind a reference to a host constant.
template <class T>
WEFT_ANYWHERE T min(T a, std::type_identity_t<T> b) {
  return b < a ? b : a;
}
template <class T>
WEFT_ANYWHERE T max(T a, std::type_identity_t<T> b) {
  return a < b ? b : a;
}

template <class T, std::size_t N>
WEFT_DEVICE_INLINE auto as_c_array(std::array<T, N>& items) -> T (&)[N] {
  return reinterpret_cast<T(&)[N]>(items);
}

/// std::construct_at. Clang-CUDA may have instantiated that for characters, on behalf of std::string, before
/// it declared the device's placement new, and a kernel could then not call it.
template <class T, class... A>
WEFT_ANYWHERE T* construct_at(T* place, A&&... args) {
  if constexpr (std::integral<T> && config::device == device_compiler::clang_cuda) {
    *const_cast<std::remove_const_t<T>*>(place) = T(std::forward<A>(args)...);
    return place;
  } else {
    return std::construct_at(place, std::forward<A>(args)...);
  }
}

/// Assignment that also serves types without one, such as lambdas and structs with const members.
template <class T>
WEFT_ANYWHERE void overwrite(T& target, std::type_identity_t<T> value) {
  if constexpr (std::is_move_assignable_v<T>) {
    target = std::move(value);
  } else {
    std::destroy_at(std::addressof(target));
    detail::construct_at(std::addressof(target), std::move(value));
  }
}

/// Target refers to a device element of the type Value, which need have no assignment to be written.
template <class Target, class Value>
concept replaceable =
    std::same_as<Target, std::remove_cvref_t<Value>&> && device_element<std::remove_cvref_t<Value>>;

/// Value stands for a value of one of several types, and chooses the assignment at run time.
template <class Value>
concept assigns_itself = requires(Value& value, int& target) { value.assign_itself(target); };

template <class Target, class Value>
WEFT_ANYWHERE void assign_to(Target&& target, Value&& value) {
  if constexpr (assigns_itself<Value> && !replaceable<Target, Value>) {
    value.assign_itself(std::forward<Target>(target));
  } else if constexpr (replaceable<Target, Value> && !std::is_assignable_v<Target, Value>) {
    detail::overwrite(target, value);
  } else {
    std::forward<Target>(target) = std::forward<Value>(value);
  }
}

/// Holds a T and is assignable even where T is not. The T is mutable, because a callable's call operator
/// need not be const.
template <class T>
class box {
 public:
  WEFT_ANYWHERE explicit box(T value) : value_(std::move(value)) {}
  box(const box&) = default;
  box(box&&) = default;  // NOLINT(performance-noexcept-move-constructor): as noexcept as T's
  WEFT_ANYWHERE box& operator=(box other) {
    detail::overwrite(value_, std::move(other.value_));
    return *this;
  }

  WEFT_ANYWHERE T& operator*() const { return value_; }

 private:
  mutable T value_;
};

}  // namespace detail
}  // namespace weft::inline WEFT_ABI
